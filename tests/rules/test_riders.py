from fractions import Fraction

import pytest

from bot.odds.attack import Outcome, odds
from bot.odds.simulation import simulate
from bot.rules.actions import Attack, Auto
from bot.rules.events import Protected, RiderNamed, Saved
from bot.rules.sheets.riders import riders_in
from tests.arena import Arena


def bitten(rider, system="hp", riders="roll", **ann):
    arena = Arena(system, riders=riders).pc("Ann", hp=20, **ann)
    return arena.npc("Asp", stats=f"AC 7, HD 1, Att 1 x bite (1d4 + {rider})")


@pytest.mark.parametrize(
    ("text", "save", "bonus", "damage", "turns"),
    [
        ("Venom", "death", 0, None, None),
        ("poison (save +2, or 1d6)", "death", 2, "1d6", None),
        ("poison (save at −4 or die)", "death", -4, None, None),
        ("paralyzation (2-8 rounds)", "paralysis", 0, None, "2d4"),
        ("poison (dies in 1d4 turns)", None, 0, None, None),
        ("paralysis (or 1d6)", None, 0, None, None),
        ("weak poison", None, 0, None, None),
        ("disease", None, 0, None, None),
    ],
)
def test_a_rider_is_rolled_only_if_all_its_terms_are_understood(text, save, bonus, damage, turns):
    (rider,) = riders_in(text)
    assert (rider.save, rider.bonus, rider.damage, rider.turns) == (save, bonus, damage, turns)


def test_paralysis_has_no_end_and_petrification_outlasts_the_fight():
    held = bitten("paralysis").attack("Asp", "Ann", 18, 1, 13)["Ann"].conditions["paralysed"]
    assert (held.effect, held.turns, held.lasting) == ("cannot-act", None, False)
    stone = bitten("petrification").attack("Asp", "Ann", 18, 1, 13)["Ann"].conditions["petrified"]
    assert (stone.effect, stone.lasting) == ("cannot-act", True)


def test_an_ability_s_petrification_lasts_too_unless_it_has_an_end():
    for turns, lasting in ((None, True), ("1d4", False)):
        arena = bitten("poison").give(
            "Asp", "Gaze", condition="petrified", effect="cannot-act", turns=turns
        )
        stone = arena.use("Asp", "Gaze", "Ann", *([2] if turns else []))["Ann"].conditions
        assert stone["petrified"].lasting == lasting


def test_its_own_terms_change_the_save_and_what_follows():
    arena = bitten("poison (save +2, or 1d6)")
    assert arena.attack("Asp", "Ann", 18, 1, 10)["Ann"].hp == 19
    assert arena.attack("Asp", "Ann", 18, 1, 9, 5)["Ann"].hp == 13


def test_nobody_saves_after_a_miss_a_fall_or_a_blow_that_was_stopped():
    assert not bitten("poison").attack("Asp", "Ann", 2).told(RiderNamed)
    assert not bitten("poison").hit("Ann", damage="19").attack("Asp", "Ann", 18, 1).told(Saved)
    arena = bitten("poison").give("Ann", "Hide", when="struck", reduce=4)
    assert not arena.attack("Asp", "Ann", 18, 4).told(RiderNamed)


def test_immunity_stops_the_rider_and_not_the_bite():
    arena = bitten("venom", stats="immune undead").attack("Asp", "Ann", 18, 3)
    assert (arena["Ann"].hp, arena.told(Protected)[0].words) == (17, ["poison"])


def test_it_follows_every_kind_of_hit():
    assert bitten("poison", "stagger").attack("Asp", "Ann", 18, 11)["Ann"].status == "out"
    assert bitten("poison").hit("Ann", 1, 11, by="Asp")["Ann"].status == "out"
    assert bitten("poison").hit("Ann", 1, 11, by="Asp", once=True)["Ann"].status == "out"
    struck_back = bitten("poison", "armor", wounds=3).attack("Ann", "Asp", 1, 1, 11)
    assert struck_back["Ann"].status == "out"
    assert bitten("poison", "armor", wounds=3).do(Auto(["Asp"]), 11)["Ann"].status == "out"


def test_exact_odds_count_it_only_when_it_is_rolled():
    bite, out = Attack(["Asp"], "Ann"), Outcome("out", "Ann")
    hit = Fraction(9, 20)
    assert odds(bitten("poison").fight, bite).chances[out] == hit * Fraction(11, 20)
    mild = odds(bitten("poison (save +2, or 1d6)").fight, bite)
    assert mild.damage["Ann"] == hit * (Fraction(5, 2) + Fraction(9, 20) * Fraction(7, 2))
    assert out not in odds(bitten("poison", riders="remind").fight, bite).chances


def test_simulations_count_riders_and_immunity():
    def asp_wins(arena):
        return simulate(arena.fight, fights=100).wins["foes"]

    assert asp_wins(bitten("poison", riders="remind")) < 5
    assert asp_wins(bitten("poison", stats="immune poison")) < 5
    assert asp_wins(bitten("poison")) > 30
    assert asp_wins(Arena("hp").pc("Ann", stats="immune melee").npc("Ogre", hp=20)) == 0


async def test_only_a_gm_turns_rolling_on_and_secrets_hide_the_terms(table):
    await table.play("""
        gm: /fight start system:hp secrets:on
        ann: /join name:Ada hp:20
        gm: /fight add name:Asp stats:AC 7, HD 1, Att 1 x bite (1d4 + poison (save +2, or 1d6))
        dice 18 2
        gm: /attack by:Asp target:Ada
        says The hit brings poison.
        refused ann: click Roll riders from now on
        gm: click Roll riders from now on
        refused gm: click Roll riders from now on
        dice 18 2 1 6
        gm: /attack by:Asp target:Ada
        never d6
        expect Ada: hp=10
        gm: /undo
        expect Ada: hp=18
    """)
