"""Databases for every test.

A test that takes `database` or `database_url` runs on SQLite, and again on PostgreSQL when
TEST_POSTGRES_URL names a server on which the tests may create databases.
"""

import asyncio
import gc
import os
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from sqlalchemy import make_url

from bot.storage.admin.migrate import migrate
from bot.storage.database import Database
from bot.storage.tables import metadata

pytest_plugins = ["tests.table"]

POSTGRES_URL = os.environ.get("TEST_POSTGRES_URL")


def pytest_collection_finish():
    """Keep the garbage collector away from imported modules, which saves a seventh of the time."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRES_URL else ["sqlite"])
def backend(request):
    """Run a test on each database. To pick one of them, parametrize "backend" in the test."""
    return request.param


@pytest.fixture
def empty_database_url(backend, tmp_path):
    """A database with no tables."""
    if backend == "sqlite":
        yield f"sqlite:///{tmp_path / 'empty.db'}"
    else:
        with new_postgres_database() as url:
            yield url


@pytest.fixture
def database_url(backend, tmp_path, request):
    """A migrated database with no rows."""
    if backend == "sqlite":
        template = request.getfixturevalue("migrated_sqlite_file")
        return f"sqlite:///{shutil.copy(template, tmp_path / 'swordbreaker.db')}"
    url = request.getfixturevalue("migrated_postgres_url")
    # TRUNCATE makes new files for each table and index, which is slower for so few rows.
    emptied = "".join(f"DELETE FROM {it.name};" for it in reversed(metadata.sorted_tables))
    renumbered = "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"
    finish(execute(url, emptied + renumbered))
    return url


@pytest.fixture
async def database(database_url):
    database = Database(database_url)
    yield database
    await database.close()


@pytest.fixture(scope="session")
def migrated_sqlite_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("template") / "swordbreaker.db"
    finish(migrate_and_close(f"sqlite:///{file}"))
    return file


@pytest.fixture(scope="session")
def migrated_postgres_url():
    with new_postgres_database() as url:
        finish(migrate_and_close(url))
        yield url


@contextmanager
def new_postgres_database(server=POSTGRES_URL):
    if not server:
        pytest.skip("TEST_POSTGRES_URL is not set")
    name = f"swordbreaker_test_{uuid.uuid4().hex}"
    finish(execute(server, f"CREATE DATABASE {name}"))
    try:
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        finish(execute(server, f"DROP DATABASE {name} WITH (FORCE)"))


async def execute(postgres_url, statement):
    import asyncpg

    connection = await asyncpg.connect(postgres_url)
    try:
        await connection.execute(statement)
    finally:
        await connection.close()


async def migrate_and_close(url):
    database = Database(url)
    try:
        await migrate(database)
    finally:
        await database.close()


def finish(coroutine):
    """Run on a thread of its own, so as not to disturb the test's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()
