"""Queries that find, and delete, all that is stored about a member or a server."""

from typing import Any

from sqlalchemy import Select, delete, func, select, update

from bot.storage.database import Connection, upsert
from bot.storage.tables import channels, departures, entries, fights, recent_rolls, sheets

Rows = list[dict[str, Any]]


async def _rows(connection: Connection, query: Select[Any]) -> Rows:
    return [dict(row) for row in (await connection.execute(query)).mappings()]


async def of_server(connection: Connection, guild_id: int) -> dict[str, Rows]:
    found = {
        table.name: await _rows(connection, select(table).filter_by(guild_id=guild_id))
        for table in (fights, channels, sheets)
    }
    history = select(entries).join(fights).where(fights.c.guild_id == guild_id)
    return found | {"entries": await _rows(connection, history.order_by(*entries.primary_key))}


async def of_member(connection: Connection, user_id: int) -> dict[str, Rows]:
    found = {
        table.name: await _rows(connection, select(table).filter_by(user_id=user_id))
        for table in (sheets, recent_rolls, entries)
    }
    naming = select(fights).where(fights.c.state.contains(str(user_id)))
    return found | {"fights": await _rows(connection, naming)}


async def fights_naming(connection: Connection, user_id: int) -> dict[int, int]:
    """The channel of each fight that has the member's id in its state or its history."""
    named = select(entries.c.fight_id).where(
        (entries.c.user_id == user_id) | entries.c.body.contains(str(user_id))
    )
    query = select(fights.c.id, fights.c.channel_id).where(
        fights.c.state.contains(str(user_id)) | fights.c.id.in_(named)
    )
    return {row.id: row.channel_id for row in await connection.execute(query)}


async def anonymise(connection: Connection, fight_id: int, user_id: int) -> None:
    """Put member 0 in their place. No other number in a document is as long as an id."""
    state = func.replace(fights.c.state, str(user_id), "0")
    await connection.execute(update(fights).filter_by(id=fight_id).values(state=state))
    history = update(entries).filter_by(fight_id=fight_id)
    await connection.execute(history.values(body=func.replace(entries.c.body, str(user_id), "0")))
    await connection.execute(history.filter_by(user_id=user_id).values(user_id=0, receipt=None))


async def delete_member(connection: Connection, user_id: int) -> None:
    for table in (sheets, recent_rolls):
        await connection.execute(delete(table).filter_by(user_id=user_id))


async def delete_server(connection: Connection, guild_id: int) -> None:
    for table in (sheets, fights, channels, departures):
        await connection.execute(delete(table).filter_by(guild_id=guild_id))


async def delete_ended(connection: Connection, before: int, most: int) -> int:
    old = select(fights.c.id).where(fights.c.ended_at < before).limit(most)
    return (await connection.execute(delete(fights).where(fights.c.id.in_(old)))).rowcount


async def delete_rolls(connection: Connection, before: int) -> None:
    await connection.execute(delete(recent_rolls).where(recent_rolls.c.rolled_at < before))


async def servers(connection: Connection) -> set[int]:
    """Every server that something is stored about."""
    ids = select(fights.c.guild_id).union(select(channels.c.guild_id), select(sheets.c.guild_id))
    return set(await connection.scalars(ids)) - {0}


async def departed(connection: Connection) -> dict[int, int]:
    return {row.guild_id: row.left_at for row in await connection.execute(select(departures))}


async def set_departed(connection: Connection, guild_id: int, left_at: int | None) -> None:
    if left_at is None:
        await connection.execute(delete(departures).filter_by(guild_id=guild_id))
    else:
        await upsert(connection, departures, {"guild_id": guild_id, "left_at": left_at})


async def put_off_deletion(connection: Connection, guild_id: int, now: int) -> None:
    await connection.execute(update(departures).filter_by(guild_id=guild_id).values(left_at=now))
