"""Exact odds beside icepool, a simulated attack beside an inlined loop, advice beside a forecast.

Name `rolls`, `attacks` or `advice` to run only those.
"""

import random
import subprocess
import sys
import time
import timeit
from functools import partial
from math import inf

from bot.dice import SeededDice
from bot.importers.starter_abilities import starter_abilities
from bot.odds import opposition
from bot.odds.balance import balance
from bot.odds.best import rank
from bot.odds.bout import Bouts
from bot.odds.candidates import candidates
from bot.odds.simulation import simulate
from bot.rules.actions import Give
from tests.arena import Arena

# Ours, icepool's way of saying it, and how many times as fast ours must be.
ROLLS = [
    ("100d6", "100 @ d6", 10),
    ("300d6", "300 @ d6", 10),
    ("1d20", "Die(range(1, 21))", 1 / 1.2),
    ("2d6+1", "2 @ d6 + 1", 1 / 1.2),
    ("2d20kh1", "d20.highest(2, 1)", 1 / 1.2),
    ("4d6kh3", "d6.highest(4, 3)", 1 / 1.2),
    ("10d10kh5", "d10.highest(10, 5)", 1 / 1.2),
    ("30d20kh10", "d20.highest(30, 10)", 1 / 1.2),
    ("3d6!", "3 @ d6.explode(depth=12)", 1 / 1.2),
    ("8d6ro1", "8 @ d6.reroll([1], depth=1)", 1 / 1.2),
    ("20d6>=4", "20 @ (d6 >= 4)", 1 / 1.2),
    ("1d20*1d6", "d20 * d6", 1 / 1.2),
]
MOST_FOR_AN_ATTACK = {"plain": 20, "monsters": 40}
MOST_FOR_RANKING, MOST_FOR_BALANCING = 3, 5
SYSTEMS = ("stagger", "hp", "armor")

# icepool keeps what it has worked out, so each timing has a process of its own.
_TIMING = """
import time
from icepool import Die, d, d6, d10, d20
from bot.dice import parse
from bot.odds.roll import distributions
distributions(parse("3d3kh2+2d3kh1")), d(5).highest(3, 2) + d(5).highest(2, 1)
command = parse({text!r})
start = time.perf_counter()
{statement}
print(time.perf_counter() - start)
"""


def cold(text: str, *statements: str) -> list[float]:
    def once(statement: str) -> float:
        program = _TIMING.format(text=text, statement=statement)
        return float(subprocess.check_output([sys.executable, "-c", program]))

    rounds = [[once(statement) for statement in statements] for _ in range(15)]
    return [min(times) for times in zip(*rounds, strict=True)]


class Counting(Bouts):
    """Notes the sides of every die."""

    sides: list[int]

    def roll(self, sides, count=1, by=None):
        self.sides += [sides] * count
        return super().roll(sides, count)

    def roll_amount(self, amount, by=None):
        self.sides += [it.sides for it in amount.command.rolls[0].dice for _ in range(it.count)]
        return super().roll_amount(amount)


def play(bouts: Bouts) -> int:
    attacks = 0
    for _ in range(500):
        bouts.play(float("inf"))
        attacks += sum([fighter.tally.attacks for fighter in bouts.fight.fighters.values()])
    return attacks


def inlined(dice: list[int]) -> int:
    draw, high = random.Random(1).random, 0
    for sides in dice:
        if int(draw() * sides) + 1 >= 4:
            high += 1
    return high


def plain(system: str) -> Arena:
    arena = Arena(system).npc("Orc", 6)
    for name in "ABCD":
        arena.pc(name, armor="light", str=1)
    return arena


def monsters(system: str) -> Arena:
    """Three ghouls and a troll, each with a routine, an ability and morale, against four PCs."""
    arena = Arena(system).npc(
        "Ghoul", 3, hp=9, morale=9, stats="Att 2 x claw (1d3), 1 x bite (1d3)"
    )
    arena.npc("Troll", hp=20, wounds=3, morale=10, stats="Att 2 x claw (1d6), 1 x bite (1d10)")
    for name in "ABCD":
        arena.pc(name, armor="light", str=1, hp=24, wounds=3, ac=16, attack=3)
    known = {it.name.removesuffix(" (wounds)"): it for it in starter_abilities()["armor"]}
    if system != "armor":
        known = {
            it.name: it for kind in ("tricks", "techniques") for it in starter_abilities()[kind]
        }
    arena.do(Give(["Ghoul 1", "Ghoul 2", "Ghoul 3"], known["Ghoul's Touch"]))
    return arena.do(Give(["Troll"], known["Regeneration"])).do(Give(["A"], known["Riposte"]))


def fastest(*runs, rounds: int = 9) -> list[float]:
    """Seconds of CPU. The runs take turns, so that a busy moment slows them all."""
    timers = [timeit.Timer(run, timer=time.process_time) for run in runs]
    times = [[timer.timeit(1) for timer in timers] for _ in range(rounds)]
    return [min(each) for each in zip(*times, strict=True)]


def per_attack(arena: Arena) -> list[float]:
    """Microseconds: simulated, with its share of initiative and set-up; and inlined."""
    counting = Counting(arena.fight, "1")
    counting.sides = dice = []
    attacks = play(counting)
    times = fastest(lambda: play(Bouts(arena.fight, "1")), lambda: inlined(dice))
    return [seconds / attacks * 1e6 for seconds in times]


def rolls() -> bool:
    met = True
    print("| roll | ours, ms | icepool, ms | times as fast |\n|---|---|---|---|")
    for text, theirs, target in ROLLS:
        we, they = cold(text, "distributions(command)", theirs)
        met &= they / we >= target
        print(f"| `{text}` | {we * 1e3:.2f} | {they * 1e3:.2f} | {they / we:.2f} |")
    return met


def attacks() -> bool:
    met = True
    print("| fight | system | attack, µs | times an inlined loop | target |\n|---|---|---|---|---|")
    for fight in (plain, monsters):
        for system in SYSTEMS:
            (we, loop), most = per_attack(fight(system)), MOST_FOR_AN_ATTACK[fight.__name__]
            met &= we / loop <= most
            target = f"{most}{', missed' * (we / loop > most)}"
            print(f"| {fight.__name__} | `{system}` | {we:.1f} | {we / loop:.1f} | {target} |")
    return met


def advice() -> bool:
    """Each with its command's own default tactics, beside `/odds fight` of the same fight."""
    met = True
    print("| system | /odds fight, ms | 12 moves, times that | balancing, times its own |")
    print("|---|---|---|---|")
    for system in SYSTEMS:
        arena = Arena(system)
        for name in "ABCD":
            arena.pc(name, armor="light", str=1, hp=12, wounds=2)
        for number, name in enumerate(("Orc", "Gnoll", "Bandit", "Cultist", "Wolf", "Ghoul")):
            arena.npc(name, ac=9 + number, hp=3 + number, wounds=1 + number % 3)
        fight = arena.fight if system == "armor" else arena.next(6, 1).fight
        assert len(candidates(fight, fight.named("A"))[0]) == 12
        foes = opposition.of_group(plain(system).fight, "Orc")
        fair = foes.with_count(balance(foes, plan="auto", seconds=inf).chosen.count, SeededDice(0))
        forecast, ranking, fairs, balancing = fastest(
            partial(simulate, fight),
            partial(rank, fight, "A", "auto", seconds=inf),
            partial(simulate, fair),
            partial(balance, foes, plan="auto", seconds=inf),
            rounds=3,
        )
        ratios = (ranking / forecast, MOST_FOR_RANKING), (balancing / fairs, MOST_FOR_BALANCING)
        met &= all(ratio <= most for ratio, most in ratios)
        cells = " | ".join(f"{ratio:.1f}{', missed' * (ratio > most)}" for ratio, most in ratios)
        print(f"| `{system}` | {forecast * 1e3:.0f} | {cells} |")
    return met


def main(*named: str) -> int:
    met = True
    for part in (rolls, attacks, advice):
        if not named or part.__name__ in named:
            met &= part()
            print()
    return int(not met)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
