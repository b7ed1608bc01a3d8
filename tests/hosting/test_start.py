"""Starting up, and the commands that a host runs."""

import asyncio
import shutil
import socket
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest
from sqlalchemy import make_url

from bot.hosting.settings import BadSetting, parse_settings
from bot.storage.queries import starts
from tests.stand_in.server import APP, GUILD, ROOT, TOKEN


@pytest.fixture
def backend():
    return "sqlite"


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "wrong.secret"}, "rejected DISCORD_TOKEN"),
        ({"DATABASE_URL": "sqlite:///no/such/folder.db"}, "DATABASE_URL"),
        ({"DATABASE_URL": "nonsense"}, "DATABASE_URL"),
    ],
)
async def test_a_bad_setting_is_named_without_a_traceback(discord, settings, named):
    assert await (await discord.spawn("run", **settings)).wait() == 2
    assert named in discord.log
    assert len(discord.log.splitlines()) == 1
    assert "secret" not in discord.log


async def test_a_start_logs_the_invite_syncs_to_one_server_and_turns_healthy(discord):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    await discord.start(DISCORD_GUILD_ID=str(GUILD), HEALTH_PORT=str(port), LOG_LEVEL="DEBUG")
    async with aiohttp.ClientSession() as http:
        assert (await http.get(f"http://127.0.0.1:{port}/")).status == 503
        await discord.until(lambda: "Connected as" in discord.log)
        assert (await http.get(f"http://127.0.0.1:{port}/")).status == 200
    assert f"client_id={APP}" in discord.log
    assert "permissions=274878024704" in discord.log
    assert TOKEN not in discord.log
    assert discord.count(f"PUT /applications/{APP}/guilds/{GUILD}/commands") == 1
    assert discord.intents == 1


async def test_a_crash_loop_waits_before_it_logs_in_again(discord, database):
    for _ in range(30):
        await starts.count_one(database, 0, int(time.time()), seconds=3600)
    process = await discord.spawn("run")
    await discord.until(lambda: "waiting 150 seconds" in discord.log)
    process.terminate()
    assert await process.wait() == 0
    assert not discord.connections


async def test_doctor_passes_what_works_and_names_what_does_not(discord):
    assert await (await discord.spawn("doctor")).wait() == 0
    assert "is up to date" in discord.log
    (discord.folder / "junk.db").write_text("This is no database. " * 20)
    sick = await discord.spawn("doctor", DISCORD_TOKEN="wrong", DATABASE_URL="sqlite:///junk.db")
    assert await sick.wait() == 1
    assert "FAIL  database" in discord.log
    assert "FAIL  token" in discord.log


async def test_a_backup_of_a_busy_bot_restores_and_plays_on(discord):
    process = await discord.start()
    await discord.do("fight start", system="hp")
    await discord.do("fight add", name="Post", hp=9999)
    backup = await discord.spawn("backup", "copy.db")
    while backup.returncode is None:
        await discord.do("hit", target="Post", damage="1")
    assert backup.returncode == 0
    process.kill()
    with closing(sqlite3.connect(discord.folder / "copy.db")) as copy:
        (hits,) = copy.execute("SELECT count(*) - 2 FROM entries").fetchone()
    assert hits > 0
    await discord.start(DATABASE_URL="sqlite:///copy.db")
    assert f"**{9999 - hits - 1}**" in (await discord.do("hit", target="Post", damage="1")).text


async def test_an_up_to_date_database_is_opened_without_loading_alembic(discord):
    await discord.start(module="tests.stand_in.no_alembic")
    assert not (await discord.do("fight start", system="hp")).refused


async def test_an_old_database_is_backed_up_and_migrated(discord):
    shutil.copy(ROOT / "tests/storage/fixtures/format-1.db", discord.folder)
    await discord.start(DATABASE_URL="sqlite:///format-1.db")
    assert "Backed up" in discord.log
    assert "Migrated the database from 0001" in discord.log


async def test_a_database_from_a_newer_version_is_refused_untouched(discord):
    file = Path(make_url(discord.database_url).database)
    with closing(sqlite3.connect(file)) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    before = await asyncio.to_thread(file.read_bytes)
    assert await (await discord.spawn("run")).wait() == 2
    assert "newer version" in discord.log
    assert await asyncio.to_thread(file.read_bytes) == before


@pytest.mark.parametrize(
    "variables",
    [
        {"SHARD_COUNT": "0"},
        {"SHARD_IDS": "0"},
        {"SHARD_IDS": "1-4", "SHARD_COUNT": "4"},
        {"DISCORD_GUILD_ID": "my server"},
        {"KEEP_ENDED_FIGHTS_DAYS": "-1"},
        {"LOG_LEVEL": "loud"},
    ],
)
def test_a_setting_that_makes_no_sense_is_named(variables):
    with pytest.raises(BadSetting, match=next(iter(variables))):
        parse_settings(variables)


def test_shards_are_listed_as_numbers_and_ranges():
    assert parse_settings({"SHARD_COUNT": "8", "SHARD_IDS": "0, 2-4"}).shards == (0, 2, 3, 4)
