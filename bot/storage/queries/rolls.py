"""Queries on each member's recent rolls."""

from sqlalchemy import select

from bot.storage.database import Connection, upsert
from bot.storage.tables import recent_rolls


async def recent(connection: Connection, user_id: int) -> str | None:
    query = select(recent_rolls.c.body).filter_by(user_id=user_id)
    body: str | None = await connection.scalar(query)
    return body


async def keep(connection: Connection, user_id: int, body: str, now: int) -> None:
    await upsert(connection, recent_rolls, {"user_id": user_id, "rolled_at": now, "body": body})
