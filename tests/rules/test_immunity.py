from fractions import Fraction

import pytest

from bot.importers.starter_abilities import starter_abilities
from bot.odds.attack import odds
from bot.rules.actions import Attack, Give
from bot.rules.events import Qualified, Saved
from bot.rules.sheets.immunities import is_immune
from bot.rules.sheets.sheet import Sheet
from bot.rules.tactics.choosing import Tactic
from tests.arena import Arena


def against(stats, system="hp", **ann):
    return Arena(system).pc("Ann", **ann).npc("Imp", hp=30, wounds=5, stats=stats)


@pytest.mark.parametrize(
    ("word", "name", "matches"),
    [
        ("sleep", "asleep", True),
        ("paralyzed", "paralysis", True),
        ("undead", "Charm Person", True),
        ("undead", "Turn Undead", False),
        ("Fire damage", "Fire Breath", True),
        ("arrows", "silver arrow", True),
        ("hold person", "Hold Person", True),
        ("hold person", "Hold Monster", False),
        ("fire", "Fireball", False),
        ("ice", "slice", False),
        ("nonmagical weapons", "weapon", False),
    ],
)
def test_words_match_whole_in_any_of_their_forms(word, name, matches):
    assert is_immune(Sheet(immune=[word]), name) == matches


@pytest.mark.parametrize(
    ("damage", "faces", "left"),
    [
        ("1d6+1 fire", [4], 30),
        ("1d8+2 + 1d6 fire", [5, 6], 23),
        ("1d8 cold + 1d6 fire + 1d4 cold", [3, 6, 3], 27),
        ("1d8[slashing] + 2[fire]", [5], 25),
    ],
)
def test_each_part_is_stopped_or_halved_by_its_own_label(damage, faces, left):
    arena = against("immune fire, resists cold").hit("Imp", *faces, damage=damage)
    assert arena["Imp"].hp == left


def test_a_label_holds_with_a_stat_in_the_dice():
    arena = against("immune fire", str=2).give("Ann", "Zap", damage="1d6+str fire")
    assert arena.use("Ann", "Zap", "Imp", 4)["Imp"].hp == 30


def test_resistance_comes_before_shield_arm_and_a_save():
    arena = Arena("hp").pc("Ann").npc("Imp", hp=30, arts=1, stats="resists melee")
    assert arena.attack("Ann", "Imp", 18, 6)["Imp"].hp == 28
    arena = against("resists fire").hit("Imp", 6, 5, 20, damage="2d6 fire", save="breath")
    assert arena["Imp"].hp == 28


def test_one_roll_serves_all_and_the_immune_roll_no_save():
    arena = against("immune fire").npc("Orc", hp=30)
    fireball = next(each for each in starter_abilities()["spells"] if each.name == "Fireball")
    arena.do(Give(["Ann"], fireball)).use("Ann", "Fireball", "Imp+Orc", *[2] * 6, 1)
    assert (arena["Imp"].hp, arena["Orc"].hp, len(arena.told(Saved))) == (30, 18, 1)


def test_it_stops_a_whole_ability_by_its_name_and_a_condition_by_its_own():
    arena = against("immune web, stun").give("Ann", "Web", damage="3", condition="stuck")
    assert (arena.use("Ann", "Web", "Imp")["Imp"].hp, arena["Imp"].conditions) == (30, {})
    arena.give("Ann", "Palm", damage="3", condition="stunned").use("Ann", "Palm", "Imp")
    assert (arena["Imp"].hp, arena.condition("Imp", "stunned")["Imp"].conditions) == (27, {})


def test_it_counts_against_a_condition_s_damage():
    arena = against("resists poison").condition("Imp", "poisoned", damage="5")
    assert arena.next(1, 6)["Imp"].hp == 28


def test_in_stagger_it_is_rolled_and_nothing_left_does_nothing():
    arena = against("resists melee", "stagger")
    assert not arena.attack("Ann", "Imp", 18, 1)["Imp"].staggered
    assert arena.attack("Ann", "Imp", 18, 2)["Imp"].staggered


def test_in_armor_it_counts_wounds():
    arena = against("resists melee", "armor", weapon="greatsword")
    assert arena.attack("Ann", "Imp", 5, 5)["Imp"].wounds == 4
    flaming = against("immune fire", "armor", damage="1d6 slashing + 1d6 fire")
    assert flaming.attack("Ann", "Imp", 5, 5)["Imp"].wounds == 4
    assert against("immune fire", "armor").hit("Imp", damage="2 fire")["Imp"].wounds == 5


def test_auto_knows_that_resistance_stops_a_single_wound():
    arena = against("resists melee", "armor").npc("Rat")
    assert Tactic("spread").target(arena.fight, arena["Ann"]).name == "Rat"
    arena = against("resists melee", "armor", weapon="greatsword").npc("Rat")
    assert Tactic("spread").target(arena.fight, arena["Ann"]).name == "Imp"


def test_a_qualified_one_is_a_note_that_a_weapon_brings_up():
    arena = against("immune piercing and slashing from nonmagical attacks", damage="1d6 piercing")
    assert arena.attack("Ann", "Imp", 18, 4)["Imp"].hp == 26
    assert len(arena.told(Qualified)) == 1
    assert not arena.hit("Imp", damage="3 fire").told(Qualified)


def test_exact_odds_count_each_part():
    arena = against("immune fire, resists slashing", damage="1d4 slashing + 2d6 fire")
    found = odds(arena.fight, Attack(["Ann"], "Imp"))
    assert found.damage["Imp"] == Fraction(9, 20) * Fraction(0 + 1 + 1 + 2, 4)


async def test_secrets_say_only_that_it_had_less_effect_or_none(table):
    await table.play("""
        gm: /fight start system:hp secrets:on
        gm: /fight add name:Ember hp:30 stats:immune sleep, resists cold
        gm: /hit target:Ember condition:asleep
        says It has no effect on Ember.
        never immune
        dice 20
        gm: /hit target:Ember damage:20 cold save:breath
        says It has less effect on Ember.
        never resists
        never to 5
        gm: /fight rules secrets:off
        gm: /hit target:Ember damage:9 cold
        says Ember resists cold, which is halved, leaving 4.
    """)
