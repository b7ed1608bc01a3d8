"""How long a condition lasts, who may change it, and what it does to guarding."""

import pytest

from bot.importers.own_files import ability_files
from bot.refusal import Refusal
from bot.rules import engine
from bot.rules.actions import Done
from bot.rules.events import ConditionSet, Invoked
from bot.rules.harm.hit_points import temporary_hit_points
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.ability_options import read_ability
from tests.arena import Arena


def pair(system="hp"):
    return Arena(system).pc("Ann", hp=20).npc("Orc", hp=20)


def test_the_longer_or_stronger_one_stands():
    arena = pair().hit("Ann", condition="paralysed", turns=6)
    assert (
        arena.hit("Ann", condition="paralysed", turns=1)["Ann"].conditions["paralysed"].turns == 6
    )
    assert arena.hit("Ann", condition="paralysed")["Ann"].conditions["paralysed"].turns is None
    arena.condition("Orc", "poisoned", damage="1d4", turns=3).hit("Orc", condition="poisoned")
    assert arena["Orc"].conditions["poisoned"].damage == "1d4"


def test_a_longer_one_stands_over_a_stronger_one_and_says_what_it_replaced():
    arena = pair().give("Orc", "Slow", condition="held", attack=-1, turns=6)
    arena.condition("Ann", "held", effect="cannot-act", turns=2).use("Orc", "Slow", "Ann")
    assert arena.told(ConditionSet)[0].replaced.effect == "cannot-act"
    arena.give("Orc", "Grip", condition="held", effect="cannot-act", turns=1)
    assert arena.use("Orc", "Grip", "Ann")["Ann"].conditions["held"].turns == 6


def test_a_player_s_ability_can_only_lengthen_a_gm_s_condition():
    arena = pair().pc("Bo").hit("Ann", condition="paralysed", turns=2)
    arena.give("Bo", "Cheat", condition="paralysed", effect="none", attack=1)
    assert not arena.use("Bo", "Cheat", "Ann")["Ann"].can_act
    arena.give("Bo", "Hold", condition="paralysed", turns=5).use("Bo", "Hold", "Ann")
    assert arena["Ann"].conditions["paralysed"].turns == 5


def test_a_label_is_no_shield_against_the_real_thing():
    arena = pair().condition("Ann", "paralysed").hit("Ann", condition="paralysed", turns=1)
    assert not arena["Ann"].can_act


def test_dice_for_turns_are_rolled_once_after_the_first_failed_save():
    arena = pair().npc("Rat", 2).give("Ann", "Web", condition="stuck", turns="2d4", save="breath")
    arena.use("Ann", "Web", "Orc+Rat 1+Rat 2", 20, 1, 2, 3, 1)
    assert [arena[name].conditions["stuck"].turns for name in ("Rat 1", "Rat 2")] == [5, 5]


def test_until_save_rolls_as_each_of_their_own_turns_ends():
    arena = pair().condition("Orc", "charmed", until="save").next(6, 1).next()
    assert "charmed" in arena.next(15, 6, 1).next()["Orc"].conditions
    assert arena.next(16, 6, 1)["Orc"].conditions == {}
    arena = pair("armor").condition("Ann", "poisoned", until="save")
    assert arena.do(Done(["Ann"]), 12)["Ann"].conditions == {}


def test_until_hurt_needs_damage_from_something_else():
    arena = pair().give("Ann", "Hex", damage="1", condition="hexed", ongoing="1", until="hurt")
    assert "hexed" in arena.use("Ann", "Hex", "Orc").do(Done(["Orc"]))["Orc"].conditions
    assert arena.hit("Orc", damage="1")["Orc"].conditions == {}
    arena = Arena("armor").npc("Orc", armor="light").condition("Orc", "hexed", until="hurt")
    assert "hexed" in arena.hit("Orc", 4, damage="1")["Orc"].conditions


def test_naming_more_than_targets_is_allowed_and_pointed_out():
    arena = pair().npc("Rat").give("Ann", "Dart", damage="1", targets=1)
    assert arena.use("Ann", "Dart", "Orc").told(Invoked)[0].meant_for == 0
    assert arena.use("Ann", "Dart", "Orc+Rat").told(Invoked)[0].meant_for == 1
    assert arena["Rat"].hp == 5


@pytest.mark.parametrize(
    "options",
    [
        {"damage": "1", "targets": "0"},
        {"damage": "1", "targets": "2", "when": "hit"},
        {"damage": "1", "until": "hurt"},
        {"condition": "held", "turns": "1d4+str"},
        {"condition": "held", "turns": "1d4 days"},
        {"condition": "held", "turns": "100d6"},
    ],
)
def test_options_that_would_be_ignored_or_misread_are_refused(options):
    with pytest.raises(Refusal):
        read_ability({"name": "X", **options})


def test_an_ability_file_is_read_as_people_write_it():
    rows = "name,damage,condition,turns,uses\nHold,N/A,paralysed.,2-8,1\nTotal,,,,1\n"
    found = ability_files.read(rows.encode())
    assert found.abilities == [Ability("Hold", condition="paralysed", turns="2d4", uses=1)]
    assert found.passed_over == ["Row 3"]


def lord():
    return Arena("hp").pc("Ann").npc("Lord", hp=20).npc("Imp", 2, master="Lord", hp=5)


def test_a_minion_who_cannot_act_takes_only_their_own_blows():
    arena = lord().hit("Imp 1", condition="stunned").attack("Ann", "Lord", 15, 6)
    assert [arena[name].hp for name in ("Lord", "Imp 1", "Imp 2")] == [19, 5, 0]
    assert temporary_hit_points(arena.fight, arena["Lord"]) == 0
    assert arena.attack("Ann", "Imp 1", 15, 2)["Imp 1"].hp == 3


def test_the_one_who_takes_the_blow_wakes():
    arena = lord().hit("Imp 1", condition="asleep").policy("Lord", guard="master")
    assert not arena.attack("Ann", "Imp 1", 15, 2)["Imp 1"].can_act
    assert arena.policy("Lord", guard="minions").attack("Ann", "Imp 1", 15, 2)["Imp 1"].can_act


def test_under_guard_self_whoever_is_hit_takes_it_and_nothing_rolls_over():
    arena = lord().policy("Lord", guard="self").attack("Ann", "Lord", 15, 3)
    arena.attack("Ann", "Imp 1", 15, 6)
    assert [arena[name].hp for name in ("Lord", "Imp 1", "Imp 2")] == [17, 0, 5]


def test_a_sleeper_s_question_from_a_released_version_can_still_be_answered():
    arena = lord().policy("Lord", guard="ask").attack("Ann", "Lord", 15, 3)
    arena.fight.pending.format_3 = False
    arena["Lord"].conditions = pair().hit("Orc", condition="stunned")["Orc"].conditions
    assert not engine.before_question(arena.fight).named("Lord").can_act
    assert arena.answer("Imp 2")["Imp 2"].hp == 2


async def test_a_player_changes_only_what_no_gm_or_monster_put_on(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Ada hp:20
        bob: /join name:Bo hp:20
        gm: /fight add name:Ghoul
        gm: /hit target:Ada condition:paralysed turns:6
        refused ann: /condition target:Ada name:paralysed turns:1
        refused bob: /condition target:Ada name:paralysed remove:true
        gm: /condition target:Ada name:paralysed turns:1d4 until:save rolls:2
        says for their next 2 turns
        says That replaces the earlier paralysed (cannot act, 6 turns left).
        bob: /ability save name:Burn condition:burning ongoing:100
        bob: /ability give target:Bo name:Burn
        refused bob: /use ability:Burn target:Ada
        gm: /condition target:Ada name:muddy
        ann: /condition target:Ada name:muddy remove:true
        bob: /condition target:Ada name:blessed attack:1
        ann: /condition target:Ada name:blessed remove:true
        ann: /condition target:Ada name:bleeding damage:1
        refused ann: /condition target:party name:burning damage:1
        refused gm: /condition target:Ada name:held vs:wands
        gm: /ability save name:Cure heal:1
        gm: /ability give target:Bo name:Cure
        gm: /flee by:Ghoul
        refused bob: /use ability:Cure target:Ghoul
        gm: /use ability:Cure by:Bo target:Ghoul
        expect Ghoul: status=up
    """)


async def test_that_holds_in_a_party_and_in_any_other_channel(table):
    await table.play("""
        ann: /character create name:Ada hp:20
        bob: /character create name:Bo hp:20
        gm: /party create name:Crew system:hp
        ann: /party join
        bob: /party join
        gm: /condition target:Ada name:cursed attack:-1 lasting:true
        refused ann: /condition target:Ada name:cursed remove:true
        refused ann: /condition target:Bo name:burning damage:100
        channel elsewhere
        refused ann: /condition target:Ada name:cursed remove:true
        says only a GM
    """)


async def test_an_npc_s_ongoing_damage_keeps_its_dice_secret(table):
    await table.play("""
        gm: /fight start system:hp secrets:on
        ann: /join name:Ada hp:20
        gm: /fight add name:Ghoul str:3
        gm: /ability save name:Ghoul's Touch when:hit condition:rotting ongoing:1d4+str
        gm: /ability give target:Ghoul name:Ghoul's Touch
        dice 18 1
        gm: /attack by:Ghoul target:Ada
        says ✨ Ghoul's Touch reaches Ada.
        never 1d4
        dice 2
        ann: /done
        says Damage 5.
        never 1d4
        gm: /hit target:Ada damage:20
        says Ada loses their last 14 hit points.
        gm: /fight rules timeout:1
        says After 1 hour,
    """)
