import pytest

from bot.refusal import Refusal
from bot.rules.actions import Edit, Remove
from tests.arena import Arena


def court(**master):
    return Arena("hp").pc("Boss", hp=10, **master).npc("Imp", 2, master="Boss", hp=3).npc("Orc")


def hit_points(arena):
    return [arena[name].hp for name in ("Boss", "Imp 1", "Imp 2")]


@pytest.mark.parametrize(
    ("target", "answer", "damage", "left"),
    [
        ("Imp 1", "master", 12, [0, 3, 3]),
        ("Boss", "Imp 2", 5, [8, 3, 0]),
        ("Boss", "minions", 4, [10, 0, 2]),
        ("Imp 2", "minions", 4, [10, 2, 0]),
        ("Boss", "minions", 8, [8, 0, 0]),
    ],
)
def test_the_master_directs_the_blow(target, answer, damage, left):
    assert hit_points(court().hit(target, damage=str(damage)).answer(answer)) == left


@pytest.mark.parametrize(("target", "left"), [("Imp 2", [9, 3, 0]), ("Boss", [9, 0, 3])])
def test_the_standing_answer_one_is_the_minion_attacked_else_the_first(target, left):
    assert hit_points(court().policy("Boss", guard="one").hit(target, damage="4")) == left


def test_damage_reduction_is_that_of_the_fighter_attacked():
    arena = court(arts=2).policy("Boss", guard="master")
    assert hit_points(arena.attack("Orc", "Imp 1", 15, 5)) == [5, 3, 3]
    assert hit_points(arena.policy("Boss", guard="one").attack("Orc", "Boss", 15, 4)) == [5, 1, 3]


def test_a_minion_whose_master_is_out_takes_its_own_damage():
    arena = court().hit("Boss", damage="10").answer("master").hit("Imp 2", damage="5")
    assert hit_points(arena) == [0, 3, 0]


def test_minions_change_side_with_their_master_and_go_free_without_one():
    arena = court().do(Edit(["Boss"], side="rebels"))
    assert arena["Imp 1"].side == "rebels"
    with pytest.raises(Refusal, match="master's side"):
        arena.do(Edit(["Imp 1"], side="foes"))
    with pytest.raises(Refusal, match="has minions"):
        arena.do(Edit(["Boss"], master="Orc"))
    assert arena.do(Remove(["Boss"]))["Imp 1"].master is None
