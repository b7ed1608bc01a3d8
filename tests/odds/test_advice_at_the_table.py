"""Advice at the table. The jobs run in this process, since test_worker.py covers the worker."""

import re
from functools import partial
from unittest.mock import Mock

import pytest

from bot.odds import balance, best
from bot.odds.candidates import candidates
from bot.rules import engine
from bot.services.fight import export
from bot.ui.advice.recommendations import command
from bot.ui.kit.text import plain

DUEL = """
    gm: /fight start system:stagger
    ann: /join name:Mira
    bob: /join name:Ox
    gm: /fight add name:Orc count:2
    dice 6 1
    gm: /next
"""


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    async def run(self, job):
        return job()

    monkeypatch.setattr("bot.services.worker._Worker.run", run)
    monkeypatch.setattr("bot.ui.advice.charts.balance_chart", lambda *_: b"chart")
    monkeypatch.setattr("bot.ui.advice.charts.bar_chart", lambda *_: b"chart")
    monkeypatch.setattr(best, "rank", partial(best.rank, fights=10))
    monkeypatch.setattr(balance, "balance", partial(balance.balance, fights=60))


async def test_the_button_makes_the_best_move_once_and_after_a_restart(table):
    result = await table.play(f"{DUEL}\nann: /odds best\nsays Moves for Mira\nsays (1 of 2 alike)")
    assert all(post.private for post in result.messages)
    await table.play("""
        restart
        ann: click Make the move
        says Mira
        expect Mira: acted=true
        gm: /undo
        expect Mira: acted=false
    """)


async def test_a_button_is_refused_once_the_fight_or_the_right_to_press_it_has_moved_on(table):
    await table.play(f"""{DUEL}
        ann: /odds best
        bob: /hold
        refused ann: click Make the move
        says moved on
        ann: /odds best by:Orc 1
        never Make the move
        gm: /odds balance name:Orc chance:1
        gm: /hit target:Ox damage:1
        refused gm: click Add them
        says moved on
        gm: /fight gm member:cy
        cy: /bestiary save name:Imp
        cy: /odds balance name:Imp
        gm: /fight gm member:cy remove:true
        refused cy: click Add them
        says Only a GM
    """)


async def test_what_is_done_to_the_hidden_does_not_show(table):
    await table.play(f"""{DUEL}
        ann: /odds best
        gm: /fight add name:Dragon hidden:true
        ann: click Make the move
        refused ann: /odds attack by:Mira target:Dragon
        says no fighter called
        refused ann: /odds attack by:Drag target:Mira
        never Dragon
        refused ann: /odds best by:Drag
        never Dragon
        refused ann: /odds balance name:Drag
        never Dragon
        bob: /odds best
        expect unsaid hidden
        never Dragon
        gm: /odds fight
        expect unsaid hidden
        never Dragon
        gm: /odds balance name:Orc
        says Hidden fighters are left out
        refused gm: /odds best by:Dragon
        gm: /fight rules secrets:on
        refused bob: /odds best
        refused bob: /odds balance name:Orc
        gm: /odds best by:Ox
    """)


async def test_answers_are_ranked_and_can_be_given(table):
    await table.play("""
        gm: /fight start system:armor
        ann: /join name:Mira
        gm: /fight add name:Orc wounds:9
        dice 6 6
        ann: /attack target:Orc
        ann: /odds best
        says /answer choice:wound
        says /answer choice:advantage
        ann: click Give the answer
        expect no question
    """)


async def test_from_a_stat_line_to_a_fair_fight_in_two_commands_and_a_tap(table):
    result = await table.play("""
        gm: /party create name:The Lanterns system:hp
        ann: /character create name:Mira hp:20
        ann: /party join
        gm: /bestiary save name:Gnoll stats:AC 7 [12], HD 1 (4hp), Att 1 x club (1d4), ML 8
        refused gm: /odds balance name:Gnol1
        says Did you mean Gnoll?
        ann: /bestiary save name:Rat hp:1
        ann: /odds balance name:Rat
        never Add them
        gm: /odds balance name:Gnoll
    """)
    count = int(re.match(r"(\d+) × Gnoll", plain(result.text))[1])
    await table.play("restart\ngm: click Add them")
    names = [it["name"] for it in (await table.fight())["fighters"]]
    assert names == ["Mira", *(f"Gnoll {number + 1}" for number in range(count))]
    await table.play("""
        gm: /fight add name:Gnoll count:20
        gm: /odds balance name:Gnoll
        gm: click Take them away
    """)
    assert len((await table.fight())["fighters"]) < 10


async def test_under_secrets_the_table_is_not_told_the_numbers_of_those_added(table):
    await table.play(f"""{DUEL}
        gm: /fight rules secrets:on
        gm: /bestiary save name:Imp ac:17
        gm: /odds balance name:Imp
        gm: click Add them
        says Imp
        never 17
    """)


async def test_an_entry_that_was_edited_since_is_not_added(table):
    await table.play(f"""{DUEL}
        gm: /bestiary save name:Imp
        gm: /odds balance name:Imp
        gm: /bestiary save name:Imp ac:20
        refused gm: click Add them
    """)


async def test_every_command_that_is_printed_can_be_typed(table, monkeypatch):
    await table.play("""
        gm: /fight start system:stagger
        gm: /fight rules helpless:on parting:off
        ann: /join name:Mira *the* Bold weapon:bow
        gm: /fight edit fighter:Mira weapon:short sword
        bob: /join name:Mira
        gm: /fight add name:Orc
        gm: /fight add name:Orc count:2
        gm: /fight add name:Grak, Son of Ur area:old mill
        gm: /ability save name:Twist do:disarm
        gm: /ability save name:War Cry who:foes condition:shaken
        gm: /ability give target:Orc name:Twist
        gm: /ability give target:Mira *the* Bold name:Twist
        gm: /ability give target:Mira *the* Bold name:War Cry
        gm: /use ability:Twist by:Orc target:Mira *the* Bold
        gm: /hit target:Mira *the* Bold, Mira, Orc 2 damage:1
        gm: /hit target:Mira, Orc 2 damage:99
        dice 6 1
        gm: /next
    """)
    fight = await state_of(table)
    moves, _ = candidates(fight, fight.named("Mira *the* Bold"))
    kinds = {type(it.move).__name__ for it in moves}
    assert kinds == {"Attack", "Breath", "Use", "Aid", "Execute", "Equip", "Move"}
    act = Mock(wraps=engine.act)
    monkeypatch.setattr(engine, "act", act)
    for candidate in moves:
        await table.play(f"ann: {command(candidate.move)}\ngm: /undo")
    assert [call.args[1] for call in act.call_args_list] == [it.move for it in moves]


async def state_of(table):
    await table.play("gm: /fight export")
    return export.read(table.attached)[0]


async def test_a_stock_monster_is_weighed_and_added(table):
    await table.play(f"""{DUEL}
        refused gm: /odds balance name:Ogre
        says Ogre (stock)
        gm: /fight remove fighter:Orc
        gm: /odds balance name:Ogre (stock) chance:99
        gm: click Add them
        expect Ogre: side=foes
    """)


async def test_the_odds_of_an_attack_take_roll_and_damage(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Mira attack:0 damage:1d4
        gm: /fight add name:Orc ac:11 hp:30
        ann: /odds attack target:Orc roll:advantage damage:x2
        says 75% a hit
        says Orc 3.75
    """)


async def test_advice_aims_an_ability_at_several_foes(table):
    await table.play(f"""{DUEL}
        gm: /ability save name:Doom do:take-out targets:all
        gm: /ability give target:Mira name:Doom
        ann: /odds best
        says /use ability:Doom target:Orc 1–2 by:Mira
        ann: /use ability:Doom target:Orc 1–2 by:Mira
        expect Orc 2: status=out
    """)


async def test_the_odds_of_an_attack_count_riders_and_immunities(table):
    await table.play("""
        gm: /fight start system:hp
        gm: /fight rules riders:roll
        ann: /join name:Mira ac:11 hp:30 stats:immune fire
        gm: /fight add name:Snake stats:HD 1, Att 1 x bite (1d4 + poison) attack:0
        gm: /fight edit fighter:Mira save:11
        gm: /odds attack by:Snake target:Mira
        says 50% Mira is hit with poison
        says 25% Mira is taken out
        gm: /fight add name:Imp damage:1d4 fire attack:0
        gm: /odds attack by:Imp target:Mira
        says 50% Mira's immunity (fire)
        never Hit points lost
    """)
