"""Measure the bot under load and over time, as a real process. Linux only."""

import argparse
import asyncio
import os
import statistics
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass

from benchmarks import fairness
from benchmarks.figures import HEADING, Figure
from benchmarks.rig import attack_times, attacks_a_second, running

Figures = AsyncIterator[Figure]


@dataclass
class Plan:
    attacks: int
    """How many attacks are timed one at a time, on each side of a comparison."""
    rounds: int
    """How many times five attacks are sent in each of 100 channels."""
    commands: int
    """How many commands are sent while the growth of memory and database is watched."""
    postgres: str | None


async def attack(plan: Plan) -> Figures:
    async with running("benchmarks.unpaused") as bot, running("benchmarks.baseline") as bare:
        places = (bot, await bot.fight()), (bare, await bare.fight())
        await attack_times(50, *places)
        bot.calls.clear()
        times = await attack_times(plan.attacks, *places)
        allowed = 2 * plan.attacks + bot.count("POST /channels")
        slowest = [statistics.quantiles(it, n=100)[98] for it in times]
        yield Figure("`/attack`, 99th percentile ms; the bare bot", *slowest)
        what = f"calls in {plan.attacks:,} attacks; 2 each and 1 for a repost"
        yield Figure(what, len(bot.calls), allowed, high=1)

        channels = await bot.fights(100)
        await bot.flood(channels, 5 * plan.rounds)
        early, stored, each = bot.megabytes(), bot.stored_bytes, max(1, plan.commands // 100)
        await bot.flood(channels, each)
        growth = (bot.stored_bytes - stored) / (100 * each)
        yield Figure("bytes stored by a command; 2 KB", growth, 2048, high=1)
        yield Figure(f"MB after {100 * each:,} commands; before", bot.megabytes(), early, high=1.05)


async def size(plan: Plan) -> Figures:
    async with running("benchmarks.unpaused") as bot, running("benchmarks.unpaused") as twin:
        short, long, large = await bot.fight(), await bot.fight(), await bot.fight(200)
        await bot.lengthen(short, 500)
        await bot.lengthen(long, 5000)
        times = await attack_times(plan.attacks // 5, (bot, short), (bot, long), (bot, large))
        few, many, crowd = map(statistics.median, times)
        yield Figure("ms after 5,000 commands; after 500", many, few, high=1.2)
        yield Figure("ms with 200 fighters; with 20", crowd, few, high=5)

        places = (bot, await bot.fight()), (twin, await twin.fight())
        bot.store_fights(10_000)
        twin.store_fights(1000)
        many, few = map(statistics.median, await attack_times(plan.attacks // 3, *places))
        yield Figure("ms with 10,000 fights stored; with 1,000", many, few, high=1.2)


async def neighbours(_: Plan) -> Figures:
    async with running("benchmarks.unpaused") as bot:
        async for figure in fairness.measure(bot):
            yield figure


async def postgresql(plan: Plan) -> Figures:
    for count, processes in [(1, "one process"), (2, "two processes")] if plan.postgres else []:
        async with (
            running("benchmarks.unpaused", plan.postgres, count) as bot,
            running("benchmarks.baseline", plan.postgres, count) as bare,
        ):
            channels = {rig: await rig.fights(100) for rig in (bot, bare)}
            what = f"PostgreSQL, {processes}: commands a second in 100 channels; the bare bot"
            yield Figure(what, *await attacks_a_second(max(1, plan.rounds // 2), channels))
            places = [(rig, channels[rig][0]) for rig in channels]
            times = map(statistics.median, await attack_times(plan.attacks // 3, *places))
            yield Figure(f"PostgreSQL, {processes}: `/attack`, median ms; the bare bot", *times)


PARTS = {part.__name__: part for part in (attack, size, neighbours, postgresql)}


async def main(args: argparse.Namespace) -> int:
    attacks, rounds, commands = (300, 3, 1000) if args.quick else (1000, 10, 50_000)
    plan, missed = Plan(attacks, rounds, args.commands or commands, args.postgres), False
    print(HEADING)
    for name in args.only or PARTS:
        async for figure in PARTS[name](plan):
            print(figure, flush=True)
            missed |= not figure.met
    if not plan.postgres:
        print("\nPostgreSQL was not timed: give --postgres URL.")
    return int(missed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="?", type=int, help="how many to watch memory over")
    parser.add_argument("--quick", action="store_true", help="fewer samples: about two minutes")
    parser.add_argument("--only", nargs="+", choices=PARTS, help="these parts alone")
    parser.add_argument(
        "--postgres",
        metavar="URL",
        default=os.environ.get("TEST_POSTGRES_URL"),
        help="a server on which databases may be created; by default TEST_POSTGRES_URL",
    )
    sys.exit(asyncio.run(main(parser.parse_args())))
