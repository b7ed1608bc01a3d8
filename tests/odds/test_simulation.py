import json
from collections import Counter
from itertools import islice

import pytest

from bot.cli import main
from bot.odds.simulation import simulate
from bot.odds.tapes import Tapes
from bot.refusal import Refusal
from bot.rules.actions import Give, SetCondition
from bot.rules.questions import sensible
from bot.rules.sheets.ability import Ability
from bot.services.caller import Caller
from bot.services.fight import export
from bot.services.session.sessions import View
from tests.arena import Arena


def duel(system="stagger", **npc):
    return Arena(system).pc("Ann").npc("Orc", **npc)


def exported(fight):
    return export.document(View(1, 1, fight, 0, False, None, 0), Caller(1, 0, 1))


def test_the_solved_duel():
    forecast = simulate(duel().fight, fights=30_000)
    # Three and a half standard errors.
    assert forecast.wins["party"] / forecast.fights == pytest.approx(0.5870, abs=0.01)


def test_it_stops_at_a_margin_of_two_points():
    forecast = simulate(duel().fight)
    assert 0.019 < forecast.margin <= 0.02


def test_it_starts_from_where_the_fight_stands():
    """The first to hit wins, and Ann has the first try: 9/20 + (11/20)² × 1/2."""
    arena = Arena("hp").pc("Ann", hp=1).npc("Orc", hp=1).next(6, 1)
    forecast = simulate(arena.fight, fights=10_000)
    assert forecast.wins["party"] / 10_000 == pytest.approx(0.60125, abs=0.015)


def test_a_fight_that_cannot_end_is_a_stalemate():
    fight = Arena("hp").pc("Ann", arts=2, weapon="whip").npc("Orc", arts=2, weapon="whip").fight
    assert simulate(fight, fights=3).stalemates == 3


def test_fighters_close_the_distance_and_careful_ones_last_longer():
    assert simulate(duel(area="gate").fight, fights=50).stalemates == 0
    fight = duel().fight
    assert (
        simulate(fight, {"party": "careful"}, fights=500).length
        > simulate(fight, fights=500).length
    )


def test_the_shell_command_gives_the_same_result_on_any_number_of_cores(tmp_path, capsys):
    fight, file = duel("armor").fight, tmp_path / "fight.json"
    file.write_text(json.dumps(exported(fight)), encoding="utf-16")
    assert main(["simulate", str(file), "--json", "--seed", "5", "--fights", "450"]) == 0
    alone = simulate(fight, fights=450, seed=5)
    assert json.loads(capsys.readouterr().out)["wins"]["party"] == alone.wins["party"] / 450


@pytest.mark.parametrize(
    "damage",
    [
        {"engaged": [9]},
        {"master": 9},
        {"sheet": {"hd": 0}},
        {"sheet": {"weapon": "axe"}},
        {"id": "x"},
    ],
)
def test_a_damaged_export_is_refused(damage):
    document = exported(duel().fight)
    document["state"]["fighters"]["1"] |= damage
    with pytest.raises(Refusal):
        export.read(json.dumps(document).encode())


@pytest.mark.parametrize(("weapon", "answer"), [("greatsword", "yes"), ("dagger", "no")])
def test_a_foe_is_disarmed_only_if_fists_would_hurt_less(weapon, answer):
    arena = Arena("hp").pc("King", arts=3).npc("Orc", weapon=weapon).hit("King", 1, by="Orc")
    assert sensible(arena.fight, arena["King"], arena.fight.question) == answer


@pytest.mark.parametrize(
    ("foes", "answer"),
    [({}, "damage"), ({"shield": True}, "shield"), ({"damage": "3d6"}, "weapon")],
)
def test_iron_rain_spares_a_weapon_that_shield_arm_stops(foes, answer):
    arena = Arena("hp").pc("King", arts=5).npc("Orc", 2, **foes).engage("King", "Orc 2")
    arena.attack("King", "Orc 1", 15)
    assert sensible(arena.fight, arena["King"], arena.fight.question) == answer


def wins(arena, tactics="attack", fights=300):
    return simulate(arena.fight, tactics, fights=fights).wins["party"] / fights


def test_routines_and_morale_count():
    assert wins(duel("hp", stats="Att 4 x claw (1d6)")) < wins(duel("hp")) - 0.2
    brave, timid = (Arena("hp").pc("Ann", hp=20).npc("Orc", 5, morale=it) for it in (12, 2))
    assert wins(timid) > wins(brave) + 0.2


def test_in_armor_a_foe_hits_a_party_that_cannot_act():
    arena = duel("armor").do(SetCondition("Ann", "held", effect="cannot-act"))
    assert simulate(arena.fight, fights=20).wins == {"foes": 20}


@pytest.mark.parametrize(("tactics", "used"), [("attack", False), ("auto", True), ("smart", True)])
def test_in_armor_a_boss_uses_its_abilities(tactics, used):
    arena = Arena("armor").pc("Ann", wounds=99).npc("Lich", wounds=3)
    arena.do(Give(["Lich"], Ability("Doom", do="take-out")))
    assert wins(arena, tactics, 20) == (not used)


@pytest.mark.parametrize(("text", "totals"), [("1d20", 20), ("1d6 + 1", 6), ("1d300 % 3", 3)])
def test_a_tape_is_fair_and_falls_the_same_way_again(text, totals):
    tapes = Tapes("1")
    thrown = [roll.total for roll in islice(tapes.of_amount(text), 30_000)]
    counts, even = Counter(thrown), 30_000 / totals
    assert len(counts) == totals
    # Chi-squared, at one in a thousand for 19 degrees of freedom.
    assert sum((count - even) ** 2 / even for count in counts.values()) < 43.8
    tapes.rewind("1")
    tapes.roll(6)
    assert [roll.total for roll in islice(tapes.of_amount(text), 50)] == thrown[:50]


def test_in_armor_the_npcs_fight_on_after_the_last_pc_falls():
    arena = Arena("armor").pc("Ann").npc("Dog", side="party")
    arena.npc("Troll", 3, wounds=4, armor="heavy")
    forecast = simulate(arena.fight, fights=50)
    assert (forecast.wins["foes"], forecast.stalemates) == (50, 0)
