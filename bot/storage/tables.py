"""The schema. Documents are JSON text that services encode; times are Unix seconds."""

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

# A direct message has no server, and is stored under guild 0.
# A party is a row here too. It may have many channels, so its `channel_id` is a negative number of
# its own, which serves as its lock just as a fight's channel does.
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
    # When a reminder or a timeout is next due.
    Column("due_at", BigInteger, index=True),
    # The tracker shows at least this version. It is written late, and read only at a start.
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
    # The interaction or single-use message behind the entry: it can act only once.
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
    Column("active", Boolean, nullable=False),
    Column("fight_id", ForeignKey("fights.id", ondelete="SET NULL"), index=True),
    Column("body", Text, nullable=False),
    # Staggered or down, between fights. It is kept out of `body`, which an edit writes anew.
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

# For finding a character's parties. Who is in a party is for its state to say.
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

# Servers that the bot is no member of. `left_at` is the last sign of life from there.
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
