import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import func, insert, select, text, update
from sqlalchemy.exc import IntegrityError

from bot.refusal import Refusal
from bot.storage.database import Database, StorageFailure, upsert
from bot.storage.tables import channels, departures, entries, sheets

BIG_ID = 2**63 - 1


@pytest.fixture
async def rival(database_url):
    """What another process would have."""
    rival = Database(database_url, patience=0.1)
    yield rival
    await rival.close()


async def add(connection, guild_id=1, left_at=0):
    await connection.execute(insert(departures).values(guild_id=guild_id, left_at=left_at))


async def stored(database):
    async with database.read() as connection:
        return dict(list(await connection.execute(select(departures))))


async def increment(database):
    async with database.write(1) as connection:
        value = await connection.scalar(select(departures.c.left_at))
        await connection.execute(update(departures).values(left_at=value + 1))


async def test_concurrent_increments_from_two_pools_all_count(database, database_url):
    async with database.write(1) as connection:
        await add(connection)
    other = Database(database_url, patience=30)
    await asyncio.gather(*(increment(each) for each in [database, other] * 50))
    await other.close()
    assert await stored(database) == {1: 100}


async def test_writers_take_turns_in_the_order_they_came(database):
    order = []

    async def write(number):
        async with database.write(1):
            order.append(number)

    await asyncio.gather(*map(write, range(30)))
    assert order == list(range(30))


async def test_an_error_rolls_the_transaction_back(database):
    with pytest.raises(Refusal):
        async with database.write(1) as connection:
            await add(connection)
            raise Refusal("No.")
    assert await stored(database) == {}


@pytest.mark.parametrize("steps", range(0, 40, 3))
async def test_a_writer_cancelled_at_any_point_frees_the_lock(database, database_url, steps):
    async def write():
        async with database.write(1) as connection:
            await add(connection, 1)
            await asyncio.Event().wait()

    async with database.write(1):
        pass
    task = asyncio.create_task(write())
    for _ in range(steps):
        await asyncio.sleep(0)
    task.cancel()
    await asyncio.wait([task])
    other = Database(database_url)
    for guild_id, each in [(2, other), (3, database)]:
        async with each.write(1) as connection:
            await add(connection, guild_id)
    await other.close()
    assert await stored(database) == {2: 0, 3: 0}


async def test_a_read_neither_waits_for_a_writer_nor_sees_its_work(database):
    async with database.write(1) as connection:
        await add(connection)
        assert await stored(database) == {}


async def test_a_read_sees_one_moment_throughout(database):
    count = select(func.count()).select_from(departures)
    async with database.read() as reader:
        assert await reader.scalar(count) == 0
        async with database.write(1) as writer:
            await add(writer)
        assert await reader.scalar(count) == 0


async def test_a_read_cannot_write(database):
    with pytest.raises(StorageFailure, match="read-only"):
        async with database.read() as connection:
            await add(connection)


async def test_a_held_lock_fails_everyone_in_line_and_then_recovers(database, rival):
    async with database.write(1) as connection:
        await add(connection)
        line = [increment(rival) for _ in range(50)]
        failures = await asyncio.gather(*line, return_exceptions=True)
    assert {failure.trouble for failure in failures} == {"locked"}
    waited_for_the_database = [failure for failure in failures if failure.__cause__]
    assert len(waited_for_the_database) < 5
    await increment(rival)
    assert await stored(database) == {1: 1}


@pytest.mark.parametrize("backend", ["sqlite"])
async def test_a_locked_file_fails_all_channels_without_a_timeout_for_each(database, rival):
    async with database.write(1):
        line = [write_as(rival, channel) for channel in range(2, 52)]
        failures = await asyncio.gather(*line, return_exceptions=True)
    assert {failure.trouble for failure in failures} == {"locked"}
    assert len([failure for failure in failures if failure.__cause__]) < 5


async def test_only_sqlite_makes_one_channel_wait_for_another(database, rival, backend):
    async def write_elsewhere():
        async with rival.write(BIG_ID) as connection:
            await add(connection, BIG_ID)

    async with database.write(1):
        await asyncio.gather(write_elsewhere(), return_exceptions=True)
    assert await stored(database) == ({} if backend == "sqlite" else {BIG_ID: 0})


async def test_foreign_keys_hold_and_a_bug_is_no_storage_failure(database):
    with pytest.raises(IntegrityError) as caught:
        async with database.write(1) as connection:
            row = {"fight_id": 9, "number": 1, "user_id": 1, "body": "private words"}
            await connection.execute(insert(entries), row)
    assert "[parameters" not in str(caught.value)


async def test_upsert_inserts_and_then_updates(database):
    async with database.write(1) as connection:
        await upsert(connection, departures, {"guild_id": BIG_ID, "left_at": 1})
        await upsert(connection, departures, {"guild_id": 2, "left_at": 2})
        await upsert(connection, departures, {"guild_id": BIG_ID, "left_at": 3})
    assert await stored(database) == {BIG_ID: 3, 2: 2}


async def test_upsert_can_match_on_a_unique_key(database):
    key = {"guild_id": 1, "user_id": 2, "shelf": "characters", "folded_name": "mira"}
    async with database.write(1) as connection:
        for body in ("old", "new"):
            await upsert(connection, sheets, {**key, "active": True, "body": body}, key=list(key))
        assert (await connection.scalars(select(sheets.c.body))).all() == ["new"]


@pytest.mark.parametrize("backend", ["sqlite"])
async def test_sqlite_commits_durably_in_wal_mode(database):
    async with database.write(1) as connection:
        assert await connection.scalar(text("PRAGMA journal_mode")) == "wal"
        assert await connection.scalar(text("PRAGMA synchronous")) == 2


@pytest.mark.parametrize("backend", ["sqlite"])
async def test_a_full_database_says_so_and_keeps_nothing(database):
    with pytest.raises(StorageFailure, match="full"):
        async with database.write(1) as connection:
            await add(connection)
            await fill_the_disk(connection)
    assert await stored(database) == {}


async def write_as(database, number, *, fail=None):
    async with database.write(number) as connection:
        await add(connection, number)
        if fail:
            await fail(connection)


async def refuse(_):
    raise Refusal("No.")


@pytest.mark.parametrize("backend", ["sqlite"])
async def test_a_writer_returns_only_after_its_commit(database):
    async def write(number):
        await write_as(database, number, fail=refuse if number == 5 else None)
        with closing(sqlite3.connect(database.address.file)) as outsider:
            assert (number,) in outsider.execute("SELECT guild_id FROM departures")

    outcomes = await asyncio.gather(*map(write, range(1, 21)), return_exceptions=True)
    assert [type(it) for it in outcomes if it] == [Refusal]
    assert set(await stored(database)) == set(range(1, 21)) - {5}


async def fill_the_disk(connection):
    await connection.execute(text("PRAGMA max_page_count=1"))
    await upsert(connection, channels, {"channel_id": 1, "guild_id": 1, "house_rules": "x" * 10**6})


async def spoil_the_commit(connection):
    await connection.execute(text("PRAGMA defer_foreign_keys=ON"))
    await connection.execute(insert(entries).values(fight_id=9, number=1, user_id=1, body=""))


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize("trouble", [fill_the_disk, spoil_the_commit])
async def test_a_failed_commit_costs_the_other_writers_nothing(database, trouble):
    line = [write_as(database, n, fail=trouble if n == 3 else None) for n in range(1, 6)]
    outcomes = await asyncio.gather(*line, return_exceptions=True)
    assert [number for number, error in enumerate(outcomes, 1) if error] == [3]
    assert set(await stored(database)) == {1, 2, 4, 5}
    await write_as(database, 9)


@pytest.mark.parametrize("backend", ["sqlite"])
async def test_one_channels_long_line_does_not_go_ahead_of_another_channel(database):
    order = []

    async def write(channel):
        async with database.write(channel):
            order.append(channel)

    await asyncio.gather(*map(write, [1] * 30 + [2]))
    assert order.index(2) == 1


@pytest.mark.parametrize("backend", ["postgresql"])
async def test_connections_that_the_server_dropped_are_replaced_unnoticed(database, rival):
    async with database.write(1) as connection:
        await add(connection)
    await stored(database)
    async with rival.write(2) as connection:
        await connection.execute(
            text(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        )
    await increment(database)
    assert await stored(database) == {1: 1}


@pytest.mark.parametrize("backend", ["postgresql"])
async def test_a_connection_lost_midway_is_reported_and_keeps_nothing(database, rival):
    with pytest.raises(StorageFailure, match="cannot reach"):
        async with database.write(1) as connection:
            await add(connection)
            pid = await connection.scalar(text("SELECT pg_backend_pid()"))
            async with rival.write(2) as other:
                await other.execute(select(func.pg_terminate_backend(pid, 5000)))
    assert await stored(database) == {}


@pytest.mark.parametrize("backend", ["postgresql"])
async def test_a_hosting_providers_url_works(database_url):
    database = Database(database_url.replace("postgresql:", "postgres:") + "?sslmode=prefer")
    assert await stored(database) == {}
    await database.close()


async def test_a_missing_folder_is_unreachable(tmp_path):
    with pytest.raises(StorageFailure, match="cannot reach") as caught:
        await stored(Database(f"sqlite:///{tmp_path}/missing/bot.db"))
    assert isinstance(caught.value.__cause__.orig, sqlite3.OperationalError)


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "mysql://me:hunter2@127.0.0.1/bot",
        "sqlite://",
        "sqlite://bot.db",
        "sqlite:///:memory:",
        "postgresql://me:hunter2@127.0.0.1:port/bot",
        "postgresql://me:a@hunter2@127.0.0.1/bot",
    ],
)
def test_a_bad_url_is_refused_without_quoting_it(url):
    with pytest.raises(Refusal, match="DATABASE_URL") as caught:
        Database(url)
    assert "hunter2" not in str(caught.value)
