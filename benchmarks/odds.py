"""Exact odds beside icepool alone, and a simulated attack beside a bare loop."""

import random
import subprocess
import sys
import timeit

from bot.dice import SeededDice
from bot.odds.bout import Bouts
from bot.rules.events import Roll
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
MOST_FOR_AN_ATTACK = 20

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

    rounds = [[once(statement) for statement in statements] for _ in range(5)]
    return [min(times) for times in zip(*rounds, strict=True)]


class Counting(Bouts):
    """Notes the sides of every die."""

    sides: list[int]

    def roll(self, sides: int, count: int = 1) -> Roll:
        self.sides += [sides] * count
        return super().roll(sides, count)


def play(bouts: Bouts) -> int:
    attacks = 0
    for _ in range(500):
        bouts.play(float("inf"))
        attacks += sum([fighter.tally.attacks for fighter in bouts.fight.fighters.values()])
    return attacks


def bare(dice: list[int]) -> int:
    roll, high = SeededDice(1).roll, 0
    for sides in dice:
        if roll(sides) >= 4:
            high += 1
    return high


def inlined(dice: list[int]) -> int:
    draw, high = random.Random(1).random, 0
    for sides in dice:
        if int(draw() * sides) + 1 >= 4:
            high += 1
    return high


def per_attack(system: str) -> list[float]:
    """Microseconds: simulated, with its share of initiative and set-up; bare; and inlined."""
    arena = Arena(system).npc("Orc", 6)
    for name in "ABCD":
        arena.pc(name, armor="light", str=1)
    counting = Counting(arena.fight, "1")
    counting.sides = dice = []
    attacks = play(counting)
    runs = (lambda: play(Bouts(arena.fight, "1")), lambda: bare(dice), lambda: inlined(dice))
    rounds = [[timeit.timeit(run, number=1) for run in runs] for _ in range(9)]
    return [min(times) / attacks * 1e6 for times in zip(*rounds, strict=True)]


def main() -> int:
    met = True
    print("| roll | ours, ms | icepool, ms | times as fast |\n|---|---|---|---|")
    for text, theirs, target in ROLLS:
        we, they = cold(text, "distributions(command)", theirs)
        met &= they / we >= target
        print(f"| `{text}` | {we * 1e3:.2f} | {they * 1e3:.2f} | {they / we:.2f} |")
    print("\n| system | attack, µs | times a bare loop | times an inlined one |\n|---|---|---|---|")
    for system in ("stagger", "hp", "armor"):
        we, loop, tightest = per_attack(system)
        met &= we / loop <= MOST_FOR_AN_ATTACK
        print(f"| `{system}` | {we:.1f} | {we / loop:.1f} | {we / tightest:.1f} |")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
