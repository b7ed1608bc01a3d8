import json
import math

import pytest

from bot.cli import main
from bot.dice import SeededDice
from bot.odds.balance import balance
from bot.odds.opposition import of_entry, of_group
from bot.odds.simulation import simulate
from bot.refusal import Refusal
from bot.rules.actions import Enlist
from bot.rules.sheets.options import new_character
from bot.ui.advice.recommendations import Asked, balance_in_words
from tests.arena import Arena
from tests.odds.test_simulation import exported


def party(system="hp", **rules):
    return Arena(system, **rules).pc("Ann", hp=12).pc("Bo", hp=12)


def entry(**options):
    return new_character("Orc", options, pc=False)


@pytest.mark.parametrize("chance", [70, 10])
def test_it_agrees_with_trying_every_count(chance):
    def wins(count):
        return simulate(party().npc("Orc", count).fight, fights=500).wins["party"] / 500

    tried = {count: wins(count) for count in range(2, 7)}
    found = balance(of_entry(party().fight, entry()), chance, seconds=math.inf)
    assert found.chosen.count == min(tried, key=lambda it: abs(tried[it] - chance / 100))
    assert found.chosen.wins == pytest.approx(tried[found.chosen.count], abs=0.06)
    assert found.chosen.margin <= 0.02
    fallen = [it.fallen for it in found.curve]
    assert fallen[0] < fallen[-1] <= 2


@pytest.mark.parametrize(
    ("options", "count", "words"),
    [
        ({"hp": 99, "attack": 9}, 1, "Even one is too many"),
        ({"hp": 1, "ac": 1, "damage": "none"}, 50, "Even 50 are too few"),
    ],
)
def test_it_says_when_no_count_will_do(options, count, words):
    foes = of_entry(party().fight, entry(**options))
    found = balance(foes, fights=12)
    assert found.chosen.count == count
    assert words in balance_in_words(Asked(foes.fight, "attack"), foes, 70, found)


def test_a_group_grows_by_unhurt_copies_and_shrinks_from_its_end():
    arena = party().npc("Orc", 3, hp=9, area="gate").hit("Orc 3", damage="4")
    foes = of_group(arena.hit("Orc 1", damage="9").fight, "orc 2")

    def orcs(count):
        fighters = foes.with_count(count, SeededDice(0)).fighters.values()
        return [(it.name, it.hp) for it in fighters if it.area == "gate"]

    assert orcs(1) == [("Orc 1", 0), ("Orc 2", 9)]
    assert orcs(3) == [("Orc 1", 0), ("Orc 2", 9), ("Orc 3", 5), ("Orc 4", 9)]


def test_a_lone_foe_can_be_given_one_companion():
    foes = of_group(party().npc("Orc").fight, "Orc")
    assert foes.with_count(2, SeededDice(0)).names[2:] == ["Orc", "Orc 2"]


def test_hit_points_are_rolled_anew_for_each_fight():
    """An average of 50 never falls to one blow, but one in six of these does."""
    hero = Arena("hp", hitpoints="roll").pc("Ann", hp=1, ac=1, attack=30, damage="30")
    foes = of_entry(hero.fight, entry(hp=105, hit_dice="1d6 * 30", attack=30))
    assert balance(foes, fights=400).chosen.wins == pytest.approx(1 / 12, abs=0.04)


def test_the_hidden_change_nothing():
    arena = party().npc("Orc", 2)
    seen = balance(of_group(arena.fight, "Orc"), fights=30)
    arena.do(Enlist(entry(hp=99), 50, hidden=True))
    assert balance(of_group(arena.fight, "Orc"), fights=30) == seen


@pytest.mark.parametrize(
    ("name", "cause"), [("Ann", "is a PC"), ("Mule", "own side"), ("foes", "Name Orc or Imp")]
)
def test_what_is_no_group_of_foes_is_refused(name, cause):
    arena = party().npc("Mule", side="party").npc("Orc", 2).npc("Imp")
    with pytest.raises(Refusal, match=cause):
        of_group(arena.fight, name)


def test_the_shell_command(tmp_path, capsys):
    fight, file = party().npc("Orc", 9).fight, tmp_path / "fight.json"
    file.write_text(json.dumps(exported(fight)), encoding="utf-8")
    words = ["balance", str(file), "--like", "Orc", "--json", "--seed", "1", "--fights", "100"]
    assert main(words) == 0
    found = json.loads(capsys.readouterr().out)
    alone = balance(of_group(fight, "Orc"), fights=100, seed=1).chosen
    assert (found["count"], found["wins"], found["fights"]) == (alone.count, alone.wins, 100)
    assert found["count"] < 9
    assert main([*words, "--chance", "0.7"]) == 2


def test_a_morale_roll_in_the_setting_up_is_rolled_for_each_fight():
    arena = party().npc("Orc", 4, stats="ML 7", hp=20).policy("Orc 2", morale="surrender")
    arena.hit("Orc 1", 1, 1, damage="20")
    # With one orc left, half of the side is down, and it surrenders on 15 rolls of 36.
    foes = of_group(arena.fight, "Orc")
    wins = [balance(foes, 99, fights=150, seed=seed).curve[0].wins for seed in range(4)]
    assert max(wins) < 1 and max(wins) - min(wins) < 0.15


def test_the_new_foe_is_not_blamed_for_those_already_there():
    foes = of_entry(party().npc("Giant", 3, hp=60, damage="3d6").fight, entry())
    found = balance(foes, fights=30)
    words = balance_in_words(Asked(foes.fight, "attack"), foes, 70, found)
    assert "The other foes are already too many" in words and "Even one" not in words


def test_foes_who_arrive_are_counted_afresh_for_each_fight():
    def wins(**count):
        arrival = Enlist(entry(), **count)
        return simulate(party().fight, fights=300, arrival=arrival).wins["party"] / 300

    assert wins(count=1) > 0.95 and wins(count=9) < 0.05
    assert wins(count_dice="1d2*8-7") == pytest.approx(0.5, abs=0.1)
