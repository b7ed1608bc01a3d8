"""Time parsing, rolling and formatting beside the d20 library. The target is twice as fast."""

import sys
import timeit
from collections.abc import Callable
from functools import partial

import d20

from bot.dice import SystemDice, parse, render, roll

ROLLS = ["1d20", "2d6+1", "4d6kh3", "1d20+5+1d4", "8d6", "100d6"]
TARGET = 2

source = SystemDice()
peer = d20.Roller()


def ours(text: str, cold: bool) -> None:
    if cold:
        parse.cache_clear()
    render(roll(parse(text), source))


def theirs(text: str, cold: bool) -> None:
    if cold:
        peer._parse_cache.clear()
    str(peer.roll(text))


def best_of(*runs: Callable[[], None]) -> list[float]:
    """Time each run in microseconds. The runs take turns, so a busy moment slows them all."""
    rounds = [[timeit.timeit(run, number=300) / 300 for run in runs] for _ in range(15)]
    return [min(times) * 1e6 for times in zip(*rounds, strict=True)]


def main() -> int:
    print("| roll | caches | ours, µs | d20, µs | times as fast |\n|---|---|---|---|---|")
    ratios = []
    for cold in (True, False):
        for text in ROLLS:
            we, they = best_of(partial(ours, text, cold), partial(theirs, text, cold))
            ratios.append(they / we)
            caches = "cold" if cold else "warm"
            print(f"| `{text}` | {caches} | {we:.1f} | {they:.1f} | {they / we:.1f} |")
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
