"""Time `/me` and `/gear` in a party of 50 who each carry 200 kinds of gear, beside `/attack`."""

import argparse
import asyncio
import itertools
import statistics
import string
import sys

from benchmarks.figures import HEADING, Figure
from benchmarks.rig import Rig, Where, running
from bot.services.party.members import MOST_MEMBERS
from tests.stand_in.server import GM

_WORDS = ["".join(pair) for pair in itertools.product(string.ascii_lowercase, repeat=2)]
GEAR = ", ".join(f"2 {word}q charm" for word in _WORDS[:200])


async def full_party(rig: Rig) -> Where:
    where = rig.somewhere()
    await rig.must("party create", where, name="The Many", system="hp")
    for number in range(1, MOST_MEMBERS + 1):
        player = where | {"user": GM + number}
        await rig.must("character generate", player, name=f"Hero-{number}")
        await rig.must("party join", player)
        await rig.must("gear", player, items=GEAR)
    return where


async def measure(rig: Rig, party: Where, place: str, repeats: int) -> list[Figure]:
    """Compare with an attack in an ordinary fight of 20. The commands take turns."""
    player, fight = party | {"user": GM + 1}, await rig.fight()
    commands: dict[str, tuple[str, Where, dict[str, str]]] = {
        "/attack": ("attack", fight, {"by": "Fighter-0", "target": "Fighter-1"}),
        "/me": ("me", player, {}),
        "/gear, to look": ("gear", player, {}),
        "/gear, to change": ("gear", player, {"items": "1 gp, 1 aaq charm"}),
    }
    times: dict[str, list[float]] = {label: [] for label in commands}
    for _ in range(repeats):
        for label, (name, where, options) in commands.items():
            command = rig.command(name, where=where, **options)
            times[label].append(await rig.answer_time(command))
            assert not (await command.reply()).refused, label
            await asyncio.sleep(0.05)
    attack = statistics.median(times.pop("/attack"))
    return [
        Figure(f"{label}, {place}, ms", statistics.median(taken), attack, high=3)
        for label, taken in times.items()
    ]


async def main(repeats: int) -> int:
    async with running("benchmarks.unpaused") as rig:
        party = await full_party(rig)
        figures = await measure(rig, party, "between fights", repeats)
        await rig.must("fight start", party, party=True)
        figures += await measure(rig, party, "in the party's fight", repeats)
    print(HEADING, *figures, sep="\n")
    return int(not all(figure.met for figure in figures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=30, help="how often to time each command")
    sys.exit(asyncio.run(main(parser.parse_args().repeats)))
