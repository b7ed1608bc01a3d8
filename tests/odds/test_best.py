import ast
import json
import math
import random
from contextlib import suppress
from pathlib import Path

import pytest

from bot.cli import main
from bot.dice import SeededDice
from bot.importers.starter_abilities import starter_abilities
from bot.odds.best import rank
from bot.odds.candidates import MOST, candidates
from bot.refusal import Refusal
from bot.rules import engine
from bot.rules.actions import Attack, Breath, Give, SetCondition, Use
from bot.rules.fight import Answer
from bot.rules.sheets.ability import Ability
from bot.ui.advice.recommendations import Asked, command, ranking_in_words
from tests.arena import Arena
from tests.odds import solver
from tests.odds.solver import Duellist
from tests.odds.test_simulation import exported
from tests.rules.test_random_fights import any_action, members


def assert_within_margins(ranking, truth):
    assert {command(it.move) for it in ranking.moves} >= set(truth)
    for it in ranking.moves:
        if command(it.move) in truth:
            assert abs(it.wins - truth[command(it.move)]) <= it.margin, it
    assert command(ranking.moves[0].move) == max(truth, key=truth.get)


def test_the_solver_shares_no_code_with_the_engine():
    tree = ast.parse(Path(solver.__file__).read_text(encoding="utf-8"))
    imports = [it for it in ast.walk(tree) if isinstance(it, ast.Import | ast.ImportFrom)]
    assert {it.module for it in imports} == {"collections", "itertools", "typing"}


@pytest.mark.parametrize(
    ("tactics", "first"), [("attack", True), ("attack", False), ("careful", True)]
)
def test_a_solved_stagger_duel(tactics, first):
    # Low armor classes keep a careful duel short.
    arena = Arena("stagger").pc("Mira", ac=7).npc("Orc", ac=5, attack=1).hit("Mira", by="Orc")
    arena.next(6, 1) if first else arena.next(1, 6).next()
    careful = tactics == "careful"
    mira, orc = Duellist(7, hd=8, careful=careful), Duellist(5, attack=1, careful=careful)

    def chance(hero, move):
        return solver.stagger(hero, orc, ("staggered", "solid"), move, first=first)

    truth = {
        "/breath by:Mira": chance(mira, "breath"),
        "/attack target:Orc by:Mira": chance(mira, "attack"),
        "/attack target:Orc by:Mira weapon:fists": chance(mira._replace(die=2), "attack"),
    }
    assert_within_margins(rank(arena.fight, "Mira", tactics, seed=1, seconds=math.inf), truth)


def test_a_solved_duel_on_hit_points():
    arena = Arena("hp").pc("Mira").npc("Orc", hp=9, ac=13).next(6, 1)
    arena.do(Give(["Mira"], Ability("Dart", damage="1d8", uses=1)))
    mira, orc = Duellist(hp=8), Duellist(13, hp=9)
    truth = {
        "/use ability:Dart target:Orc by:Mira": solver.hit_points(mira, orc, 8, first=True),
        "/attack target:Orc by:Mira": solver.hit_points(mira, orc, "attack", first=True),
        "/attack target:Orc by:Mira weapon:fists": solver.hit_points(
            mira._replace(die=2), orc, "attack", first=True
        ),
    }
    assert_within_margins(rank(arena.fight, "Mira", seconds=math.inf), truth)


def test_a_solved_armor_duel():
    arena = Arena("armor").pc("Mira", wounds=3, str=1, stats="Att 1 x sword or 1 x greatsword")
    arena.npc("Orc", wounds=4).policy("Mira", stay="yield")
    truth = {
        "/attack target:Orc by:Mira": solver.armor(3, 4, 1, 1),
        "/attack target:Orc by:Mira weapon:greatsword": solver.armor(3, 4, 2, 1),
    }
    assert_within_margins(rank(arena.fight, "Mira", seconds=math.inf), truth)


def test_alike_targets_count_once():
    arena = Arena("hp").pc("Mira").npc("Orc", 4).npc("Imp", master="Orc 4")
    arena.hit("Orc 2", damage="2")
    moves, _ = candidates(arena.fight, arena["Mira"])
    swords = {it.move.target: it.alike for it in moves if not it.move.weapon}
    assert swords == {"Orc 1": ["Orc 3"], "Orc 2": [], "Orc 4": [], "Imp": []}


def test_over_the_limit_every_kind_of_move_is_kept():
    arena = Arena("stagger").pc("Mira").hit("Mira", damage="1")
    for number in range(25):
        arena.npc(f"Foe{number}", ac=number)
    arena.do(Give(["Mira"], Ability("Howl", who="foes", condition="shaken")))
    moves, left_out = candidates(arena.fight, arena["Mira"])
    assert (len(moves), left_out) == (MOST, 52 - MOST)
    assert {type(it.move) for it in moves} == {Attack, Breath, Use}


def test_the_hopeless_are_dropped_and_equals_are_called_close():
    arena = Arena("hp").pc("Mira", hp=12).npc("Orc", hp=3).npc("Twin", hp=3, save=15).next(6, 1)
    ranking = rank(arena.fight, "Mira", seconds=math.inf)
    assert [it.close for it in ranking.moves] == [True, True, False, False]
    assert ranking.moves[3].fights * 3 < ranking.moves[0].fights
    assert "Moves 1 and 2 **cannot be told" in ranking_in_words(
        Asked(arena.fight, "attack"), ranking
    )


def test_an_open_question_ranks_its_answers():
    arena = (
        Arena("hp").pc("King", arts=3, hp=6).npc("Orc", weapon="greatsword", damage="2d10", hp=20)
    )
    arena.hit("King", 1, 1, by="Orc")
    ranking = rank(arena.fight, "Orc", fights=100)
    assert (ranking.by, [it.move for it in ranking.moves]) == (
        "King",
        [Answer("yes"), Answer("no")],
    )


def test_it_says_when_time_ran_out(monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr("time.perf_counter", lambda: next(ticks))
    fight = Arena("hp").pc("Mira").npc("Orc").fight
    ranking = rank(fight, "Mira", seconds=300)
    assert ranking.moves[0].margin > 0.1
    assert "Time ran out" in ranking_in_words(Asked(fight, "attack"), ranking)
    with pytest.raises(Refusal, match="too long"):
        rank(fight, "Mira", seconds=0)


def test_one_who_cannot_act_has_no_move():
    arena = Arena("hp").pc("Mira").npc("Orc").do(SetCondition("Mira", "held", effect="cannot-act"))
    with pytest.raises(Refusal, match="keeps Mira from acting"):
        rank(arena.fight, "Mira")


def test_the_shell_command(tmp_path, capsys):
    fight, file = Arena("hp").pc("Mira").pc("Ox").npc("Orc").fight, tmp_path / "fight.json"
    file.write_text(json.dumps(exported(fight)), encoding="utf-8")
    assert (
        main(["advise", str(file), "--by", "mir", "--json", "--seed", "5", "--fights", "80"]) == 0
    )
    moves = json.loads(capsys.readouterr().out)["moves"]
    alone = rank(fight, "Mira", fights=80, seed=5).moves
    assert [(it["command"], it["wins"], it["fights"]) for it in moves] == [
        (command(it.move), it.wins, 80) for it in alone
    ]
    assert main(["advise", str(file)]) == 2
    assert "--by with Mira or Ox" in capsys.readouterr().err


@pytest.mark.parametrize("system", ["stagger", "hp", "armor"])
def test_every_move_in_a_random_fight_is_legal_and_can_be_played_on(system):
    known = [it for kind in starter_abilities().values() for it in kind]
    for seed in range(6):
        chance, dice = random.Random(seed), SeededDice(seed)
        fight = members(system, chance)
        for name in fight.names * 2:
            fight, _ = engine.act(fight, Give([name], chance.choice(known)), dice)
        while not fight.question and chance.random() < 0.9:
            with suppress(Refusal):
                fight, _ = engine.act(fight, any_action(fight, chance), dice)
        up = [it for it in fight.fighters.values() if it.status == "up" and it.can_act]
        if len(fight.sides_up) > 1 and any(it.owner for it in up):
            tactics = ("smart", "auto", "careful")[seed % 3]
            assert rank(fight, chance.choice(up).name, tactics, fights=1, seed=seed).moves
