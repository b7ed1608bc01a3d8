import pytest

from bot.refusal import Refusal
from bot.rules.actions import Heal, Remove, SetCondition, SetRules
from bot.rules.events import Decided
from bot.rules.sheets.ability import Condition
from tests.arena import Arena


def sides(names, **rules):
    arena = Arena("hp", **rules)
    for name in names:
        arena.npc(name, side=name.lower())
    return arena


def test_tied_sides_roll_again_among_themselves_highest_tie_first():
    arena = sides("ABCD").next(2, 5, 2, 5, *(3, 3), *(1, 4), *(6, 2))
    assert arena.fight.order == ["d", "b", "a", "c"]


def test_a_fallen_side_is_skipped_and_does_not_roll():
    arena = sides("ABC").next(6, 4, 2).hit("B", damage="9").next()
    assert arena.fight.turn == "c"
    assert arena.next(1, 2).fight.order == ["c", "a"]


def test_a_new_side_waits_for_the_next_round():
    arena = sides("AB").next(6, 1).npc("C", side="c").next()
    assert (arena.fight.round, arena.fight.turn) == (1, "b")
    assert arena.next(1, 2, 3).fight.turn == "c"


def test_under_fighter_initiative_each_has_a_turn_of_their_own():
    arena = Arena("hp", initiative="fighter").pc("Ann").npc("Orc", 2).next(3, 6, 1)
    assert arena.fight.turn_name(arena.fight.turn) == "Orc 1"
    assert arena.attack("Orc 2", "Ann", 2).remarks == ["out-of-turn"]
    arena.do(Remove(["Ann"])).next()
    assert arena.fight.turn_name(arena.fight.turn) == "Orc 2"


def test_fixed_initiative_is_rolled_once_and_newcomers_go_last():
    arena = sides("AB", initiative="fixed").next(1, 6).npc("C", side="c").next().next()
    assert (arena.fight.round, arena.fight.order) == (2, ["b", "a", "c"])


def test_a_change_of_initiative_takes_hold_in_the_next_round():
    arena = sides("AB", initiative="fighter").next(1, 6).do(SetRules({"initiative": "fixed"}))
    assert arena.next().next(6, 1).fight.order == ["a", "b"]


def test_acting_twice_or_out_of_turn_is_flagged_and_before_round_1_is_not():
    arena = sides("AB").attack("A", "B", 2).attack("A", "B", 2)
    assert arena.remarks == []
    assert arena.next(6, 1).attack("A", "B", 2).remarks == ["side-done"]
    assert arena.attack("A", "B", 2).remarks == ["acted-twice"]
    assert arena.attack("B", "A", 2).remarks == ["out-of-turn"]


def test_once_the_target_is_down_the_rest_of_a_group_keep_their_turns():
    arena = Arena("hp").pc("Ann", hp=1).npc("Orc", 3).next(1, 6)
    arena.attack("Orc 1+Orc 2+Orc 3", "Ann", 2, 15, 1)
    assert [arena[f"Orc {n}"].acted for n in (1, 2, 3)] == [True, True, False]
    assert arena.told(Decided) == [Decided("foes")]


def test_a_condition_ends_at_the_start_of_the_nth_turn_from_now():
    arena = sides("AB").next(6, 1).do(SetCondition("A", "dazed", 2))
    assert arena.next().next(6, 1).next()["A"].conditions == {"dazed": Condition(rounds=1)}
    assert arena.next(6, 1)["A"].conditions == {}


def test_armor_has_no_rounds():
    arena = Arena("armor").pc("Ann")
    for refused in (arena.next, lambda: arena.do(SetCondition("Ann", "dazed", 2))):
        with pytest.raises(Refusal, match="no rounds"):
            refused()


def test_damage_is_at_least_1_and_healing_stops_at_the_maximum():
    arena = sides("AB").hit("A", 1, damage="1d4-3")
    assert arena["A"].hp == 5
    assert arena.hit("A", damage="9").do(Heal(["A"], "2d6"), 6, 6)["A"].hp == 6
    assert arena["A"].status == "up"
