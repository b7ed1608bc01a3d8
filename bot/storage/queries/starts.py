"""Records the bot's recent starts, so that it can notice that it keeps crashing."""

from sqlalchemy import delete, func, insert, select

from bot.storage.database import HOUSEKEEPING, Database
from bot.storage.tables import starts


async def count_one(database: Database, shard_id: int, now: int, *, seconds: int) -> int:
    """Record a start, and return how many that shard has had in the last `seconds` seconds."""
    async with database.write(HOUSEKEEPING) as connection:
        await connection.execute(delete(starts).where(starts.c.started_at < now - seconds))
        await connection.execute(insert(starts).values(shard_id=shard_id, started_at=now))
        query = select(func.count()).where(starts.c.shard_id == shard_id)
        return await connection.scalar(query) or 0
