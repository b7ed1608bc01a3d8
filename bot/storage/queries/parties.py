"""Queries on parties: their rows among the fights, their channels and their members."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, delete, func, insert, select, update

from bot.storage.database import Connection, upsert
from bot.storage.queries import fights as fight_rows
from bot.storage.queries.fights import FightRow
from bot.storage.tables import fights, party_channels, party_members

# The parties' locks count down from here, below the two that `database.py` reserves.
_FIRST_LOCK = -1000
# A party has no tracker. This version keeps it off the list of outdated trackers.
_ALWAYS_SHOWN = 2**31 - 1

_LIVE = fights.c.ended_at.is_(None)


def is_party(channel_id: int) -> bool:
    """Say whether the row of `fights` with this `channel_id` is a party."""
    return channel_id < 0


async def create(connection: Connection, guild_id: int) -> FightRow:
    row = await fight_rows.create(connection, guild_id, _FIRST_LOCK)
    row.channel_id = _FIRST_LOCK - row.id
    values = {"channel_id": row.channel_id, "shown_version": _ALWAYS_SHOWN}
    await connection.execute(update(fights).filter_by(id=row.id).values(values))
    return row


async def of_channel(
    connection: Connection, channel_id: int, *, lock: bool = False
) -> FightRow | None:
    """Return the channel's party, even if it has disbanded.

    With `lock`, also take the lock that `Database.write` would take for that party.
    """
    party_id = await connection.scalar(
        select(party_channels.c.party_id).filter_by(channel_id=channel_id)
    )
    return None if party_id is None else await by_id(connection, party_id, lock=lock)


async def by_id(connection: Connection, party_id: int, *, lock: bool = False) -> FightRow | None:
    if lock and connection.dialect.name == "postgresql":
        await connection.execute(select(func.pg_advisory_xact_lock(_FIRST_LOCK - party_id)))
    return next(iter(await _rows(connection, fights.c.id == party_id)), None)


async def naming(connection: Connection, guild_id: int, user_id: int | None) -> list[FightRow]:
    """Return the server's parties, with the newest first.

    With a `user_id`, return only those whose state mentions that member.
    """
    named = [] if user_id is None else [fights.c.state.contains(str(user_id))]
    ours = fights.c.guild_id == guild_id, fights.c.channel_id < 0
    return await _rows(connection, _LIVE, *ours, *named)


async def of_sheet(connection: Connection, sheet_id: int) -> list[FightRow]:
    return await of_sheets(connection, [sheet_id])


async def of_sheets(connection: Connection, sheet_ids: Collection[int]) -> list[FightRow]:
    """Return the parties that the characters are in, except those that no channel uses."""
    theirs = select(party_members.c.party_id).where(party_members.c.sheet_id.in_(list(sheet_ids)))
    in_use = select(party_channels.c.party_id)
    return await _rows(connection, _LIVE, fights.c.id.in_(theirs), fights.c.id.in_(in_use))


async def _rows(connection: Connection, *which: ColumnElement[bool]) -> list[FightRow]:
    query = select(fights).where(*which).order_by(fights.c.id.desc())
    return [FightRow(*row) for row in await connection.execute(query)]


async def channels(connection: Connection, party_id: int) -> list[int]:
    return list(
        await connection.scalars(select(party_channels.c.channel_id).filter_by(party_id=party_id))
    )


async def assign(connection: Connection, party: FightRow, channel_id: int) -> None:
    values = {"channel_id": channel_id, "guild_id": party.guild_id, "party_id": party.id}
    await upsert(connection, party_channels, values)


async def change_members(
    connection: Connection, party_id: int, come: Collection[int], gone: Collection[int]
) -> None:
    if come or gone:
        theirs = party_members.c.sheet_id.in_([*come, *gone])
        await connection.execute(delete(party_members).filter_by(party_id=party_id).where(theirs))
    if come:
        rows = [{"party_id": party_id, "sheet_id": sheet_id} for sheet_id in come]
        await connection.execute(insert(party_members), rows)
