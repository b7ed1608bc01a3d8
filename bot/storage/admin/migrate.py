"""Bring a database to this version's schema.

Alembic is imported only when there is something to migrate, because it costs time and about 11 MB
of memory. The revisions are read from the file names instead, so each migration's name must begin
with its revision, as in `0002_add_notes.py`.
"""

import asyncio
import logging
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import sqlalchemy

from bot.shipped import shipped
from bot.storage.admin.backup import back_up
from bot.storage.database import HOUSEKEEPING, Connection, Database
from bot.storage.engine.failures import StorageFailure, UnusableDatabase, diagnose
from bot.storage.tables import metadata

log = logging.getLogger(__name__)


def known_revisions() -> list[str]:
    """Return the revisions of this version's migrations, with the oldest first."""
    files = (shipped("migrations") / "versions").glob("[0-9]*.py")
    return sorted(file.name.partition("_")[0] for file in files)


async def revision_of(database: Database) -> str | None:
    """Return the database's revision, or None if it is empty.

    Raise `UnusableDatabase` if it belongs to a newer version or to another program.
    """
    async with database.read() as connection:
        return await _revision(database, connection)


async def examine(database: Database) -> str:
    """Check the database, and describe its state in a few words. Raise if it cannot be used."""
    found = await revision_of(database)
    async with database.write(HOUSEKEEPING) as connection:
        if database.address.file:
            verdict = await connection.scalar(sqlalchemy.text("PRAGMA quick_check(1)"))
            if verdict != "ok":
                raise StorageFailure("damaged", " ".join(verdict.split()))
    return (
        "is up to date" if found == known_revisions()[-1] else "will be migrated at the next start"
    )


async def migrate(database: Database) -> None:
    """Migrate in one transaction. If several processes start together, only one does the work."""
    newest = known_revisions()[-1]
    file = database.address.file
    if await revision_of(database) != newest:
        async with database.alter() as connection:
            found = await _revision(database, connection)
            if found != newest:
                if found and file:
                    copy = file.with_name(f"{file.name}.before-{newest}")
                    await asyncio.to_thread(back_up, file, copy)
                    log.info("Backed up the database to %s", copy)
                await connection.run_sync(_upgrade)
                log.info("Migrated the database from %s to %s", found or "empty", newest)
    if file:
        await asyncio.to_thread(_use_wal, file)


async def _revision(database: Database, connection: Connection) -> str | None:
    tables = await connection.run_sync(lambda sync: sqlalchemy.inspect(sync).get_table_names())
    found: str | None = None
    if "alembic_version" in tables:
        found = await connection.scalar(sqlalchemy.text("SELECT version_num FROM alembic_version"))
    if found is None and (clashes := sorted(metadata.tables.keys() & tables)):
        raise UnusableDatabase(
            f"The database in DATABASE_URL ({database.address}) has another program's table "
            f"{clashes[0]}, and was left untouched. Give Swordbreaker a database of its own."
        )
    if found is not None and found not in known_revisions():
        raise UnusableDatabase(
            f"The database in DATABASE_URL ({database.address}) is from a newer version of "
            f"Swordbreaker or from another program (its schema is {found}; this version's is "
            f"{known_revisions()[-1]}), and was left untouched. Upgrade Swordbreaker, or restore "
            "a backup that this version made."
        )
    return found


def _upgrade(connection: sqlalchemy.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(shipped("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")


def _use_wal(file: Path, tries: int = 100) -> None:
    try:
        with closing(sqlite3.connect(file, timeout=0)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
    except sqlite3.Error as error:
        failure = diagnose(error, connecting=True)
        # SQLite does not always wait for a lock when it runs this pragma, so wait here.
        if not (failure and failure.trouble == "locked" and tries):
            raise failure or error from error
        time.sleep(0.05)
        _use_wal(file, tries - 1)
