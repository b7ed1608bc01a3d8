"""Which slash commands Discord has, and which process is sending it new ones."""

from typing import Literal

from sqlalchemy import delete, select

from bot.storage.database import HOUSEKEEPING, Database, upsert
from bot.storage.tables import synced_commands

# While a sync is under way nobody knows what Discord has, so a claim takes the digest's place.
_CLAIM = "claimed until "


async def claim(
    database: Database, scope: str, digest: str, *, now: int, seconds: int
) -> Literal["synced", "taken", "yours"]:
    """A claim lapses after `seconds`, in case its process dies."""
    async with database.write(HOUSEKEEPING) as connection:
        stored = await connection.scalar(
            select(synced_commands.c.digest).where(synced_commands.c.scope == scope)
        )
        if stored == digest:
            return "synced"
        if stored and stored.startswith(_CLAIM) and now < int(stored.removeprefix(_CLAIM)):
            return "taken"
        values = {"scope": scope, "digest": f"{_CLAIM}{now + seconds}"}
        await upsert(connection, synced_commands, values)
        return "yours"


async def remember(database: Database, scope: str, digest: str) -> None:
    async with database.write(HOUSEKEEPING) as connection:
        await upsert(connection, synced_commands, {"scope": scope, "digest": digest})


async def doubt(database: Database, scope: str) -> None:
    """After a sync that failed. The scope may still have older commands, so it stays listed."""
    await remember(database, scope, "")


async def scopes(database: Database, prefix: str) -> list[str]:
    query = select(synced_commands.c.scope).where(synced_commands.c.scope.startswith(prefix))
    async with database.read() as connection:
        return list(await connection.scalars(query))


async def forget(database: Database, scope: str) -> None:
    async with database.write(HOUSEKEEPING) as connection:
        await connection.execute(delete(synced_commands).where(synced_commands.c.scope == scope))
