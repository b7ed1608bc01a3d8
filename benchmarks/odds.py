"""Time exact odds beside icepool, one simulated attack, and advice.

Name `rolls`, `attacks` or `advice` to run only those parts.
"""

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
from bot.rules.fight import Fight
from tests.arena import Arena

# Each row has our notation, the same roll in icepool, and how many times as fast ours must be.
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


def plain(system: str) -> Arena:
    arena = Arena(system).npc("Orc", 6)
    for name in "ABCD":
        arena.pc(name, armor="light", str=1)
    return arena


def monsters(system: str) -> Arena:
    """Set four PCs against three ghouls and a troll, which have routines, abilities and morale."""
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
    """Time each run in seconds of CPU. The runs take turns, so a busy moment slows them all."""
    timers = [timeit.Timer(run, timer=time.process_time) for run in runs]
    times = [[timer.timeit(1) for timer in timers] for _ in range(rounds)]
    return [min(each) for each in zip(*times, strict=True)]


def rolls() -> bool:
    met = True
    print("| roll | ours, ms | icepool, ms | times as fast |\n|---|---|---|---|")
    for text, theirs, target in ROLLS:
        we, they = cold(text, "distributions(command)", theirs)
        met &= they / we >= target
        print(f"| `{text}` | {we * 1e3:.2f} | {they * 1e3:.2f} | {they / we:.2f} |")
    return met


def attacks() -> None:
    """Time one simulated attack, with its share of initiative and of setting the fight up."""
    print("| fight | system | one attack, µs |\n|---|---|---|")
    for make in (plain, monsters):
        for system in SYSTEMS:
            play = partial(count_attacks, make(system).fight)
            (seconds,) = fastest(play, rounds=5)
            print(f"| {make.__name__} | `{system}` | {seconds / play() * 1e6:.1f} |")


def count_attacks(fight: Fight) -> int:
    """Simulate the fight 500 times, always with the same dice, and count the attacks."""
    bouts, count = Bouts(fight, "1"), 0
    for _ in range(500):
        bouts.play(inf)
        count += sum(fighter.tally.attacks for fighter in bouts.fight.fighters.values())
    return count


def advice() -> None:
    """Time each kind of advice with its default tactics, beside a forecast of the same fight."""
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
        ratios = f"{ranking / forecast:.1f} | {balancing / fairs:.1f}"
        print(f"| `{system}` | {forecast * 1e3:.0f} | {ratios} |")


def main(*named: str) -> int:
    met = True
    for part in (rolls, attacks, advice):
        if not named or part.__name__ in named:
            # Only `rolls` has targets.
            met &= part() is not False
            print()
    return int(not met)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
