from fractions import Fraction

import pytest

from bot.importers.stat_lines.command_options import read_character
from bot.odds.attack import Outcome, odds
from bot.refusal import Refusal
from bot.rules.actions import Attack, Enlist
from bot.rules.attacks.changes import read_change
from bot.rules.events import Attacked
from bot.rules.sheets.options import new_character
from tests.arena import Arena


def duel(system="hp", orc="", **ann):
    character = new_character("Ann", read_character(ann).options, pc=True)
    return (
        Arena(system).do(Enlist(character, owner=1)).npc("Orc", hp=40, wounds=9, stats=orc or None)
    )


def modifier(arena):
    return arena.told(Attacked)[0].modifier


def test_str_and_dex_count_only_with_a_level():
    arena = duel(str=2).attack("Ann", "Orc", 15, 3)
    assert (modifier(arena), arena["Orc"].hp) == (0, 37)
    arena = duel(str=2, dex=1, stats="level 1").attack("Ann", "Orc", 10, 3)
    assert (modifier(arena), arena["Orc"].hp) == (2, 35)
    arena = duel(str=2, dex=1, stats="level 1", weapon="bow").attack("Ann", "Orc", 11, 3)
    assert (modifier(arena), arena["Orc"].hp) == (1, 37)


def test_damage_is_at_least_1_and_str_never_counts_twice():
    assert duel(str=-2, stats="level 1").attack("Ann", "Orc", 20, 1)["Orc"].hp == 39
    assert (
        duel(str=2, stats="level 1", damage="1d6+str").attack("Ann", "Orc", 20, 1)["Orc"].hp == 37
    )
    stated = duel(str=2, stats="Level 1 Fighter, sword +3 (1d8+2)").attack("Ann", "Orc", 15, 1)
    assert (modifier(stated), stated["Orc"].hp) == (3, 37)


def test_advantage_and_disadvantage():
    assert duel().attack("Ann", "Orc", 2, 15, 3, roll="advantage")["Orc"].hp == 37
    assert duel().attack("Ann", "Orc", 20, 2, roll="disadvantage")["Orc"].hp == 40
    assert duel("armor").attack("Ann", "Orc", 1, 5, 5, roll="advantage")["Orc"].wounds == 8
    assert duel("armor").attack("Ann", "Orc", 6, 5, 5, roll="disadvantage")["Orc"].wounds == 8


@pytest.mark.parametrize(
    ("typed", "faces", "lost"),
    [("×2", [], 14), ("half", [], 3), ("+1d6", [4], 11), ("−1", [], 6), ("-20", [], 1)],
)
def test_damage_changes_the_whole_hit(typed, faces, lost):
    arena = duel(str=2, stats="level 1")
    arena.attack("Ann", "Orc", 15, 5, *faces, damage=read_change(typed))
    assert arena["Orc"].hp == 40 - lost


def test_damage_changes_before_any_reduction_and_counts_wounds_in_armor():
    arena = duel(orc="resists melee").attack("Ann", "Orc", 15, 5, damage="x2")
    assert arena["Orc"].hp == 35
    assert duel("armor").attack("Ann", "Orc", 5, 5, damage="x2")["Orc"].wounds == 7
    assert duel("armor").attack("Ann", "Orc", 5, 5, damage="-1")["Orc"].wounds == 9
    assert duel("armor", weapon="whip").attack("Ann", "Orc", 5, 5, damage="+1")["Orc"].wounds == 8
    mixed = duel(orc="system armor").attack("Ann", "Orc", 15, 6, damage="+1d6")
    assert mixed["Orc"].wounds == 7


@pytest.mark.parametrize("typed", ["1d6", "x0", "x99", "lots", "+", "+1/(1d2-1)"])
def test_a_change_that_could_be_misread_is_refused(typed):
    with pytest.raises(Refusal, match="x2, half"):
        read_change(typed)


def test_exact_odds_count_them_all():
    attack = Attack(["Ann"], "Orc", roll="advantage", damage="x2")
    found = odds(duel(str=2, stats="level 1").fight, attack)
    hit = 1 - Fraction(9, 20) ** 2
    assert (found.chances[Outcome("hit")], found.damage["Orc"]) == (hit, hit * 11)


async def test_the_reply_shows_each_part(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Ada attack:1 stats:level 1, str 16
        gm: /fight add name:Orc hp:30
        dice 3 14 5
        ann: /attack target:Orc roll:advantage bonus:-1 damage:x2
        says 14 + 1 attack + 2 STR − 1 bonus = 16 vs AC 12
        says Damage d6 5 + 2 STR = 7. Doubled, that is 14.
        refused ann: /attack target:Orc damage:1d6
    """)
