import pytest

from bot.refusal import Refusal
from bot.rules.actions import Attack, Done, Hit, Move
from tests.arena import Arena


def test_its_damage_passes_armor_dice_shield_arm_and_minions():
    arena = Arena("hp").pc("Wu", arts=3).npc("Page", master="Wu")
    arena.npc("Troll", armor="heavy", wounds=2, stats="system armor")
    arena.condition("Wu", "poisoned", damage="2").condition("Troll", "burning", damage="2")
    assert arena.next(6, 1)["Wu"].hp == 6
    assert (arena.next()["Troll"].wounds, arena["Page"].hp) == (1, 6)


def test_given_on_their_own_turn_it_lasts_through_the_next():
    arena = Arena("hp").pc("Ann").npc("Orc").next(6, 1).condition("Ann", "dazed", turns=1)
    assert "dazed" in arena.next().next(6, 1)["Ann"].conditions
    assert arena.next()["Ann"].conditions == {}


def test_before_round_1_each_use_of_a_turn_is_a_whole_turn_for_that_fighter_alone():
    arena = Arena("hp").pc("Ann").npc("Orc")
    arena.condition("Ann", "bleeding", turns=2, damage="1").condition("Orc", "bleeding", damage="1")
    arena.attack("Ann", "Orc", 2).do(Done(["Ann"]))
    assert (arena["Ann"].hp, arena["Ann"].conditions, arena["Orc"].hp) == (6, {}, 6)


def test_if_either_falls_as_the_turn_begins_there_is_no_attack():
    arena = Arena("armor").pc("Ann").npc("Orc").condition("Orc", "burning", damage="1")
    assert arena.attack("Ann", "Orc")["Orc"].status == "out"
    assert arena["Ann"].tally.attacks == 0


def test_it_changes_both_kinds_of_attack_roll():
    arena = Arena("hp").pc("Ann").npc("Orc").condition("Ann", "blind", attack=-4)
    assert arena.attack("Ann", "Orc", 15)["Orc"].hp == 6
    arena = Arena("armor").pc("Ann").npc("Orc").condition("Ann", "blessed", attack=2)
    assert arena.attack("Ann", "Orc", 4, 4)["Orc"].status == "out"


def test_a_hit_that_lands_wakes_a_sleeper_and_a_miss_does_not():
    arena = Arena("hp").pc("Ann").npc("Orc").do(Hit(["Orc"], condition="Asleep"))
    assert not arena.attack("Ann", "Orc", 2)["Orc"].can_act
    assert arena.attack("Ann", "Orc", 15, 1)["Orc"].conditions == {}


def test_one_who_cannot_act_is_in_nobodys_way_and_is_offered_nothing():
    arena = Arena("hp").pc("Ann", weapon="dagger").npc("King", arts=3)
    arena.condition("King", "held", effect="cannot-act")
    assert arena.attack("Ann", "King", 15, 1).asked is None
    assert arena.move("Ann", "gate")["Ann"].area == "gate"


def test_a_group_leaves_them_out_but_by_name_they_act_and_it_is_flagged():
    arena = Arena("hp").pc("Ann").npc("Orc", 2).condition("Orc 1", "held", effect="cannot-act")
    both = ["Orc 1", "Orc 2"]
    assert not arena.do(Attack(both, "Ann", grouped=both), 2)["Orc 1"].acted
    assert arena.attack("Orc 1", "Ann", 2).remarks == ["cannot-act"]
    with pytest.raises(Refusal, match="Conditions keep"):
        arena.do(Attack(["Orc 1"], "Ann", grouped=["Orc 1"]))


def test_the_same_goes_for_moving():
    arena = Arena("hp").npc("Orc", 2).condition("Orc 1", "entangled", effect="cannot-move")
    both = ["Orc 1", "Orc 2"]
    arena.do(Move(both, "gate", grouped=both))
    assert [arena[name].area for name in both] == ["field", "gate"]
    assert "cannot-move" in arena.move("Orc 1", "gate").remarks
