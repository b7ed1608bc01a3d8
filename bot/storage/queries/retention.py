"""Queries that find, and delete, all that is stored about a member or a server.

A party is a row of `fights`, so whatever is said of fights here holds for parties.
"""

import json
from collections.abc import AsyncIterator, Sequence

from sqlalchemy import ColumnElement, delete, func, or_, select, update

from bot.storage.database import Connection, upsert
from bot.storage.queries.lasting_sheets import hirelings_library
from bot.storage.queries.paging import Rows, pages
from bot.storage.tables import (
    channels,
    departures,
    entries,
    fights,
    party_channels,
    recent_rolls,
    sheets,
)

Pages = AsyncIterator[Rows]

_OF_A_SERVER = (channels, sheets, party_channels)
_OF_A_MEMBER = (sheets, recent_rolls)
# These columns of an entry only repeat a part of its body.
_NOT_EXPORTED = ("kind", "command")
# A fight's state is as large as a few hundred entries, so few fit on a page.
_FIGHTS_A_PAGE = 10
_ROWS_A_DELETE = 500
_TEXTS_A_SEARCH = 50


def of_server(connection: Connection, guild_id: int) -> dict[str, Pages]:
    """Return a server's rows for each table. Nothing is read until the pages are iterated."""

    async def histories() -> Pages:
        for fight_id in await fights_of_server(connection, guild_id):
            one = entries.c.fight_id == fight_id
            async for rows in pages(
                connection, entries, one, by=[entries.c.number], without=_NOT_EXPORTED
            ):
                yield rows

    return {
        "fights": pages(connection, fights, fights.c.guild_id == guild_id, size=_FIGHTS_A_PAGE),
        **{
            table.name: pages(connection, table, table.c.guild_id == guild_id)
            for table in _OF_A_SERVER
        },
        "entries": histories(),
    }


def of_member(connection: Connection, user_id: int) -> dict[str, Pages]:
    return {
        **{
            table.name: pages(connection, table, table.c.user_id == user_id)
            for table in _OF_A_MEMBER
        },
        "entries": pages(connection, entries, entries.c.user_id == user_id, without=_NOT_EXPORTED),
        "fights": pages(connection, fights, _mentions(user_id), size=_FIGHTS_A_PAGE),
    }


def _mentions(user_id: int) -> ColumnElement[bool]:
    return fights.c.state.contains(str(user_id))


def live_fights_naming(connection: Connection, user_id: int) -> Pages:
    live = fights.c.ended_at.is_(None)
    return pages(connection, fights, live, _mentions(user_id), size=_FIGHTS_A_PAGE)


async def fights_naming(connection: Connection, user_id: int) -> dict[int, int]:
    """Map each fight that has the member's id in its state or its history to its channel."""
    named = select(entries.c.fight_id).where(
        (entries.c.user_id == user_id) | entries.c.body.contains(str(user_id))
    )
    return await _channels_of(connection, _mentions(user_id) | fights.c.id.in_(named))


async def neighbours_holding(
    connection: Connection, fight_id: int, texts: Sequence[str]
) -> dict[int, int]:
    """Map each fight on this fight's server that holds one of the texts to its channel."""
    server = await connection.scalar(select(fights.c.guild_id).filter_by(id=fight_id))
    stored = [json.dumps(text, ensure_ascii=False)[1:-1] for text in texts]
    found: dict[int, int] = {}
    for start in range(0, len(stored), _TEXTS_A_SEARCH):
        some = stored[start : start + _TEXTS_A_SEARCH]
        in_state, in_body = (
            or_(*(column.contains(text, autoescape=True) for text in some))
            for column in (fights.c.state, entries.c.body)
        )
        in_history = select(entries).where(entries.c.fight_id == fights.c.id, in_body).exists()
        found |= await _channels_of(
            connection, (fights.c.guild_id == server) & (in_state | in_history)
        )
    return found


async def hirelings(connection: Connection, party_id: int) -> list[int]:
    """Return the ids of the sheets of a party's hirelings."""
    server = select(fights.c.guild_id).filter_by(id=party_id).scalar_subquery()
    query = select(sheets.c.id).filter_by(
        guild_id=server, user_id=0, shelf=hirelings_library(party_id)
    )
    return list(await connection.scalars(query))


async def fights_in_private(connection: Connection, user_id: int) -> dict[int, int]:
    """Map each fight in the member's direct messages with the bot to its channel."""
    played = select(entries).where(entries.c.fight_id == fights.c.id, entries.c.user_id == user_id)
    return await _channels_of(connection, (fights.c.guild_id == 0) & played.exists())


async def fights_of_server(connection: Connection, guild_id: int) -> dict[int, int]:
    return await _channels_of(connection, fights.c.guild_id == guild_id)


async def fights_ended(connection: Connection, before: int) -> dict[int, int]:
    return await _channels_of(connection, fights.c.ended_at < before)


async def _channels_of(connection: Connection, which: ColumnElement[bool]) -> dict[int, int]:
    query = select(fights.c.id, fights.c.channel_id).where(which).order_by(fights.c.id)
    return {row.id: row.channel_id for row in await connection.execute(query)}


async def state_of(connection: Connection, fight_id: int) -> tuple[int, str] | None:
    """Return the fight's version and state, or None if it is gone."""
    query = select(fights.c.version, fights.c.state).filter_by(id=fight_id)
    row = (await connection.execute(query)).first()
    return (row.version, row.state) if row else None


def with_keys(
    connection: Connection,
    fight_id: int,
    keys: tuple[str, ...],
    *,
    numbers: range | None = None,
) -> Pages:
    """Return the fight's entries that contain any of those JSON keys, a page at a time."""
    where = [
        entries.c.fight_id == fight_id,
        or_(*(entries.c.body.contains(f'"{key}"') for key in keys)),
    ]
    if numbers is not None:
        where.append(entries.c.number.between(numbers.start, numbers.stop - 1))
    return pages(connection, entries, *where, by=[entries.c.number])


async def rewrite_state(connection: Connection, fight_id: int, state: str) -> None:
    await connection.execute(update(fights).filter_by(id=fight_id).values(state=state))


async def rewrite_entry(connection: Connection, fight_id: int, number: int, body: str) -> None:
    one = update(entries).filter_by(fight_id=fight_id, number=number)
    await connection.execute(one.values(body=body))


async def anonymise(connection: Connection, fight_id: int, numbers: range, user_id: int) -> None:
    """Replace the member's id with 0 in those entries.

    Replacing it as text is safe, because no other number in a document is as long as an id.
    """
    some = update(entries).where(
        entries.c.fight_id == fight_id, entries.c.number.between(numbers.start, numbers.stop - 1)
    )
    nameless = func.replace(entries.c.body, str(user_id), "0")
    await connection.execute(some.where(entries.c.body != nameless).values(body=nameless))
    await connection.execute(some.filter_by(user_id=user_id).values(user_id=0, receipt=None))


async def delete_member(connection: Connection, user_id: int) -> None:
    for table in _OF_A_MEMBER:
        await connection.execute(delete(table).filter_by(user_id=user_id))


async def delete_house_rules(connection: Connection, channel_id: int) -> None:
    await connection.execute(delete(channels).filter_by(channel_id=channel_id))


async def delete_some_of_server(connection: Connection, guild_id: int) -> bool:
    """Delete some of a server's data, and return True if more is left. Delete its fights first."""
    some = select(sheets.c.id).filter_by(guild_id=guild_id).limit(_ROWS_A_DELETE)
    if (await connection.execute(delete(sheets).where(sheets.c.id.in_(some)))).rowcount:
        return True
    for table in (fights, *_OF_A_SERVER, departures):
        await connection.execute(delete(table).filter_by(guild_id=guild_id))
    return False


async def delete_some_of_fight(
    connection: Connection, fight_id: int, ended_before: int | None = None
) -> bool:
    """Delete the fight's oldest entries, or the whole fight once few are left.

    Return True if more is left. With `ended_before`, do nothing unless it ended before that time.
    """
    fight = select(fights.c.version, fights.c.guild_id).filter_by(id=fight_id)
    if ended_before is not None:
        fight = fight.where(fights.c.ended_at < ended_before)
    if (found := (await connection.execute(fight)).first()) is None:
        return False
    newest, guild_id = found
    oldest = await connection.scalar(
        select(func.min(entries.c.number)).filter_by(fight_id=fight_id)
    )
    if oldest is None or newest - oldest < _ROWS_A_DELETE:
        hirelings = {"guild_id": guild_id, "user_id": 0, "shelf": hirelings_library(fight_id)}
        await connection.execute(delete(sheets).filter_by(**hirelings))
        await connection.execute(delete(fights).filter_by(id=fight_id))
        return False
    early = entries.c.number < oldest + _ROWS_A_DELETE
    await connection.execute(delete(entries).filter_by(fight_id=fight_id).where(early))
    return True


async def delete_rolls(connection: Connection, before: int) -> None:
    await connection.execute(delete(recent_rolls).where(recent_rolls.c.rolled_at < before))


async def servers(connection: Connection) -> set[int]:
    """Return the id of every server about which something is stored."""
    ids = select(fights.c.guild_id).union(*(select(table.c.guild_id) for table in _OF_A_SERVER))
    return set(await connection.scalars(ids)) - {0}


async def departed(connection: Connection) -> dict[int, int]:
    return {row.guild_id: row.left_at for row in await connection.execute(select(departures))}


async def left_at(connection: Connection, guild_id: int) -> int | None:
    query = select(departures.c.left_at).filter_by(guild_id=guild_id)
    when: int | None = await connection.scalar(query)
    return when


async def set_departed(connection: Connection, guild_id: int, left_at: int | None) -> None:
    if left_at is None:
        await connection.execute(delete(departures).filter_by(guild_id=guild_id))
    else:
        await upsert(connection, departures, {"guild_id": guild_id, "left_at": left_at})


async def put_off_deletion(connection: Connection, guild_id: int, now: int) -> None:
    await connection.execute(update(departures).filter_by(guild_id=guild_id).values(left_at=now))
