"""`swordbreaker run` as a real process, against a Discord and a database that misbehave."""

import asyncio
import json
import random
import signal
import sqlite3
import sys
import time
from contextlib import closing

import pytest
from sqlalchemy import make_url

from bot.services.caller import Caller
from bot.services.fight import export
from bot.services.privacy import deletion
from bot.services.session import log
from bot.services.session.sessions import load_session
from bot.storage.database import Database
from bot.storage.queries import retention
from bot.storage.queries.shown_trackers import behind
from tests.stand_in.server import APP, CHANNEL, GM, GUILD, PERMISSIONS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
sqlite_only = pytest.mark.parametrize("backend", ["sqlite"])

FULL = 9999


async def begin(discord, **settings):
    process = await discord.start(**settings)
    await discord.do("fight start", system="hp")
    await discord.do("fight add", name="Post", count=2, hp=FULL)
    await shown(discord, f"{FULL}/")
    return process


def hit(discord):
    """One command that changes two fighters, so that half of it would show."""
    return discord.command("hit", target="Post", damage="1")


async def hits_taken(database):
    first, second = (await export.for_gm(database, CHANNEL))["fighters"]
    assert first["hp"] == second["hp"]
    return FULL - first["hp"]


async def shown(discord, text):
    await discord.until(lambda: text in json.dumps(discord.tracker()))


async def test_a_hundred_commands_at_once_all_count_and_make_few_edits(discord, database):
    await begin(discord)
    discord.calls.clear()
    burst = [await discord.deliver(hit(discord)) for _ in range(100)]
    await asyncio.gather(*(it.reply() for it in burst))
    assert not any(it.refused for it in burst)
    assert max(it.acknowledged_after for it in burst) < 3
    assert await hits_taken(database) == 100
    await shown(discord, f"{FULL - 100}/")
    assert discord.count("(POST|PATCH) /channels") <= 5


async def test_two_clicks_on_one_button_act_once(discord, database):
    await begin(discord)
    clicks = [discord.click(discord.tracker(), "Next") for _ in range(2)]
    for click in clicks:
        await discord.deliver(click)
    await discord.until(lambda: all(click.acknowledged_after for click in clicks))
    assert sorted(click.refused for click in clicks) == [False, True]
    assert (await export.for_gm(database, CHANNEL))["round"] == 1


async def test_an_interaction_delivered_twice_acts_once_even_across_a_restart(discord, database):
    process = await begin(discord)
    twice = hit(discord)
    await discord.deliver(twice)
    await (await discord.deliver(twice)).reply()
    process.terminate()
    await process.wait()
    await discord.start()
    callbacks = discord.count("callback")
    await discord.deliver(twice)
    await discord.until(lambda: discord.count("callback") > callbacks)
    assert await hits_taken(database) == 1
    assert discord.syncs == 1


async def test_kill_9_loses_no_confirmed_command_and_halves_none(discord, database):
    process, chance, before = await begin(discord), random.Random(7), 0
    for _ in range(3):
        burst = [await discord.deliver(hit(discord)) for _ in range(40)]
        await burst[chance.randrange(20)].reply()
        await asyncio.sleep(chance.random() / 100)
        process.kill()
        await process.wait()
        process = await discord.start()
        taken = await hits_taken(database)
        assert 0 < sum(bool(it.said) for it in burst) <= taken - before <= 40
        async with database.read() as connection:
            logged = await log.read(await load_session(connection, Caller(GM, GUILD, CHANNEL)))
        assert len(logged.commands) == 2 + taken
        await shown(discord, f"{FULL - taken}/")
        before = taken
    await discord.do("undo")
    assert await hits_taken(database) == before - 1


@pytest.mark.parametrize(
    ("backend", "module", "stop"),
    [
        ("sqlite", "bot", signal.SIGTERM),
        ("postgresql", "bot", signal.SIGTERM),
        ("sqlite", "tests.stand_in.windows", signal.SIGINT),
    ],
)
async def test_a_stop_finishes_the_commands_in_hand(discord, database, module, stop):
    process = await begin(discord, module=module)
    burst = [await discord.deliver(hit(discord)) for _ in range(60)]
    await burst[10].reply()
    process.send_signal(stop)
    assert await process.wait() == 0
    assert all(it.said and not it.refused for it in burst)
    assert await hits_taken(database) == 60
    assert f"{FULL - 60}/" in json.dumps(discord.tracker())
    assert "Traceback" not in discord.log
    assert not await behind(database)


@sqlite_only
async def test_errors_from_discord_leave_the_state_right_and_the_table_told(discord, database):
    await begin(discord)
    for taken, status in enumerate((429, 500), 1):
        discord.fail("callback", status)
        discord.fail("PATCH /channels", status)
        assert "takes 1" in (await (await discord.deliver(hit(discord))).reply()).text
        await shown(discord, f"{FULL - taken}/")

    discord.fail("callback", 404, 10062)
    await discord.deliver(hit(discord))
    await discord.until(lambda: any("takes 1" in m["content"] for m in discord.messages.values()))
    await shown(discord, f"{FULL - 3}/")
    assert await hits_taken(database) == 3


@sqlite_only
async def test_a_lost_or_worn_out_tracker_is_posted_afresh(discord):
    await begin(discord)
    discord.messages.clear()
    await discord.deliver(hit(discord))
    await shown(discord, f"{FULL - 1}/")
    old = discord.tracker()["id"]
    discord.calls.clear()
    discord.fail("PATCH /channels", 429, 30046, times=5, retry_after=3000)
    await discord.deliver(hit(discord))
    await shown(discord, f"{FULL - 2}/")
    assert discord.count("PATCH") == 1
    await discord.until(lambda: old not in discord.messages)


@sqlite_only
async def test_a_dropped_gateway_is_resumed_and_a_stop_ends_a_reconnect(discord, database):
    process = await begin(discord)
    await discord.sockets[0].close(code=4000)
    await discord.until(lambda: discord.connections == 2)
    await (await discord.deliver(hit(discord))).reply()
    assert await hits_taken(database) == 1
    discord.gateway_is_silent = True
    await discord.sockets[0].close(code=4000)
    await discord.until(lambda: discord.knocks == 3)
    process.terminate()
    assert await asyncio.wait_for(process.wait(), 20) == 0
    assert "Traceback" not in discord.log


@sqlite_only
async def test_a_server_with_only_the_commands_is_given_the_invite_and_keeps_its_data(
    discord, database
):
    await discord.start()
    for guild in (GUILD, GUILD + 1):
        await deletion.note_departure(database, guild, int(time.time()) - 29 * 86_400)
    await discord.do("roll", dice="d6", where={"guild": GUILD + 1, "user_install": True})
    discord.fail("POST /channels", 403, 50001)
    first = await discord.do("fight start", system="hp")
    await discord.until(lambda: "not a member" in first.text)
    assert f"client_id={APP}&scope=bot" in first.text
    await deletion.sweep_servers(database, int(time.time()) + 2 * 86_400, (), lambda _: True)
    assert await export.for_gm(database, CHANNEL)
    async with database.read() as connection:
        assert list(await retention.departed(connection)) == [GUILD]


@sqlite_only
async def test_a_missing_permission_is_named_once_and_not_retried(discord):
    await discord.start()
    where = {"granted": PERMISSIONS & ~(1 << 11)}
    discord.fail("POST /channels", 403, 50013)
    first = await discord.do("fight start", system="hp", where=where)
    await discord.until(lambda: "Send Messages" in first.text)
    later = [await discord.do("fight add", name=name, where=where) for name in "AB"]
    await asyncio.sleep(0.6)
    assert discord.count("/channels") == 1
    assert [len(it.said) for it in later] == [1, 1]
    await discord.do("fight add", name="Granted")
    await shown(discord, "Granted")


@sqlite_only
async def test_a_locked_database_defers_then_refuses_and_changes_nothing(discord, database):
    await begin(discord)
    with closing(sqlite3.connect(make_url(discord.database_url).database)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        blocked = await (await discord.deliver(hit(discord))).reply()
    assert blocked.deferred
    assert blocked.acknowledged_after < 3
    assert "locked" in blocked.text
    assert blocked.said[0]["flags"] & 64
    await (await discord.deliver(hit(discord))).reply()
    assert await hits_taken(database) == 1


@sqlite_only
async def test_a_deferred_reply_that_must_ping_is_a_new_message(discord):
    await begin(discord)
    await discord.do("join", side="foes")
    with closing(sqlite3.connect(make_url(discord.database_url).database)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        slow = await discord.deliver(discord.command("next"))
        await discord.until(lambda: slow.deferred)
    (said,) = (await slow.reply()).said
    assert said["allowed_mentions"]["users"] == [GM]
    assert discord.count("POST /webhooks") == 1


@sqlite_only
async def test_a_token_revoked_while_running_ends_the_process_with_advice(discord):
    process = await begin(discord)
    await discord.sockets[0].close(code=4004)
    assert await asyncio.wait_for(process.wait(), 20) == 2
    assert "no longer accepts DISCORD_TOKEN" in discord.log


@sqlite_only
async def test_a_full_database_refuses_and_changes_nothing(discord, database):
    await begin(discord, module="tests.stand_in.small_disk")
    for taken in range(2000):
        reply = await (await discord.deliver(hit(discord))).reply()
        if reply.refused:
            assert "full" in reply.text
            assert await hits_taken(database) == taken
            return
    pytest.fail("The database never filled")


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
async def test_two_processes_migrate_and_sync_once_and_race_on_one_fight(
    discord, empty_database_url
):
    discord.database_url = empty_database_url
    for shard in "01":
        await discord.spawn("run", SHARD_COUNT="2", SHARD_IDS=shard)
    await discord.until(lambda: discord.connections == 2)
    assert (discord.syncs, discord.log.count("Migrated")) == (1, 1)
    await discord.do("fight start", system="hp")
    await discord.do("fight add", name="Post", count=2, hp=FULL)
    race = [await discord.deliver(hit(discord), shard=n % 2) for n in range(60)]
    assert not any([(await it.reply()).refused for it in race])
    database = Database(empty_database_url)
    assert await hits_taken(database) == 60
    await database.close()
