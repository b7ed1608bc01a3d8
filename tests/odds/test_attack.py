"""Each expected value is worked out by hand."""

from fractions import Fraction as F

import pytest

from bot.odds.attack import Outcome, odds
from bot.rules.actions import Attack, Give, SetCondition
from bot.rules.sheets.ability import Ability
from tests.arena import Arena

HIT = F(9, 20)


def chances(arena, by="Ann", target="Orc"):
    return odds(arena.fight, Attack(by.split("+"), target)).chances


def test_stagger():
    arena = Arena("stagger").pc("Ann").npc("Orc")
    assert chances(arena)[Outcome("staggered", "Orc")] == HIT
    assert chances(arena.hit("Orc", by="Ann")) == {
        Outcome("miss"): 1 - HIT,
        Outcome("hit"): HIT,
        Outcome("out", "Orc"): HIT * F(15, 36),
        Outcome("recovering", "Orc"): HIT * F(4 + 5 + 6, 36),
        Outcome("holds", "Orc"): HIT * F(1 + 2 + 3, 36),
    }


def test_minions_lost():
    arena = Arena("hp").pc("Ann").npc("Orc").npc("Imp", 2, master="Orc", hp=2)
    found = odds(arena.fight, Attack(["Ann"], "Orc"))
    assert found.chances[Outcome("minions-lost", "Orc", 1)] == HIT * F(2, 6)
    assert found.chances[Outcome("minions-lost", "Orc", 2)] == HIT * F(3, 6)
    assert found.damage["Orc"] == HIT * F(1 + 2, 6)


def test_a_question_takes_the_standing_answer_or_a_stated_default():
    arena = Arena("hp").pc("Ann", weapon="greatsword").npc("Orc", arts=3)
    found = odds(arena.fight, Attack(["Ann"], "Orc"))
    assert (found.chances[Outcome("disarmed", "Ann")], found.assumed) == (
        HIT * F(3, 10),
        [("disarm", "yes")],
    )
    # Fists pass Shield Arm, so a sword is left where it is, as in a simulation.
    armed = Arena("hp").pc("Ann").npc("Orc", arts=3)
    assert odds(armed.fight, Attack(["Ann"], "Orc")).assumed == [("disarm", "no")]
    assert Outcome("disarmed", "Ann") not in chances(arena.policy("Orc", disarm="no"))


def test_armor():
    found = chances(Arena("armor").pc("Ann", wounds=2).npc("Orc", armor="heavy", wounds=3))
    one_wound, two_wounds = F(15 + 5, 36), F(1, 36)
    assert found[Outcome("struck-back", "Ann")] == F(30, 36)
    assert found[Outcome("armor-broken", "Orc")] == F(21, 36) * F(11, 36)
    assert found[Outcome("wounded", "Orc", 1)] == one_wound / 4 + two_wounds / 2
    assert found[Outcome("wounded", "Orc", 2)] == two_wounds / 4


def test_a_group():
    arena = Arena("stagger").pc("Ann").npc("Orc", 2)
    found = chances(arena, "Orc 1+Orc 2", "Ann")
    assert found[Outcome("staggered", "Ann")] == 1 - (1 - HIT) ** 2
    assert found[Outcome("out", "Ann")] == HIT**2 * F(15, 48)


def test_too_many_branches_make_a_labelled_estimate(monkeypatch):
    monkeypatch.setattr("bot.odds.attack._SAMPLES", 2000)
    found = odds(Arena("hp").pc("Ann").npc("Orc").fight, Attack(["Ann"], "Orc"), seconds=0)
    assert found.samples
    assert abs(found.chances[Outcome("hit")] - HIT) < 0.04


def test_a_groups_wounds_add_up():
    arena = Arena("armor").pc("A", wounds=9).pc("B", wounds=9).npc("Orc", wounds=9)
    found = chances(arena, "A+B")
    assert found[Outcome("wounded", "Orc", 1)] == 2 * F(20, 36) * F(15, 36)
    assert found[Outcome("wounded", "Orc", 4)] == F(1, 36) ** 2


def test_armor_on_both_sides_is_still_exact():
    arena = Arena("armor").pc("Ann", armor="heavy", shield=True).npc("Orc", armor="trollskin")
    found = odds(arena.fight, Attack(["Ann"], "Orc"), seconds=60)
    assert (found.samples, found.chances[Outcome("out", "Ann")]) == (0, F(30, 36) / 8 * F(15, 36))


TOUCH = Ability("Touch", "hit", save="paralysis", condition="paralysed", turns=3)


def test_a_routine_with_an_ability_is_exact():
    arena = Arena("hp").pc("Ann", hp=30, save=11)
    arena.npc("Ghoul", stats="Att 2 x claw (1d3), 1 x bite (1d6)").do(Give(["Ghoul"], TOUCH))
    found = odds(arena.fight, Attack(["Ghoul"], "Ann"), seconds=60)
    assert (found.samples, found.several) == (0, True)
    assert found.damage["Ann"] == HIT * (2 + 2 + F(7, 2))
    assert found.chances[Outcome("condition", "Ann", topic="paralysed")] == 1 - (1 - HIT / 2) ** 3


def test_a_routine_goes_on_to_the_next_target():
    arena = Arena("hp").pc("Ann", hp=1).pc("Bo", hp=1).npc("Bear", stats="Att 3 x claw (1d3)")
    found = odds(arena.fight, Attack(["Bear"], "Ann", more=["Bo"]), seconds=60).chances
    assert found[Outcome("out", "Bo")] == HIT**3 + 3 * HIT**2 * (1 - HIT)


def test_in_armor_a_ghoul_that_strikes_back_paralyses():
    arena = Arena("armor").pc("Ann", wounds=3, armor="light", save=11).npc("Ghoul", wounds=9)
    found = chances(arena.do(Give(["Ghoul"], TOUCH)), target="Ghoul")
    assert found[Outcome("condition", "Ann", topic="paralysed")] == F(30, 36) / 2


def test_conditions_morale_and_another_system_count():
    arena = Arena("stagger", parting="off").pc("Ann").npc("Rat", 2, system="hp", hp=1, morale=7)
    found = chances(arena.do(SetCondition("Ann", "blessed", attack=1)), target="Rat 1")
    assert found[Outcome("out", "Rat 1")] == F(1, 2)
    assert found[Outcome("fled", "Rat 2")] == F(1, 2) * F(15, 36)


@pytest.mark.parametrize("system", ["stagger", "hp", "armor"])
def test_merging_branches_changes_nothing(system, monkeypatch):
    arena = Arena(system).pc("Ann", hp=3, wounds=2, stats="Att 2 x claw (1d2)")
    arena.npc("Imp", 2, hp=2, hd=4, morale=9, damage="1", ac=21)
    arena.do(Give(["Imp 1"], Ability("Burst", "fall", damage="1", save="breath", saved="none")))
    action = Attack(["Ann"], "Imp 1", more=["Imp 2"])
    merged = odds(arena.fight, action, seconds=60)
    monkeypatch.setattr("bot.odds.branches._Branch._pass", lambda *_: None)
    assert odds(arena.fight, action, seconds=60) == merged


def test_free_attacks_that_follow_are_no_part_of_the_chance_to_hit():
    arena = Arena("hp").pc("Ann").npc("Orc", 3, hp=2, stats="ML 6").engage("Ann", "Orc 2")
    arena.give("Orc 1", "Riposte", when="missed", do="attack")
    found = odds(arena.fight, Attack(["Ann"], "Orc 1"))
    assert (found.chances[Outcome("hit")], found.chances[Outcome("miss")]) == (HIT, 1 - HIT)
    assert found.damage["Ann"] > 0 < found.damage["Orc 2"]
