"""Declares the tables. Documents are JSON text that services encode. Times are Unix seconds."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)

# A direct message has no server, so its fights are stored under guild 0.
# A party is a row here too. It may have many channels, so its `channel_id` is a made-up negative
# number. That number is the party's lock, just as a fight's channel id is the fight's lock.
fights = Table(
    "fights",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("version", Integer, nullable=False),
    Column("tracker_id", BigInteger),
    Column("tracker_version", Integer, nullable=False),
    Column("ended_at", BigInteger),
    Column("state", Text, nullable=False),
    # This is when the next reminder or timeout is due.
    Column("due_at", BigInteger, index=True),
    # The tracker shows at least this version. The bot reads it only when it starts.
    Column("shown_version", Integer, nullable=False, server_default="0"),
    Index(None, "channel_id", "id"),
    # Buttons carry a fight's id, so the id of a pruned fight must never be given out again.
    sqlite_autoincrement=True,
)

entries = Table(
    "entries",
    metadata,
    Column("fight_id", ForeignKey("fights.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    # The id of the interaction or message that caused the entry is unique, so it acts only once.
    Column("receipt", BigInteger),
    Column("user_id", BigInteger, nullable=False),
    Column("body", Text, nullable=False),
    # These two repeat fields of `body`, so that the log can find answers and undos without it.
    Column("kind", Text, nullable=False, server_default=""),
    Column("command", Integer, nullable=False, server_default="0"),
    UniqueConstraint("fight_id", "receipt"),
)

channels = Table(
    "channels",
    metadata,
    Column("channel_id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("house_rules", Text, nullable=False),
)

sheets = Table(
    "sheets",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger, nullable=False),
    Column("shelf", Text, nullable=False),
    Column("folded_name", Text, nullable=False),
    # This marks a member's active character. For a random table, it says that it is shared.
    Column("active", Boolean, nullable=False),
    Column("fight_id", ForeignKey("fights.id", ondelete="SET NULL"), index=True),
    Column("body", Text, nullable=False),
    # This says whether the character is staggered or down between fights. It is not in `body`,
    # because editing the sheet replaces `body`.
    Column("footing", Text, nullable=False, server_default=""),
    UniqueConstraint("guild_id", "user_id", "shelf", "folded_name"),
    sqlite_autoincrement=True,
)

party_channels = Table(
    "party_channels",
    metadata,
    Column("channel_id", BigInteger, primary_key=True, autoincrement=False),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("party_id", ForeignKey("fights.id", ondelete="CASCADE"), nullable=False, index=True),
)

# This table only helps to find a character's parties. The party's state says who is in it.
party_members = Table(
    "party_members",
    metadata,
    Column("party_id", ForeignKey("fights.id", ondelete="CASCADE"), primary_key=True),
    Column("sheet_id", ForeignKey("sheets.id", ondelete="CASCADE"), primary_key=True, index=True),
)

recent_rolls = Table(
    "recent_rolls",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("rolled_at", BigInteger, nullable=False),
    Column("body", Text, nullable=False),
)

# The bot is not a member of these servers. `left_at` is when it left, or their latest command.
departures = Table(
    "departures",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("left_at", BigInteger, nullable=False),
)

synced_commands = Table(
    "synced_commands",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("digest", Text, nullable=False),
)

starts = Table(
    "starts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("shard_id", Integer, nullable=False),
    Column("started_at", BigInteger, nullable=False),
)
