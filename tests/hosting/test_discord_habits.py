"""`swordbreaker run` as a real process, against what Discord's documentation says it does."""

import json
import sqlite3
import sys
import time
from contextlib import closing

import pytest
from sqlalchemy import make_url

from bot.services.fight import export
from bot.storage.queries import starts
from tests.hosting.test_faults import FULL, begin, hit, hits_taken, shown
from tests.stand_in.server import CHANNEL, GUILD, MEMBER, PERMISSIONS

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals"),
    pytest.mark.parametrize("backend", ["sqlite"]),
]

SEND_MESSAGES, USE_COMMANDS = 1 << 11, 1 << 31


def posted(discord, text):
    return [each for each in discord.messages.values() if text in each["content"]]


async def test_an_expired_command_changes_nothing_whatever_the_hosts_clock_says(discord, database):
    await begin(discord)
    for taken, discord.clock_error in enumerate((0, -3600, 45), 1):
        fresh = await (await discord.deliver(hit(discord))).reply()
        assert "takes 1" in fresh.text
        assert fresh.deferred == bool(discord.clock_error)
        late = discord.command("hit", target="Post", damage="5", where={"age": 45})
        await discord.deliver(late)
        await discord.until(lambda late=late: late.refused_as_expired)
        await shown(discord, f"{FULL - taken}/")
        assert await hits_taken(database) == taken
    # A form cannot follow an acknowledgement, so a click that only opens one gets none.
    join = await discord.deliver(discord.click(discord.tracker(), "Join"))
    await discord.until(lambda: join.acknowledged_after)
    assert join.response_type == 9


async def test_a_command_that_expires_while_it_waits_changes_nothing(discord, database):
    await begin(discord)
    slow = hit(discord)
    slow.expired = True
    with closing(sqlite3.connect(make_url(discord.database_url).database)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        await discord.deliver(slow)
        await discord.until(lambda: slow.refused_as_expired)
        await discord.do("roll", dice="d6")
    await (await discord.deliver(hit(discord))).reply()
    assert await hits_taken(database) == 1


async def test_clicks_need_permissions_and_their_answers_stand_alone(discord, database):
    await begin(discord)
    await discord.do("join")
    for label, lacks, name in (
        ("Join", SEND_MESSAGES, "Send Messages"),
        ("Next", USE_COMMANDS, "Use Application Commands"),
    ):
        click = discord.click(discord.tracker(), label, {"permissions": MEMBER & ~lacks, "user": 7})
        assert f"permission {name}" in (await (await discord.deliver(click)).reply()).text
    assert (await export.for_gm(database, CHANNEL))["round"] == 0

    click = await discord.deliver(discord.click(discord.tracker(), "Next"))
    await discord.until(lambda: posted(discord, "Round 1"))
    (answer,) = posted(discord, "Round 1")
    assert "By someone" in answer["content"]
    assert "message_reference" not in answer
    assert not click.said

    await discord.until(lambda: int(discord.tracker()["id"]) > int(answer["id"]))
    muted = {"granted": PERMISSIONS & ~SEND_MESSAGES}
    click = await discord.deliver(discord.click(discord.tracker(), "Undo", muted))
    assert not (await click.reply()).said[0].get("flags")


async def test_a_click_is_answered_when_the_post_is_refused(discord):
    await begin(discord)
    await discord.do("join")
    await shown(discord, "someone")
    discord.fail("POST /channels", 403, 50001)
    click = await discord.deliver(discord.click(discord.tracker(), "Next"))
    assert "Round 1" in (await click.reply()).text


async def test_a_private_thread_gets_its_tracker_once_the_bot_is_let_in(discord):
    await discord.start()
    await discord.join_server()
    threads = CHANNEL + 1, CHANNEL + 2
    discord.closed_channels |= {*threads}
    for thread in threads:
        where = {"channel": thread, "channel_type": 12}
        first = await discord.do("fight start", system="hp", where=where)
        await discord.until(lambda first=first: "Mention me here" in first.text)
        assert "invite" not in first.text
    await discord.add_to_thread(threads[0])
    await discord.until(lambda: discord.tracker(threads[0]))
    discord.closed_channels.clear()
    await discord.do("fight show", where=where)
    await discord.do("fight add", name="Orc", where=where)
    await discord.until(lambda: "Orc" in json.dumps(discord.tracker(threads[1])))

    discord.closed_channels.add(CHANNEL)
    voice = await discord.do("fight start", system="hp", where={"channel_type": 2})
    await discord.until(lambda: "the permission Connect" in voice.text)
    assert "invite" not in voice.text


async def test_a_server_that_invites_the_bot_again_gets_its_commands_back(discord):
    process = await discord.start(DISCORD_GUILD_ID=str(GUILD))
    await discord.join_server()
    await discord.until(lambda: "Connected as" in discord.log)
    await discord.kick()
    await discord.join_server()
    await discord.until(lambda: discord.syncs > 1 and discord.commands.get(GUILD))
    process.terminate()
    await process.wait()
    discord.commands.clear()
    await discord.start(DISCORD_GUILD_ID=str(GUILD))
    assert discord.commands[GUILD]


async def test_a_refused_login_counts_towards_the_wait(discord, database):
    for _ in range(29):
        await starts.count_one(database, 0, int(time.time()), seconds=3600)
    refused = await discord.spawn("run", DISCORD_TOKEN="wrong.to.ken")
    assert await refused.wait() == 2
    await discord.spawn("run", DISCORD_TOKEN="wrong.to.ken")
    await discord.until(lambda: "waiting 150 seconds" in discord.log)
    assert discord.count("GET /users/@me") == 1
