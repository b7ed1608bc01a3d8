"""Transactions on SQLite and PostgreSQL. Every lock that matters is the database's own."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import cache
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from sqlalchemy import Executable, NullPool, Table, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.storage.engine.address import parse_address
from bot.storage.engine.failures import StorageFailure, diagnose
from bot.storage.engine.sqlite_writer import SqliteWriter

__all__ = ["HOUSEKEEPING", "Connection", "Database", "StorageFailure", "upsert"]

Connection: TypeAlias = AsyncConnection

# Locks are Discord ids, which are positive, so these two meet no channel's.
HOUSEKEEPING = -1
_SCHEMA = -2

# Another process may be in the middle of a backup and a long migration.
_SCHEMA_PATIENCE = 60
# For each transaction, since behind PgBouncer no setting of a session can be relied on.
_BE_PATIENT = "SELECT set_config('lock_timeout', $1, true)"

_Opening = tuple[str, tuple[object, ...]]


class Database:
    """Connects on first use. `patience` is how many seconds to wait for another process's lock."""

    def __init__(self, url: str, *, patience: float = 5) -> None:
        self.address = parse_address(url)
        self._patience = patience
        self._queues: WeakValueDictionary[int, _Queue] = WeakValueDictionary()
        self._writers: SqliteWriter | AsyncEngine
        if self.address.file:
            self._readers = self._sqlite(patience, "query_only=ON", pool_size=4, max_overflow=0)
            self._writers = SqliteWriter(self.address.file, self._readers, patience)
        else:
            self._writers = self._postgresql(pool_size=10, max_overflow=0)
            self._readers = self._postgresql(
                pool_size=5,
                max_overflow=0,
                isolation_level="REPEATABLE READ",
                execution_options={"postgresql_readonly": True},
            )

    @asynccontextmanager
    async def write(self, lock: int) -> AsyncIterator[Connection]:
        """One transaction, committed unless the block raises. Never nest two.

        Writers with the same `lock` run one at a time, also across processes. SQLite has only one
        writer whatever the lock, and runs its statements on the event loop: keep each one short.
        """
        queue = self._queues.get(lock) or self._queues.setdefault(lock, _Queue())
        gives_up_at = time.monotonic() + self._patience
        async with queue.turn:
            if queue.locked_out_at > gives_up_at:
                raise StorageFailure("locked", "another process holds the lock")
            try:
                async with self._writing(lock) as connection:
                    yield connection
            except StorageFailure as failure:
                if failure.trouble == "locked":
                    queue.locked_out_at = time.monotonic()
                raise

    def read(self) -> AbstractAsyncContextManager[Connection]:
        """One consistent view of the database, which waits for no writer and cannot write."""
        return _transaction(self._readers, self._opening(None))

    @asynccontextmanager
    async def alter(self) -> AsyncIterator[Connection]:
        """A transaction for changing the schema, held by one process at a time."""
        if self.address.file:
            # SQLite alters a table by copying and dropping it, and the drop must not cascade.
            engine = self._sqlite(_SCHEMA_PATIENCE, "foreign_keys=OFF", poolclass=NullPool)
        else:
            engine = self._postgresql(poolclass=NullPool)
        async with _transaction(engine, self._opening(_SCHEMA)) as connection:
            yield connection

    async def close(self) -> None:
        await self._readers.dispose()
        await self._writers.dispose()

    def _writing(self, lock: int) -> AbstractAsyncContextManager[Connection]:
        if isinstance(self._writers, SqliteWriter):
            return self._writers.transaction()
        return _transaction(self._writers, self._opening(lock))

    def _opening(self, lock: int | None) -> _Opening:
        if self.address.file:
            return "BEGIN" if lock is None else "BEGIN IMMEDIATE", ()
        milliseconds = f"{(_SCHEMA_PATIENCE if lock == _SCHEMA else self._patience) * 1000:.0f}"
        if lock is None:
            return _BE_PATIENT, (milliseconds,)
        return f"{_BE_PATIENT}, pg_advisory_xact_lock($2)", (milliseconds, lock)

    def _sqlite(self, patience: float, pragma: str, **options: Any) -> AsyncEngine:
        engine = self._engine({"timeout": patience, "isolation_level": None}, options)

        @event.listens_for(engine.sync_engine, "do_connect")
        def probe(*_: object) -> None:
            # When aiosqlite cannot open a file, its thread may outlive the loop and print a trace.
            sqlite3.connect(str(self.address.file)).close()

        @event.listens_for(engine.sync_engine, "connect")
        def configure(connection: Any, _record: object) -> None:
            # WAL is a property of the file, and `migrate` sets it.
            connection.execute("PRAGMA synchronous=FULL").close()
            connection.execute(f"PRAGMA {pragma}").close()

        return engine

    def _postgresql(self, **options: Any) -> AsyncEngine:
        return self._engine(self.address.arguments, options)

    def _engine(self, connect_args: dict[str, Any], options: dict[str, Any]) -> AsyncEngine:
        return create_async_engine(
            self.address.url,
            connect_args=connect_args,
            # Parameters are what users typed, which does not belong in a logged traceback.
            hide_parameters=True,
            # `_transaction` has already committed or rolled back.
            pool_reset_on_return=None,
            **options,
        )


class _Queue:
    """This process's writers for one lock, first come, first served.

    Without it one busy channel would fill SQLite's line, or PostgreSQL's pool, ahead of the rest.
    """

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        # Those who stood in line through a whole lock-out fail at once, not one timeout each.
        self.locked_out_at = float("-inf")


@asynccontextmanager
async def _transaction(engine: AsyncEngine, opening: _Opening) -> AsyncIterator[Connection]:
    try:
        connection = await _begin(engine, opening)
        try:
            yield connection
            await connection.commit()
        finally:
            await connection.close()
    except (DBAPIError, ConnectionError) as error:
        if failure := diagnose(error):
            raise failure from error
        raise


async def _begin(engine: AsyncEngine, opening: _Opening, *, retry: bool = True) -> Connection:
    try:
        connection = await engine.connect()
    except Exception as error:
        raise diagnose(error, connecting=True) or error from error
    try:
        await connection.exec_driver_sql(*opening)
    except BaseException as error:
        await connection.close()
        # A pooled connection may have died with a server that is back by now.
        if retry and isinstance(error, DBAPIError) and error.connection_invalidated:
            return await _begin(engine, opening, retry=False)
        raise
    return connection


async def upsert(
    connection: Connection, table: Table, values: Mapping[str, Any], *, key: Sequence[str] = ()
) -> None:
    """Insert a row, or update the one with the same primary key (or unique `key` columns)."""
    statement = _upsert(connection.dialect.name, table, tuple(values), tuple(key))
    await connection.execute(statement, values)


@cache
def _upsert(
    dialect: str, table: Table, columns: tuple[str, ...], key: tuple[str, ...]
) -> Executable:
    # Imported here so that a bot on SQLite never pays for PostgreSQL's dialect.
    statement: Any
    if dialect == "sqlite":
        from sqlalchemy.dialects import sqlite

        statement = sqlite.insert(table)
    else:
        from sqlalchemy.dialects import postgresql

        statement = postgresql.insert(table)
    key = key or tuple(column.name for column in table.primary_key)
    changes = {name: statement.excluded[name] for name in columns if name not in key}
    upserted: Executable = (
        statement.on_conflict_do_update(index_elements=key, set_=changes)
        if changes
        else statement.on_conflict_do_nothing(index_elements=key)
    )
    return upserted
