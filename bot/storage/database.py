"""Opens transactions on SQLite and PostgreSQL.

The database's own locks keep the data correct. The queues here only make the waiting fair.
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any, Protocol, TypeAlias
from weakref import WeakValueDictionary

from sqlalchemy import ExceptionContext, Executable, NullPool, Table, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.storage.engine.address import parse_address
from bot.storage.engine.failures import StorageFailure, diagnose

__all__ = ["HOUSEKEEPING", "Connection", "Database", "StorageFailure", "guarded_by", "upsert"]

Connection: TypeAlias = AsyncConnection

# A channel's lock is its Discord id, which is positive. So no channel uses these two locks.
HOUSEKEEPING = -1
_SCHEMA = -2

# Another process may be in the middle of a backup and a long migration.
_SECONDS_FOR_SCHEMA_LOCK = 60
# This is set in each transaction, because PgBouncer does not keep the settings of a session.
_SET_LOCK_TIMEOUT = "SELECT set_config('lock_timeout', $1, true)"

_Statement = tuple[str, tuple[object, ...]]


class Guard(Protocol):
    """Is asked about each write, and can stop it by raising an exception."""

    async def before_write(self) -> None:
        """Is called before the transaction opens, so it may wait for the network."""

    def before_commit(self) -> None: ...


_guard: ContextVar[Guard | None] = ContextVar("guard", default=None)


@contextmanager
def guarded_by(guard: Guard) -> Iterator[None]:
    """Put every write of the running task under `guard`, for the length of a `with` block."""
    token = _guard.set(guard)
    try:
        yield
    finally:
        _guard.reset(token)


class Database:
    """A SQLite or PostgreSQL database, which connects when it is first used.

    `patience` is how many seconds to wait for a lock that another process holds.
    """

    def __init__(self, url: str, *, patience: float = 5) -> None:
        self.address = parse_address(url)
        self._patience = patience
        self._queues: WeakValueDictionary[int, _Queue] = WeakValueDictionary()
        self._file_queue = _Queue()
        self._to_begin: float | None = None
        """The most seconds that it may take to get a connection and a lock."""
        if self.address.file:
            self._writers = self._sqlite(patience, "foreign_keys=ON", pool_size=1, max_overflow=0)
            self._readers = self._sqlite(patience, "query_only=ON", pool_size=4, max_overflow=0)
        else:
            # A connection that goes silent raises no error, so only a time limit can notice it.
            self._to_begin = max(patience + 4, self.address.arguments["timeout"] or 0)
            self._writers = self._postgresql(patience + 2, pool_size=10, max_overflow=0)
            self._readers = self._postgresql(
                patience + 2,
                pool_size=5,
                max_overflow=0,
                isolation_level="REPEATABLE READ",
                execution_options={"postgresql_readonly": True},
            )

    @asynccontextmanager
    async def write(self, lock: int) -> AsyncIterator[Connection]:
        """Open a transaction, and commit it unless the block raises. Never nest two of them.

        Writers with the same `lock` run one at a time, also across processes. SQLite allows only
        one writer at a time whatever the lock, so split long work into several transactions.
        """
        if guard := _guard.get():
            await guard.before_write()
        # A writer waits for its own lock first. Otherwise one busy channel would fill SQLite's
        # queue, or PostgreSQL's pool, ahead of all the other channels.
        queue = self._queues.get(lock) or self._queues.setdefault(lock, _Queue())
        gives_up_at = time.monotonic() + self._patience
        async with (
            queue.turn(gives_up_at),
            self._file_queue.turn(gives_up_at) if self.address.file else nullcontext(),
            _transaction(self._writers, self._first_statement(lock), self._to_begin) as connection,
        ):
            yield connection
            if guard:
                guard.before_commit()

    def read(self) -> AbstractAsyncContextManager[Connection]:
        """Open a read-only transaction. It sees one moment in time, and waits for no writer."""
        return _transaction(self._readers, self._first_statement(None), self._to_begin)

    @asynccontextmanager
    async def alter(self) -> AsyncIterator[Connection]:
        """Open a transaction for changing the schema. Only one process at a time can have it."""
        if self.address.file:
            # SQLite alters a table by copying and dropping it, and the drop must not cascade.
            engine = self._sqlite(_SECONDS_FOR_SCHEMA_LOCK, "foreign_keys=OFF", poolclass=NullPool)
        else:
            engine = self._postgresql(None, poolclass=NullPool)
        async with _transaction(engine, self._first_statement(_SCHEMA), None) as connection:
            yield connection

    async def close(self) -> None:
        await self._readers.dispose()
        await self._writers.dispose()

    def _first_statement(self, lock: int | None) -> _Statement:
        """Return the statement that begins a transaction and takes `lock`. Readers pass None."""
        if self.address.file:
            # After a plain BEGIN, a reader that starts to write fails instead of waiting.
            return "BEGIN" if lock is None else "BEGIN IMMEDIATE", ()
        seconds = _SECONDS_FOR_SCHEMA_LOCK if lock == _SCHEMA else self._patience
        milliseconds = f"{seconds * 1000:.0f}"
        if lock is None:
            return _SET_LOCK_TIMEOUT, (milliseconds,)
        return f"{_SET_LOCK_TIMEOUT}, pg_advisory_xact_lock($2)", (milliseconds, lock)

    def _sqlite(self, patience: float, pragma: str, **options: Any) -> AsyncEngine:
        engine = self._engine({"timeout": patience, "isolation_level": None}, options)

        @event.listens_for(engine.sync_engine, "do_connect")
        def probe(*_: object) -> None:
            # When aiosqlite cannot open a file, its thread may outlive the loop and print a trace.
            sqlite3.connect(str(self.address.file)).close()

        @event.listens_for(engine.sync_engine, "connect")
        def configure(connection: Any, _record: object) -> None:
            # WAL mode is stored in the file, so `migrate` sets it once.
            connection.execute("PRAGMA synchronous=FULL").close()
            connection.execute(f"PRAGMA {pragma}").close()

        return engine

    def _postgresql(self, seconds: float | None, **options: Any) -> AsyncEngine:
        """Make an engine whose statements may each take `seconds`, unless the URL sets a limit."""
        limit = self.address.url.query.get("command_timeout", seconds)
        engine = self._engine(self.address.arguments | {"command_timeout": limit}, options)

        @event.listens_for(engine.sync_engine, "handle_error")
        def lose_connection(context: ExceptionContext) -> None:
            # SQLAlchemy then drops the whole pool, whose other connections may be silent too.
            if isinstance(context.original_exception, TimeoutError):
                context.is_disconnect = True

        @event.listens_for(engine.sync_engine, "close")
        def hang_up(connection: Any, _record: object) -> None:
            # An ordinary close would wait for the server's answer.
            connection.driver_connection.terminate()

        return engine

    def _engine(self, connect_args: dict[str, Any], options: dict[str, Any]) -> AsyncEngine:
        return create_async_engine(
            self.address.url,
            connect_args=connect_args,
            # Parameters hold what users typed, and that does not belong in a logged traceback.
            hide_parameters=True,
            # `_transaction` has already committed or rolled back.
            pool_reset_on_return=None,
            **options,
        )


class _Queue:
    """Lets this process's writers in one at a time, in the order in which they came."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._last_timeout_at = float("-inf")
        self._last_loss: StorageFailure | None = None

    @asynccontextmanager
    async def turn(self, gives_up_at: float) -> AsyncIterator[None]:
        """Wait for the writers ahead.

        If one of them timed out on another process's lock after `gives_up_at`, fail at once.
        Do the same if one of them could not reach the database. Otherwise every writer in the
        queue would wait for a whole timeout of its own.
        """
        earlier_loss = self._last_loss
        async with self._lock:
            if self._last_loss and self._last_loss is not earlier_loss:
                raise StorageFailure("unreachable", self._last_loss.detail)
            if self._last_timeout_at > gives_up_at:
                raise StorageFailure("locked", "another process holds the lock")
            try:
                yield
            except StorageFailure as failure:
                if failure.trouble == "locked":
                    self._last_timeout_at = time.monotonic()
                elif failure.trouble == "unreachable":
                    self._last_loss = failure
                raise


@asynccontextmanager
async def _transaction(
    engine: AsyncEngine, first: _Statement, seconds_to_begin: float | None
) -> AsyncIterator[Connection]:
    try:
        async with asyncio.timeout(seconds_to_begin):
            connection = await _begin(engine, first)
        try:
            yield connection
            await _commit(connection)
        finally:
            await connection.close()
    except (DBAPIError, sqlite3.Error, ConnectionError, TimeoutError) as error:
        if failure := diagnose(error):
            raise failure from error
        raise


async def _commit(connection: Connection) -> None:
    try:
        await connection.commit()
    except DBAPIError:
        # SQLite may leave the transaction open, so this connection must not be used again.
        await connection.invalidate()
        raise


async def _begin(engine: AsyncEngine, first: _Statement, *, retry: bool = True) -> Connection:
    try:
        connection = await engine.connect()
    except Exception as error:
        raise diagnose(error, connecting=True) or error from error
    try:
        if engine.dialect.name == "sqlite":
            # Sent straight to aiosqlite, this takes one trip to its thread instead of three.
            await connection.begin()
            driver: Any = (await connection.get_raw_connection()).driver_connection
            await driver.execute_fetchall(*first)
        else:
            await connection.exec_driver_sql(*first)
    except BaseException as error:
        await connection.close()
        # After a restart or a network fault, the pooled connection is dead but a new one may work.
        lost = isinstance(error, DBAPIError) and error.connection_invalidated
        if retry and (lost or isinstance(error, TimeoutError)):
            return await _begin(engine, first, retry=False)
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
    # The imports are here so that a bot on SQLite never loads PostgreSQL's dialect.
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
