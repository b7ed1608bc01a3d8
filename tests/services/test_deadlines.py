"""Play by post, on the practice table's clock."""

import asyncio
from types import SimpleNamespace

import discord

from bot import clock
from bot.dice import SeededDice
from bot.refusal import Refusal
from bot.services.session import deadlines
from bot.storage.database import Database

POST = """
    gm: /fight start system:hp pace:post
    ann: /join name:Ada hp:30
    gm: /fight add name:Orc hp:30
    dice 6 1
    gm: /next
"""


async def test_a_turn_is_recalled_once_and_then_passed_across_restarts(table):
    await table.play(f"{POST}\nwait 23h\nnever waiting for\nrestart\nwait 2h\nsays waiting for Ada")
    assert table.last.messages[0].pings == ["ann"]
    await table.play("""
        restart
        wait 24h
        never waiting for
        wait 24h
        says Ada had yet to act
        expect fight: turn=foes
        refused ann: /undo
        gm: /undo
        expect fight: turn=party
        wait 23h
        expect fight: turn=party
    """)


async def test_a_question_gets_its_sensible_answer(table):
    await table.play(f"""{POST}
        gm: /fight add name:Page hp:9 master:Ada
        gm: /hit target:Ada damage:4
        wait 25h
        says who takes it
        wait 2d
        expect no question
        expect Page: hp=5
    """)


async def test_three_timeouts_pause_the_fight_until_someone_gives_a_command(table):
    await table.play(f"""{POST}
        wait 73h
        dice 6 1
        wait 73h
        never paused
        wait 73h
        says paused
        wait 300h
        expect fight: round=2, turn=foes
        ann: /condition target:Ada name:bored
        wait 71h
        expect fight: round=2, turn=foes
        dice 6 1
        wait 2h
        expect fight: round=3, turn=party
    """)


async def test_an_ended_or_live_fight_has_no_deadline(table):
    await table.play(f"""{POST}
        gm: /fight end
        gm: /fight start system:hp pace:live
        ann: /join
        gm: /fight add name:Orc
        gm: /next
        refused gm: /fight rules timeout:soon
    """)
    assert await deadlines.due(table.bot.database, clock.now() + 10**7) == []


async def test_two_processes_fire_a_deadline_once(table, database_url):
    await table.play(POST)
    databases = [Database(database_url), Database(database_url)]
    for hours, what in ((25, "reminder"), (48, "timeout")):
        clock.shift(hours * 3600)
        claims = [(it, *await deadlines.due(it, clock.now())) for it in databases]
        fired = await asyncio.gather(
            *(deadlines.fire(it, SeededDice(1), caller) for it, caller in claims)
        )
        assert [it.what for it in fired if it] == [what]
    for database in databases:
        await database.close()


async def test_no_turn_is_skipped_where_the_bot_cannot_post(table, monkeypatch):
    async def refuse(*_, **__):
        raise discord.HTTPException(SimpleNamespace(status=status, reason=""), "")

    await table.play(POST)
    for status in (503, 403):  # noqa: B007
        with monkeypatch.context() as patch:
            patch.setattr(discord.PartialMessageable, "send", refuse)
            await table.play("wait 3d\nexpect fight: turn=party")
    await table.play("""
        wait 1h
        expect fight: turn=party
        gm: /hit target:Ada damage:1
        wait 1h
        says the fight moves on
        expect fight: turn=foes
    """)


async def test_a_timeout_that_is_refused_tells_the_channel_why(table, monkeypatch):
    def refuse(*_):
        raise Refusal("That takes too many dice.")

    await table.play(POST)
    monkeypatch.setattr("bot.rules.engine.act", refuse)
    await table.play("""
        wait 3d
        says cannot move on by itself. That takes too many dice.
        never so the fight moves on
        expect fight: turn=party
        wait 3d
        never cannot move on
    """)
