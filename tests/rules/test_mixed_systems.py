"""The fight's system rolls the attack, and the target's takes the blow."""

import pytest

from bot.refusal import Refusal
from bot.rules.actions import Breath, Heal, Hit
from tests.arena import Arena

ON_HP, ON_ARMOR, ON_STAGGER = "system hp", "system armor", "system stagger"


@pytest.mark.parametrize(("points", "wounds"), [(1, 1), (6, 1), (7, 2), (13, 3)])
def test_points_are_a_wound_for_every_six_or_part(points, wounds):
    arena = Arena("hp").npc("Troll", wounds=4, stats=ON_ARMOR).hit("Troll", damage=str(points))
    assert arena["Troll"].harm.wounds == wounds
    assert arena.do(Heal(["Troll"], str(points)))["Troll"].harm.wounds == 0


def test_a_wound_is_a_d6_of_damage_and_of_healing():
    arena = Arena("armor").npc("Ogre", hp=20, stats=ON_HP).hit("Ogre", 3, 5, damage="2")
    assert arena["Ogre"].hp == 12
    assert arena.do(Heal(["Ogre"], "1"), 6)["Ogre"].hp == 18


def test_an_extra_wound_is_one_blow_with_the_weapon_rolled_after_the_answer():
    arena = Arena("armor").pc("Ann").npc("Monk", hp=20, arts=2, stats=ON_HP)
    assert arena.attack("Ann", "Monk", 6, 6).asked == ("critical", "Ann")
    assert arena.answer("wound", 4, 3)["Monk"].hp == 20 - (4 + 3 - 2)


def test_a_raw_weapon_asks_only_of_a_target_on_armor():
    arena = Arena("hp").pc("Ann", weapon="whip").npc("Rat").npc("Troll", stats=ON_ARMOR)
    assert arena.attack("Ann", "Rat", 15, 2)["Rat"].hp == 4
    assert arena.attack("Ann", "Troll", 15).asked == ("raw", "Ann")


def test_a_raw_weapon_strikes_back_at_one_on_hit_points():
    arena = Arena("armor").pc("Ann", stats=ON_HP).npc("Imp", weapon="whip")
    assert arena.attack("Ann", "Imp", 1, 2, 2)["Ann"].hp == 6


def test_shield_arm_does_nothing_for_a_defender_on_armor():
    arena = Arena("hp").pc("Ann").npc("King", arts=3, wounds=2, stats=ON_ARMOR)
    assert arena.attack("Ann", "King", 15)["King"].wounds == 1


def test_a_minion_on_another_system_follows_but_does_not_guard():
    arena = Arena("hp").npc("Boss").npc("Imp", master="Boss", stats=ON_STAGGER)
    assert arena.remarks == ["follows-only"]
    assert (arena.hit("Boss", damage="2")["Boss"].hp, arena["Imp"].staggered) == (4, False)


def test_catching_breath_goes_by_the_fighter():
    arena = Arena("armor").pc("Wu", stats=ON_STAGGER).pc("Ann").hit("Wu", damage="1")
    assert arena["Ann"].stance is None
    assert not arena.do(Breath("Wu"))["Wu"].staggered
    with pytest.raises(Refusal, match="only for stagger"):
        arena.do(Breath("Ann"))


def test_half_is_taken_before_it_is_converted_and_nothing_does_nothing():
    arena = Arena("hp").npc("Troll", wounds=4, stats=ON_ARMOR).npc("Wu", stats=ON_STAGGER)
    arena.do(Hit(["Troll", "Wu"], damage="13", save="spells"), 20, 1)
    assert (arena["Troll"].harm.wounds, arena["Wu"].staggered) == (1, True)
    arena.do(Heal(["Wu"])).do(Hit(["Wu"], damage="1", save="spells", condition="prone"), 20)
    assert (arena["Wu"].staggered, arena["Wu"].conditions) == (False, {})


def test_one_command_has_one_budget_of_dice():
    arena = Arena("hp").npc("Orc", 50, hp=9999).npc("Imp", 50, hp=9999).npc("Rat", hp=9999)
    with pytest.raises(Refusal, match="10,000 dice"):
        arena.do(Hit(arena.fight.names, damage="100d6"), *[1] * 10_001)
