"""Records which slash commands Discord has, and whether a process is sending it new ones."""

from typing import Literal

from sqlalchemy import delete, select

from bot.storage.database import HOUSEKEEPING, Database, upsert
from bot.storage.tables import synced_commands

# While a sync is under way nobody knows what Discord has, so a claim takes the digest's place.
_CLAIM = "claimed until "


async def claim(
    database: Database, scope: str, digest: str, *, now: int, seconds: int
) -> Literal["synced", "taken", "yours"]:
    """Ask for the right to send the commands whose hash is `digest`.

    Return "synced" if Discord has them already, "taken" if another process is sending commands,
    and otherwise "yours". The claim expires after `seconds`, in case this process dies.
    """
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


async def mark_unknown(database: Database, scope: str) -> None:
    """Record that a sync failed. The scope stays listed, since it may have older commands."""
    await remember(database, scope, "")


async def scopes(database: Database, prefix: str) -> list[str]:
    query = select(synced_commands.c.scope).where(synced_commands.c.scope.startswith(prefix))
    async with database.read() as connection:
        return list(await connection.scalars(query))


async def forget(database: Database, scope: str) -> None:
    async with database.write(HOUSEKEEPING) as connection:
        await connection.execute(delete(synced_commands).where(synced_commands.c.scope == scope))
