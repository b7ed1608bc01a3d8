"""Queries for closing a fight whose state cannot be read."""

from sqlalchemy import select, update

from bot.storage.database import Connection
from bot.storage.tables import entries, sheets


async def release_all(connection: Connection, fight_id: int) -> None:
    """Free the saved sheets that the fight holds, so that they can join another."""
    await connection.execute(update(sheets).filter_by(fight_id=fight_id).values(fight_id=None))


async def starter(connection: Connection, fight_id: int) -> int | None:
    """Return the id of the member who started the fight."""
    query = select(entries.c.user_id).filter_by(fight_id=fight_id, number=1)
    user_id: int | None = await connection.scalar(query)
    return user_id
