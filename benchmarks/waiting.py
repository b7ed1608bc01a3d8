"""Time what a member waits for: each command, from its arrival to its answer. Linux only.

Odds are compared with an earlier commit, and attacks and memory with a bare bot. Each of the three
is a real process on the stand-in for Discord.
"""

import argparse
import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from benchmarks.figures import HEADING, Figure
from benchmarks.rig import Rig, Where, attack_times, attacks_a_second, running
from benchmarks.unpaused import IDLE_SECONDS
from tests.stand_in.server import GM, ROOT

EARLIER = "80f10a5"
# Each row has a command, its options, and the highest ratio to the earlier commit's time.
ODDS = [
    ("odds roll", {"dice": "4d6kh3"}, 0.25),
    ("odds attack", {"by": "Ash", "target": "Orc 1"}, 0.25),
    ("odds fight", {}, 0.6),
    ("odds best", {"by": "Ash"}, 1.5),
]


async def four_against_five(rig: Rig, system: str) -> Where:
    where = rig.somewhere()
    await rig.must("fight start", where, system=system)
    for number, name in enumerate(("Ash", "Birch", "Cedar", "Dogwood"), 1):
        await rig.must("join", where | {"user": GM + number}, name=name)
    await rig.must("fight add", where, name="Orc", count=5)
    if system != "armor":
        await rig.must("next", where, rolls="6 1")
    return where


async def odds(bot: Rig, earlier: Rig, system: str, repeats: int) -> AsyncIterator[Figure]:
    places = [(rig, await four_against_five(rig, system)) for rig in (bot, earlier)]

    async def ask_both(name: str, options: dict[str, str]) -> list[float]:
        times = []
        for rig, where in places:
            command = rig.command(name, where=where, **options)
            times.append(await rig.answer_time(command))
            # A real answer ends by saying how it was worked out.
            assert "Exact" in command.text or "simulated" in command.text, command.text
        return times

    # The earlier commit was only just unpacked, and must not pay for compiling its modules.
    await earlier.must("odds roll", places[1][1], dice="4d6kh3")
    what = f"`/odds roll` that starts a worker, ms; {EARLIER}"
    yield Figure(what, *await ask_both(*ODDS[0][:2]))
    for name, options, target in ODDS:
        times = [await ask_both(name, options) for _ in range(repeats)]
        medians = map(statistics.median, zip(*times, strict=True))
        yield Figure(f"`/{name}`, median ms; {EARLIER}", *medians, high=target)


async def attacks(bot: Rig, bare: Rig) -> AsyncIterator[Figure]:
    places = (bot, await bot.fight()), (bare, await bare.fight())
    await attack_times(50, *places)
    medians = map(statistics.median, await attack_times(300, *places))
    yield Figure("`/attack`, median ms; the bare bot", *medians, high=1.5)
    rates = await attacks_a_second(3, {rig: await rig.fights(100) for rig in (bot, bare)})
    yield Figure("attacks a second in 100 channels; the bare bot", *rates, low=0.6)


async def memory(bot: Rig, bare: Rig) -> AsyncIterator[Figure]:
    await bot.must("odds roll", bot.somewhere(), dice="4d6kh3")
    yield Figure("MB with a warm worker; the bare bot", bot.megabytes(), bare.megabytes())
    # A process that does not stop is counted in the figure.
    with suppress(TimeoutError):
        await bot.until(lambda: not bot.child_ids(), IDLE_SECONDS + 5)
    what = "MB after the workers have gone idle; the bare bot"
    yield Figure(what, bot.megabytes(), bare.megabytes(), high=1.5)


async def main(args: argparse.Namespace, earlier_tree: str) -> int:
    started, missed = time.monotonic(), False
    async with (
        running("benchmarks.unpaused") as bot,
        running("bot", PYTHONPATH=earlier_tree) as earlier,
        running("benchmarks.baseline") as bare,
    ):
        print(HEADING)
        parts = odds(bot, earlier, args.system, args.repeats), attacks(bot, bare), memory(bot, bare)
        for part in parts:
            async for figure in part:
                print(figure, flush=True)
                missed |= not figure.met
    print(f"\nThat took {time.monotonic() - started:.0f} seconds.")
    return int(missed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--system", choices=("stagger", "hp", "armor"), default="stagger")
    parser.add_argument("--repeats", type=int, default=5, help="how often to ask for each odds")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", EARLIER], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        sys.exit(asyncio.run(main(arguments, folder)))
