import pytest

from bot.dice import SeededDice
from bot.odds.simulation import simulate
from bot.rules import events
from bot.rules.actions import Give, SetCondition, Use
from bot.rules.live import LiveReferee
from bot.rules.sheets.ability import Ability
from bot.rules.tactics.smart import Smart
from tests.arena import Arena

CURE = Ability("Cure", heal="1d6 + 1", uses=1)


def turn(arena, name="Ann"):
    """What is told of their turn, by kind."""
    ref = LiveReferee(arena.next(6, 1).fight, SeededDice(1), (), None)
    Smart().take_turn(ref, arena[name])
    return {type(event): event for event in ref.events}


def test_it_heals_when_little_would_be_wasted():
    def hurt(points):
        arena = Arena("hp").pc("Ann").pc("Bo", hp=20).npc("Orc").do(Give(["Ann"], CURE))
        return arena.hit("Bo", damage=str(points))

    assert events.Healed not in turn(hurt(2))
    assert turn(hurt(20))[events.Healed].name == "Bo"


def test_it_aids():
    arena = Arena("stagger", helpless="on").pc("Ann").pc("Bo").npc("Orc")
    assert events.Aided in turn(arena.hit("Bo", damage="1").hit("Bo", 1, damage="9"))


@pytest.mark.parametrize("effect", ["none", "cannot-act"])
def test_it_executes_only_when_nobody_can_foil_it(effect):
    arena = Arena("stagger", helpless="on").pc("Ann").npc("Orc", 2)
    arena.hit("Orc 1", damage="1").hit("Orc 1", 1, damage="9")
    arena.do(SetCondition("Orc 2", "dazed", effect=effect))
    assert (events.Execution in turn(arena)) == (effect == "cannot-act")


@pytest.mark.parametrize(("foes_hp", "picked_up"), [(30, True), (1, False)])
def test_it_picks_a_weapon_up_if_there_is_time_to_use_it(foes_hp, picked_up):
    arena = Arena("hp").pc("Ann").npc("Orc", hp=foes_hp)
    arena.do(Give(["Orc"], Ability("Twist", do="disarm"))).do(Use("Orc", "Twist", ["Ann"]))
    assert (events.Equipped in turn(arena)) == picked_up


@pytest.mark.parametrize(("attack", "breathes"), [(0, True), (10, False)])
def test_it_catches_breath_unless_it_is_likely_to_finish_a_foe(attack, breathes):
    arena = Arena("stagger").pc("Ann", attack=attack).npc("Orc")
    assert (
        events.Steadied in turn(arena.hit("Ann", damage="1").hit("Orc", damage="1"))
    ) == breathes


def test_it_goes_for_the_danger_with_the_best_weapon():
    arena = Arena("hp").pc("Ann", stats="Att 1 x dagger (1d4) or 1 x greatsword (1d10)")
    attack = turn(arena.npc("Rat", hp=5, damage="1").npc("Ogre", hp=9, damage="3d6"))[
        events.Attacked
    ]
    assert (attack.target, attack.weapon) == ("Ogre", "greatsword")


@pytest.mark.parametrize("rival", ["attack", "careful"])
@pytest.mark.parametrize("system", ["stagger", "hp", "armor"])
def test_it_wins_a_mirror_match_with_a_real_choice(system, rival):
    arena = Arena(system)
    # The rival joins first, which in armor is to strike first.
    for side in ("foes", "party"):
        arena.pc(f"{side} mage", side=side, wounds=3).pc(f"{side} guard", side=side, wounds=3)
        bolt = Ability("Bolt", damage="3" if system == "armor" else "2d6", uses=2)
        arena.do(Give([f"{side} mage"], bolt))
    forecast = simulate(arena.fight, {"party": "smart", "foes": rival}, fights=200)
    assert forecast.wins["party"] > 0.62 * 200


def test_it_does_not_catch_breath_before_a_foe_who_would_undo_it_at_once():
    arena = Arena("stagger").pc("Ann").npc("Bear", stats="Att 3 x claw (1d6)")
    assert events.Attacked in turn(arena.hit("Ann", damage="1"))
