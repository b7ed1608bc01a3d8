"""What the bot's tactics think a move is worth, and where they aim it."""

import pytest

from bot.dice import SeededDice
from bot.rules import actions, engine
from bot.rules.chances.averages import average
from bot.rules.events import Attacked, Invoked, RoundBegan, Struck
from bot.rules.field.turns import LostTurn
from bot.rules.tactics import moves, weighing
from bot.rules.tactics.legal import legal_moves
from tests.arena import Arena


def auto(arena, name):
    arena.fight, arena.events = engine.act(arena.fight, actions.Auto([name]), SeededDice(1))
    return arena


def cast(arena, name):
    return [(event.ability, event.targets) for event in auto(arena, name).told(Invoked)]


@pytest.mark.parametrize(
    ("dice", "mean"),
    [
        ("10d6", 35),
        ("4d6kh3", 15869 / 1296),
        ("1d6!", 4.2),
        ("1d4-2", 1.25),
        ("2d6 # fire", 7),
        ("100d100+5", 5055),
    ],
)
def test_means_are_exact(dice, mean):
    assert average(dice) == pytest.approx(mean)


def test_auto_prefers_a_flat_40_to_10d6():
    arena = Arena("hp").pc("Ann", hp=99).npc("Mage")
    arena.give("Mage", "Dice", damage="10d6").give("Mage", "Flat", damage="40")
    assert cast(arena, "Mage") == [("Flat", ["Ann"])]


def test_tactics_count_str_as_the_table_does():
    arena = Arena("hp").pc("Ann", str_=2, damage="1d6").npc("Orc", hp=30)
    arena["Ann"].sheet.level = 1
    ann, orc = arena["Ann"], arena["Orc"]
    (attack,) = arena.attack("Ann", "Orc", 15, 3).told(Attacked)
    assert (attack.modifier, arena["Orc"].hp) == (ann.sheet.attack + 2, 25)
    chance = (21 - attack.ac + attack.modifier) / 20
    assert moves.chance_to_hit(arena.fight, ann, orc) == chance
    assert weighing.turn_worth(arena.fight, ann, orc) == pytest.approx(chance * 5.5)


def test_an_ability_for_all_is_aimed_at_the_fullest_area():
    arena = Arena("hp").pc("Ann", area="door").npc("Porter", 3, side="party").npc("Mage")
    arena.give("Mage", "Fireball", damage="6d6 fire", targets="all")
    porters = ["Porter 1", "Porter 2", "Porter 3"]
    uses = [
        move for move in legal_moves(arena.fight, arena["Mage"]) if isinstance(move, actions.Use)
    ]
    assert sorted(use.targets for use in uses) == [["Ann"], porters]
    assert cast(arena, "Mage") == [("Fireball", porters)]


def test_sleep_takes_its_number_of_targets_and_is_not_wasted_on_the_immune():
    arena = Arena("hp").pc("Elf", stats="immune sleep", damage="3d6").npc("Mage", damage="1")
    arena.give("Mage", "Sleep", condition="asleep", targets="2", uses=1)
    assert cast(arena, "Mage") == []
    arena.npc("Porter", 3, side="party")
    assert cast(arena, "Mage") == [("Sleep", ["Porter 1", "Porter 2"])]


def test_resistance_and_immunity_turn_auto_to_another_ability_or_target():
    arena = Arena("hp").pc("Ann", hp=50, stats="resists fire").npc("Mage")
    arena.give("Mage", "Flame", damage="12 fire").give("Mage", "Frost", damage="8 cold")
    assert cast(arena, "Mage") == [("Frost", ["Ann"])]
    arena = Arena("hp").pc("Ghost", stats="immune melee").pc("Ann").npc("Orc")
    assert [event.target for event in auto(arena, "Orc").told(Attacked)] == ["Ann"]


def test_a_rider_counts_only_if_it_is_rolled_and_the_target_is_not_immune():
    def worth(riders, **target):
        arena = Arena("hp", riders=riders).pc("Ann", hp=20, **target)
        arena.npc("Snake", stats="HD 1, Att 1 x bite (1d4 + poison)")
        return weighing.turn_worth(arena.fight, arena["Snake"], arena["Ann"])

    assert worth("roll") > worth("remind") == worth("roll", stats="immune poison")


def test_a_players_minion_does_not_know_a_secret_immunity():
    arena = Arena("hp", secrets="on").pc("Ann").npc("Imp", master="Ann")
    arena.npc("Ghost", stats="immune melee").npc("Orc")
    assert [event.target for event in auto(arena, "Imp").told(Attacked)] == ["Ghost"]


def test_in_armor_auto_is_the_npcs_turn():
    arena = Arena("armor").pc("Ann", wounds=9).npc("Orc", 2, wounds=3)
    arena.condition("Orc 1", "stunned", turns=1, effect="cannot-act")
    arena.condition("Orc 2", "burning", turns=2, damage="1")
    both = actions.Auto(["Orc 1", "Orc 2"], grouped=["Orc 1", "Orc 2"])
    assert arena.do(both).told(LostTurn) == [LostTurn("Orc 1")]
    assert [event.attacker for event in arena.told(Struck)] == ["Orc 2"]
    assert (arena["Orc 1"].conditions, arena["Orc 2"].wounds) == ({}, 2)
    arena.condition("Orc 1", "asleep", effect="cannot-act")
    assert not arena.do(actions.Auto(["Orc 1"])).told(Struck)


def test_initiative_survives_a_thousand_ties():
    arena = Arena("hp").pc("Ann").npc("Orc").next(*[1] * 2000, 2, 5)
    (began,) = arena.told(RoundBegan)
    assert [(side, len(rolls)) for side, rolls in began.order] == [("foes", 1001), ("party", 1001)]
