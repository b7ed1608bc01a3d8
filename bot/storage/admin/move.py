"""Moves every table from SQLite to PostgreSQL."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Table, delete, func, insert, select, text, tuple_
from sqlalchemy.exc import StatementError

from bot.refusal import Refusal
from bot.storage.admin.migrate import migrate
from bot.storage.database import Connection, Database, StorageFailure
from bot.storage.engine.failures import diagnose
from bot.storage.queries.paging import pages
from bot.storage.tables import metadata, starts, synced_commands

# Starting the bot once on the new database fills these tables. Their rows are safe to delete.
_BOOKKEEPING = (starts, synced_commands)


async def move(file: Path, target: Database) -> dict[str, int]:
    """Copy all rows in one transaction, and return each table's count. `file` is unchanged."""
    with _snapshot(file) as copy:
        source = Database(f"sqlite:///{copy}")
        try:
            await _migrate_or_refuse(source, str(file))
            await _migrate_or_refuse(target, str(target.address))
            async with source.read() as old, target.alter() as new:
                await _require_unused(new)
                return {
                    table.name: await _copy(table, old, new) for table in metadata.sorted_tables
                }
        except StorageFailure as failure:
            raise Refusal(
                f"The move failed, since a database is {failure.trouble}: {failure.detail}. "
                f"{file} is as it was."
            ) from None
        finally:
            await source.close()


@contextmanager
def _snapshot(file: Path) -> Iterator[Path]:
    """Yield a temporary copy of the file, which may be migrated.

    The file stays locked meanwhile, so that nobody can make a change that the copy would miss.
    """
    if not file.is_file():
        raise Refusal(f"There is no database at {file}. Check DATABASE_URL.")
    with closing(sqlite3.connect(file, timeout=1)) as live, tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy.db")
        try:
            # This fails while any other process has the file open, even an idle one.
            live.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            with closing(sqlite3.connect(copy)) as draft:
                live.backup(draft)
        except sqlite3.Error as error:
            failure = diagnose(error)
            if failure and failure.trouble == "locked":
                raise Refusal(f"{file} is in use. Stop the bot, and try again.") from None
            raise Refusal(f"Could not read {file}: {error}.") from None
        yield copy


async def _migrate_or_refuse(database: Database, name: str) -> None:
    try:
        await migrate(database)
    except StorageFailure as failure:
        raise Refusal(f"{name} is {failure.trouble}: {failure.advice}") from None
    except Refusal as refusal:
        named = f"The database in DATABASE_URL ({database.address})"
        raise Refusal(str(refusal).replace(named, name)) from None


async def _require_unused(new: Connection) -> None:
    await new.execute(text(f"LOCK TABLE {', '.join(metadata.tables)}"))
    for table in metadata.sorted_tables:
        if table in _BOOKKEEPING:
            await new.execute(delete(table))
        elif await _count(new, table):
            raise Refusal(
                f"The PostgreSQL database already has rows in {table.name}, so nothing was moved. "
                "Give the move an empty database."
            )


async def _copy(table: Table, old: Connection, new: Connection) -> int:
    key = list(table.primary_key)
    async for rows in pages(old, table, size=500):
        sent = {tuple(row[column.name] for column in key): row for row in rows}
        try:
            await new.execute(insert(table), rows)
        except StatementError as error:
            if diagnose(error):
                raise
            reason = str(error.orig).splitlines()[0]
            raise Refusal(
                f"PostgreSQL refused a row of {table.name} ({reason}), so nothing was moved."
            ) from None
        found = await new.execute(select(table).where(tuple_(*key).in_(sent)))
        arrived = {tuple(row[column.name] for column in key): dict(row) for row in found.mappings()}
        for which, row in sent.items():
            if arrived.get(which) != row:
                raise Refusal(f"Row {which} of {table.name} arrived changed, so nothing was moved.")
    count = await _count(old, table)
    if await _count(new, table) != count:
        raise Refusal(f"Not every row of {table.name} arrived, so nothing was moved.")
    await _continue_ids(table, old, new)
    return count


async def _continue_ids(table: Table, old: Connection, new: Connection) -> None:
    """Make new ids start above the highest one ever used. Old buttons hold deleted rows' ids."""
    if (column := table.autoincrement_column) is None:
        return
    ever = text("SELECT seq FROM sqlite_sequence WHERE name = :name").bindparams(name=table.name)
    if highest := await old.scalar(ever) or await old.scalar(select(func.max(column))):
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        await new.execute(select(func.setval(sequence, highest)))


async def _count(connection: Connection, table: Table) -> int:
    return await connection.scalar(select(func.count()).select_from(table)) or 0
