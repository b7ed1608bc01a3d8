"""Queries on fights, their entries, and each channel's house rules."""

from msgspec import Struct
from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.exc import IntegrityError

from bot.storage.database import Connection, upsert
from bot.storage.tables import channels, entries, fights


class FightRow(Struct):
    id: int
    guild_id: int
    channel_id: int
    version: int
    tracker_id: int | None
    tracker_version: int
    ended_at: int | None
    state: str
    due_at: int | None = None
    shown_version: int = 0


class ReceiptUsed(Exception):
    """This interaction has already changed the fight once."""


# These statements are built once, because every command runs them.
_LATEST = (
    select(fights)
    .where(fights.c.channel_id == bindparam("channel"))
    .order_by(fights.c.id.desc())
    .limit(1)
)
_UPDATE = update(fights).where(fights.c.id == bindparam("fight"))
_ADD_ENTRY = insert(entries)


async def latest(connection: Connection, channel_id: int) -> FightRow | None:
    """Return the channel's current fight, or else the last one that ended there."""
    row = (await connection.execute(_LATEST, {"channel": channel_id})).first()
    return FightRow(*row) if row else None


async def by_id(connection: Connection, fight_id: int) -> FightRow:
    return FightRow(*(await connection.execute(select(fights).filter_by(id=fight_id))).one())


async def in_channel(connection: Connection, fight_id: int, channel_id: int) -> FightRow | None:
    query = select(fights).filter_by(id=fight_id, channel_id=channel_id)
    row = (await connection.execute(query)).first()
    return FightRow(*row) if row else None


async def create(connection: Connection, guild_id: int, channel_id: int) -> FightRow:
    values = {"guild_id": guild_id, "channel_id": channel_id, "version": 0, "tracker_version": 0}
    added = await connection.execute(insert(fights).values(state="", **values).returning(fights))
    return FightRow(**added.mappings().one())


async def save(connection: Connection, row: FightRow) -> None:
    values = {"version": row.version, "ended_at": row.ended_at, "state": row.state}
    await connection.execute(_UPDATE, {"fight": row.id, "due_at": row.due_at, **values})


async def set_tracker(connection: Connection, fight_id: int, message_id: int, version: int) -> None:
    values = {"fight": fight_id, "tracker_id": message_id, "tracker_version": version}
    await connection.execute(_UPDATE, values)


async def add_entry(
    connection: Connection,
    fight_id: int,
    number: int,
    user_id: int,
    receipt: int | None,
    body: str,
    *,
    kind: str,
    command: int,
) -> None:
    """Add an entry to a fight's history. `kind` and `command` are the same as in `body`."""
    values = {"number": number, "user_id": user_id, "receipt": receipt, "body": body}
    values |= {"kind": kind, "command": command}
    try:
        await connection.execute(_ADD_ENTRY, {"fight_id": fight_id, **values})
    except IntegrityError as error:
        raise ReceiptUsed from error


async def entry_bodies(
    connection: Connection, fight_id: int, first: int, last: int
) -> dict[int, str]:
    query = (
        select(entries.c.number, entries.c.body)
        .where(entries.c.fight_id == fight_id, entries.c.number.between(first, last))
        .order_by(entries.c.number)
    )
    return {row.number: row.body for row in await connection.execute(query)}


async def house_rules(connection: Connection, channel_id: int) -> str | None:
    query = select(channels.c.house_rules).filter_by(channel_id=channel_id)
    rules: str | None = await connection.scalar(query)
    return rules


async def keep_house_rules(connection: Connection, row: FightRow, rules: str) -> None:
    values = {"channel_id": row.channel_id, "guild_id": row.guild_id, "house_rules": rules}
    await upsert(connection, channels, values)
