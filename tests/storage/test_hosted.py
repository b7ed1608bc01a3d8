"""PostgreSQL as providers offer it: with libpq's parameters, over TLS, and behind PgBouncer."""

import asyncio
import os
from contextlib import closing, suppress

import pytest
from sqlalchemy import make_url, text

from bot.refusal import Refusal
from bot.storage.admin.migrate import migrate
from bot.storage.database import Database, StorageFailure
from tests.storage.test_database import add, increment, stored
from tests.table import ScriptedTable

pytest.importorskip("asyncpg")


@pytest.fixture
def backend():
    return "postgresql"


def setting(name):
    return os.environ.get(name) or pytest.skip(f"{name} is not set")


@pytest.fixture
def pooled_url(empty_database_url):
    name = make_url(empty_database_url).database
    pooler = make_url(setting("TEST_PGBOUNCER_URL"))
    return pooler.set(database=name).render_as_string(hide_password=False)


async def ask(url, query):
    database = Database(url)
    try:
        async with database.read() as connection:
            return await connection.scalar(text(query))
    finally:
        await database.close()


@pytest.mark.parametrize(
    ("query", "encrypted"),
    [
        ("sslmode=require&channel_binding=require", True),
        ("sslmode=verify-full&sslrootcert={certificate}&connect_timeout=5", True),
        ("ssl=require&pgbouncer=true&keepalives=1&target_session_attrs=read-write", True),
        ("sslmode=disable&channel_binding=prefer&gssencmode=disable", False),
    ],
)
async def test_a_providers_parameters_are_honoured(database_url, query, encrypted, caplog):
    url = f"{database_url}?{query.format(certificate=setting('TEST_POSTGRES_CERTIFICATE'))}"
    assert await ask(url, "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()") == encrypted
    assert ("cannot do" in caplog.text) == ("channel_binding=require" in query)


async def test_options_reach_the_server(database_url):
    assert await ask(f"{database_url}?options=-c%20work_mem%3D7MB", "SHOW work_mem") == "7MB"


async def test_a_certificate_that_the_system_does_not_trust_is_named(database_url):
    setting("TEST_POSTGRES_CERTIFICATE")
    with pytest.raises(StorageFailure) as caught:
        await ask(f"{database_url}?sslmode=verify-full&sslrootcert=system", "SELECT 1")
    assert "certificate is not trusted" in caught.value.for_host("it")


async def test_connect_timeout_ends_the_wait_for_a_silent_server():
    held = []
    async with await asyncio.start_server(lambda _, it: held.append(it), "127.0.0.1") as silent:
        url = f"postgresql://me@127.0.0.1:{silent.sockets[0].getsockname()[1]}/bot"
        with pytest.raises(StorageFailure, match="cannot reach"):
            await asyncio.wait_for(ask(f"{url}?connect_timeout=1", "SELECT 1"), 8)
        for connection in held:
            connection.close()


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("sslrootcert=missing.pem", "sslrootcert .* names no file"),
        ("sslmode=always", "sslmode .* one of"),
        ("connect_timeout=soon", "connect_timeout"),
        ("sslmod=require", "parameter sslmod,"),
        ("gssencmode=require", "parameter gssencmode"),
    ],
)
def test_a_parameter_that_cannot_be_honoured_is_named(query, named):
    with pytest.raises(Refusal, match=named):
        Database(f"postgresql://me@127.0.0.1/bot?{query}")


async def test_locks_hold_and_time_out_behind_pgbouncer(pooled_url):
    first, second = Database(pooled_url), Database(pooled_url)
    hasty = Database(pooled_url, patience=0.1)
    await migrate(first)
    async with first.write(1) as connection:
        await add(connection)
        with pytest.raises(StorageFailure, match="locked"):
            await asyncio.wait_for(increment(hasty), 4)
    await asyncio.gather(*(increment(each) for each in [first, second] * 20))
    assert await stored(hasty) == {1: 40}
    for each in (first, second, hasty):
        await each.close()


async def test_a_fight_is_played_behind_pgbouncer(pooled_url, tmp_path):
    async with ScriptedTable(pooled_url, files=tmp_path) as table:
        await table.play("""
            ann: /character create name:Mira
            gm: /fight start system:hp
            gm: /fight add name:Orc hp:9
            restart
            gm: /hit target:Orc damage:4
            expect Orc: hp=5
        """)


class SilentProxy:
    """Passes connections on to PostgreSQL, until it is told to stop answering without a word."""

    def __init__(self, url):
        self.server = make_url(url)
        self.silent = False
        self.tasks = []

    async def __aenter__(self):
        self.listener = await asyncio.start_server(self.accept, "127.0.0.1", 0)
        here = self.server.set(host="127.0.0.1", port=self.listener.sockets[0].getsockname()[1])
        self.url = here.render_as_string(hide_password=False)
        return self

    async def __aexit__(self, *_):
        self.listener.close()
        for task in self.tasks:
            task.cancel()

    async def accept(self, from_bot, to_bot):
        from_server, to_server = await asyncio.open_connection(self.server.host, self.server.port)
        for pair in (from_bot, to_server), (from_server, to_bot):
            self.tasks.append(asyncio.create_task(self.pipe(*pair)))

    async def pipe(self, reader, writer):
        with closing(writer), suppress(ConnectionError):
            while data := await reader.read(65536):
                if not self.silent:
                    writer.write(data)


@pytest.mark.parametrize("during", ["begin", "statement", "commit"])
async def test_a_silent_connection_is_given_up_and_replaced(database_url, during):
    async def write():
        async with database.write(1) as connection:
            proxy.silent |= during == "statement"
            await connection.execute(text("SELECT 1"))
            proxy.silent = True

    async with SilentProxy(database_url) as proxy:
        database = Database(f"{proxy.url}?connect_timeout=1", patience=0.5)
        async with database.write(1), database.write(2):
            pass
        proxy.silent = during == "begin"
        # Without a time limit in the bot, these would wait for ever.
        waiting = asyncio.gather(*(write() for _ in range(8)), return_exceptions=True)
        failures = await asyncio.wait_for(waiting, 15)
        assert {failure.trouble for failure in failures} == {"unreachable"}
        proxy.silent = False
        async with database.write(1) as connection:
            assert await connection.scalar(text("SELECT 2")) == 2
        await database.close()
