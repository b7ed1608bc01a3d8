"""Queries that find the fights whose deadline has passed."""

from sqlalchemy import select, update

from bot.storage.database import Connection
from bot.storage.tables import fights


async def due(connection: Connection, now: int, most: int) -> list[tuple[int, int, int]]:
    """Return the id, server and channel of each overdue fight, with the longest overdue first."""
    columns = select(fights.c.id, fights.c.guild_id, fights.c.channel_id)
    query = columns.where(fights.c.due_at <= now).order_by(fights.c.due_at).limit(most)
    return [(row.id, row.guild_id, row.channel_id) for row in await connection.execute(query)]


async def clear(connection: Connection, fight_id: int) -> None:
    await connection.execute(update(fights).filter_by(id=fight_id).values(due_at=None))
