"""Migrating in a process of its own, so that the bot does not carry Alembic's 11 MB for months."""

import asyncio
import logging
import sys

from bot.services.worker import child_of
from bot.storage.admin.migrate import known_revisions, migrate, revision_of
from bot.storage.database import Database

log = logging.getLogger(__name__)


async def migrate_apart(database: Database, url: str) -> None:
    """Says nothing of a failure, which `migrate` will meet again and explain."""
    if await revision_of(database) != known_revisions()[-1]:
        async with child_of(__name__) as child:
            said, _ = await child.communicate(url.encode())
        for line in said.decode(errors="replace").splitlines() if not child.returncode else ():
            log.info("%s", line)


async def _migrate(url: str) -> None:
    database = Database(url)
    try:
        await migrate(database)
    finally:
        await database.close()


if __name__ == "__main__":
    migrations = logging.getLogger(migrate.__module__)
    migrations.addHandler(logging.StreamHandler(sys.stdout))
    migrations.setLevel(logging.INFO)
    asyncio.run(_migrate(sys.stdin.buffer.read().decode()))
