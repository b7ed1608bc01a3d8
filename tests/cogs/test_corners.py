"""The tracker, replies and pickers with hidden foes, hirelings, the dead and secrets."""

import re

from bot.ui.kit.refusals import APOLOGY
from tests.cogs.test_tracker import shown

HIRED = """
    gm: /party create name:Lanterns system:hp
    ann: /character create name:Ada hp:12
    ann: /party join
    gm: /party hire name:Porter count:3 stats:AC 7, hp 9, Dam 1d4, ML 7
"""


async def test_no_victory_is_shown_with_no_foes_or_with_hidden_ones_left(table):
    await table.play("gm: /fight start system:hp\nann: /join name:Ada\ngm: /next")
    assert "Round 1" in (before := await shown(table))
    await table.play("gm: /fight add name:Lurker hidden:true")
    assert await shown(table) == before
    await table.play("gm: /fight add name:Rat hp:1\ngm: /hit target:Rat damage:1")
    assert "Left standing: party" in await shown(table)


async def test_a_hireling_is_no_secret_until_turned_against_the_party(table):
    await table.play(f"""{HIRED}
        gm: /fight start party:true secrets:on
        gm: /hit target:Porter 1 damage:2
        says 7 of 9 hp
    """)
    assert "7/9 hp" in await shown(table)
    await table.play("""
        gm: /fight edit fighter:Porter 1 side:foes
        gm: /hit target:Porter 1 damage:1
        never of 9 hp
    """)
    assert "6/9 hp" not in await shown(table)


async def test_morale_counts_only_this_fights_losses(table):
    await table.play(f"""{HIRED}
        gm: /hit target:Porter 1 damage:9
        gm: /fight start party:true
        gm: /fight add name:Rat
        never Morale
        dice 1 1
        gm: /hit target:Porter 2 damage:9
        says at the first loss
    """)


async def test_every_mention_pings(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Ada
        gm: /fight add name:Dog master:Ada
        gm: /fight gm member:bob
        gm: /fight edit fighter:Ada owner:cat
        gm: /hit target:Ada damage:1
        gm: /fight add name:Rat
        says waiting for the player to answer for Ada
    """)
    messages = table.server.messages(table.channel)
    assert sum("<@" in message.content for message in messages) == 3
    for message in messages:
        assert "<@" not in str(message.embeds)
        named = set(map(int, re.findall(r"<@(\d+)>", message.content)))
        assert named <= set(message.mention_user_ids), message.content


async def test_the_dead_and_the_petrified_look_so(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Ada
        bob: /join name:Bru
        gm: /fight add name:Orc
        gm: /condition target:Ada name:petrified
        gm: /hit target:Bru damage:99
        gm: /fight edit fighter:Bru stats:dead yes
    """)
    tracker = await shown(table)
    assert "🗿 Ada" in tracker and "🪦 Bru dead" in tracker and "/heal" not in tracker


async def test_use_offers_the_right_number_of_targets_and_keeps_immunity_secret(table):
    async def offered(member):
        picker = await table.play(f"gm: /fight show\n{member}: click Use\n{member}: click Nap")
        return picker.messages[-1].buttons[0]

    await table.play("""
        gm: /fight start system:hp secrets:on
        ann: /join name:Ada
        gm: /fight add name:Bones count:2 stats:immune undead
        gm: /fight add name:Orc count:3
        gm: /ability save name:Nap condition:asleep targets:2
        gm: /ability give target:Ada name:Nap
        gm: /next rolls:6 1
        refused ann: /odds best
        refused ann: /odds attack target:Bones 1
    """)
    assert await offered("ann") == "Bones 1–2"
    await table.play("gm: /fight rules secrets:off")
    assert await offered("ann") == "Orc 1–2"
    await table.play("ann: click Orc 1–2\nexpect Orc 2: conditions=asleep")


async def test_odd_numbers_do_not_crash(table):
    await table.play(f"""
        gm: /fight start system:hp
        ann: /join name:Ada
        gm: /fight add name:Orc
        refused gm: /fight add name:Rat count:+-2
        refused gm: /fight add name:Rat count:²
        gm: /next rolls:{"1 " * 2000}
        says more ties
        expect fight: round=1
    """)
    assert APOLOGY not in (await table.send("gm: /fight add name:Rat count:--2")).text
