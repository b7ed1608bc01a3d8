"""SQLite's one writer, shared by every table.

A statement takes microseconds, far less than a trip to a thread and back, so statements run on the
event loop. Only the commit waits for the disk. It runs on a thread, once for all who were in line.
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, NullPool, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.storage.engine.failures import StorageFailure, diagnose

_PRAGMAS = ("synchronous=FULL", "foreign_keys=ON", "temp_store=MEMORY")
_POLL_SECONDS = 0.004


class _Inline(AsyncConnection):
    """What queries expect of a connection, over the blocking driver."""

    async def execute(self, *arguments: Any, **options: Any) -> Any:
        assert self.sync_connection
        return self.sync_connection.execute(*arguments, **options)

    async def exec_driver_sql(self, *arguments: Any, **options: Any) -> Any:
        assert self.sync_connection
        return self.sync_connection.exec_driver_sql(*arguments, **options)


class _Group:
    """The writers who share one transaction, each inside a savepoint."""

    def __init__(self) -> None:
        self.settled = asyncio.Event()
        self.error: BaseException | None = None

    def settle(self, error: BaseException | None) -> None:
        self.error = error
        self.settled.set()


class SqliteWriter:
    """`readers` is only for `AsyncConnection`, which wants an engine to name as its own."""

    def __init__(self, file: Path, readers: AsyncEngine, patience: float) -> None:
        self._readers = readers
        self._patience = patience
        self._engine = create_engine(
            URL.create("sqlite", database=str(file)),
            # The loop must not wait in SQLite's busy handler.
            connect_args={"timeout": 0, "check_same_thread": False},
            isolation_level="AUTOCOMMIT",
            poolclass=NullPool,
            hide_parameters=True,
        )
        self._open: tuple[_Inline, sqlite3.Connection, ThreadPoolExecutor] | None = None
        self._turn = asyncio.Lock()
        self._group: _Group | None = None
        self._commits: set[asyncio.Task[None]] = set()
        self._locked_since: float | None = None

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        """Ends only once the work is on the disk. If the block raises, its work alone is undone."""
        came_at = time.monotonic()
        try:
            async with self._turn:
                group = self._group or await self._begin(came_at)
                assert self._open
                connection, driver, _ = self._open
                try:
                    driver.execute("SAVEPOINT writer")
                    yield connection
                    driver.execute("RELEASE writer")
                except BaseException as error:
                    self._take_back(driver, group, error)
                    raise
            await group.settled.wait()
            if group.error:
                raise group.error
        except (DBAPIError, sqlite3.Error) as error:
            if failure := diagnose(error):
                raise failure from error
            raise

    async def dispose(self) -> None:
        async with self._turn:
            if self._group:
                await self._commit(self._group)
            if self._open:
                (connection, _, thread), self._open = self._open, None
                assert connection.sync_connection
                connection.sync_connection.close()
                thread.shutdown()

    async def _begin(self, came_at: float) -> _Group:
        while True:
            try:
                # A plain BEGIN fails, without waiting, when a read later turns into a write.
                self._driver().execute("BEGIN IMMEDIATE")
                break
            except (DBAPIError, sqlite3.Error) as error:
                failure, now = diagnose(error, connecting=True), time.monotonic()
                assert failure
                self._locked_since = self._locked_since or now
                waited = now - max(self._locked_since, came_at)
                if failure.trouble != "locked" or waited > self._patience:
                    raise failure from error
            await asyncio.sleep(_POLL_SECONDS)
        self._locked_since, self._group = None, _Group()
        commit = asyncio.create_task(self._commit_in_turn(self._group))
        self._commits.add(commit)
        commit.add_done_callback(self._commits.discard)
        return self._group

    def _driver(self) -> sqlite3.Connection:
        if self._open is None:
            connection = self._engine.connect()
            driver = connection.connection.driver_connection
            assert isinstance(driver, sqlite3.Connection)
            try:
                for pragma in _PRAGMAS:
                    driver.execute(f"PRAGMA {pragma}")
            except sqlite3.Error:
                connection.close()
                raise
            self._open = _Inline(self._readers, connection), driver, ThreadPoolExecutor(1)
        return self._open[1]

    def _take_back(self, driver: sqlite3.Connection, group: _Group, error: BaseException) -> None:
        try:
            driver.execute("ROLLBACK TO writer")
            driver.execute("RELEASE writer")
        except sqlite3.Error as second:
            # A full disk or an I/O error may have ended the whole transaction.
            with suppress(sqlite3.Error):
                driver.rollback()
            self._group = None
            group.settle(diagnose(error) or StorageFailure("unreachable", str(second)))

    async def _commit_in_turn(self, group: _Group) -> None:
        """Joins the line behind those who are in it already, and so ends their group."""
        async with self._turn:
            if self._group is group:
                await self._commit(group)

    async def _commit(self, group: _Group) -> None:
        assert self._open
        _, driver, thread = self._open
        self._group = None
        group.settle(await asyncio.get_running_loop().run_in_executor(thread, _to_disk, driver))


def _to_disk(driver: sqlite3.Connection) -> sqlite3.Error | None:
    try:
        driver.execute("COMMIT")
    except sqlite3.Error as error:
        with suppress(sqlite3.Error):
            driver.rollback()
        return error
    return None
