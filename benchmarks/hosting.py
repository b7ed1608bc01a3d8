"""The bot beside a bare one, each a real process on the stand-in for Discord. Linux only.

An attack is timed from its leaving the gateway until the tracker's new state arrives.
"""

import asyncio
import itertools
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack, closing
from pathlib import Path

from tests.stand_in.server import StandIn

_channels = itertools.count(800_000_000_000_000_000)
_chance = random.Random(1)


class Rig(StandIn):
    def __init__(self, folder: Path, module: str) -> None:
        super().__init__(folder, f"sqlite:///{folder}/bot.db")
        self.module = module
        self.shown: dict[str, asyncio.Event] = {}
        self.sizes: dict[int, int] = {}

    async def __aenter__(self):
        await super().__aenter__()
        self.process = await self.start(self.module)
        return self

    def _route(self, call, body):
        if call[1] == "channels" and call[0] != "DELETE" and call[2] in self.shown:
            self.shown.pop(call[2]).set()
        return super()._route(call, body)

    async def fight(self, fighters: int = 20) -> int:
        """Every fighter has a line of their own on the tracker."""
        where = {"channel": next(_channels)}
        self.sizes[where["channel"]] = fighters
        if "baseline" in self.module:
            await self.do("start", where=where)
            return where["channel"]
        await self.do("fight start", system="hp", where=where)
        for n in range(fighters):
            await self.do("fight add", name=f"Fighter-{n}", hp=9999, side="ab"[n % 2], where=where)
        await asyncio.sleep(0.05)
        return where["channel"]

    async def attack(self, channel: int) -> float:
        by = _chance.randrange(self.sizes[channel])
        target = (by + _chance.choice((1, 3, 5))) % self.sizes[channel]
        options = {"by": f"Fighter-{by}", "target": f"Fighter-{target}"}
        command = self.command("attack", where={"channel": channel}, **options)
        shown = self.shown[str(channel)] = asyncio.Event()
        await self.deliver(command)
        await asyncio.wait_for(shown.wait(), 30)
        assert "attacks" in self.interactions.pop(command.payload["token"]).text
        return time.perf_counter() - command.sent_at

    async def flood(self, channels: list[int], each: int) -> float:
        """Commands a second."""

        async def busy(channel: int) -> None:
            for _ in range(each):
                await self.attack(channel)

        start = time.perf_counter()
        await asyncio.gather(*map(busy, channels))
        return len(channels) * each / (time.perf_counter() - start)

    def sql(self, statement: str, *values: object) -> list:
        with closing(sqlite3.connect(self.folder / "bot.db")) as database, database:
            return database.execute(statement, values).fetchall()

    def store_fights(self, total: int) -> None:
        ((stored,),) = self.sql("SELECT count(*) FROM fights")
        self.sql(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
            "INSERT INTO fights (guild_id, channel_id, version, tracker_version, state) "
            "SELECT i, i, 1, 1, (SELECT state FROM fights LIMIT 1) FROM n",
            total - stored,
        )

    @property
    def stored_bytes(self) -> int:
        return self.sql("PRAGMA page_count")[0][0] * self.sql("PRAGMA page_size")[0][0]

    @property
    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024


async def in_turns(count: int, *places: tuple[Rig, int]) -> list[list[float]]:
    """Milliseconds. The places take turns, so that a busy moment slows them all."""
    times: list[list[float]] = [[] for _ in places]
    for _ in range(count):
        for mine, (rig, channel) in zip(times, places, strict=True):
            mine.append(await rig.attack(channel) * 1000)
            await asyncio.sleep(0.005)
    return times


def row(what: str, ours: float, other: float, low: float = 0, high: float = 1e9) -> bool:
    target = f"at least {low}" if low else f"at most {high}"
    print(f"| {what} | {ours:,.1f} | {other:,.1f} | {ours / other:.2f} | {target} |", flush=True)
    return low <= ours / other <= high


async def measure(bot: Rig, twin: Rig, bare: Rig, commands: int) -> list[bool]:
    median = statistics.median
    print("| what | measured | compared with | ratio | target |\n|---|---|---|---|---|")
    places = (bot, await bot.fight()), (bare, await bare.fight())
    await in_turns(50, *places)
    bot.calls.clear()
    ours, theirs = await in_turns(1000, *places)
    reposts, calls = bot.count("POST /channels"), len(bot.calls)
    slowest = [statistics.quantiles(times, n=100)[98] for times in (ours, theirs)]
    met = [
        row("`/attack`, median ms; the baseline", median(ours), median(theirs), high=2),
        row("`/attack`, 99th percentile ms; the baseline", *slowest, high=2),
        row("calls in 1,000 attacks; 2 each and 1 for a repost", calls, 2000 + reposts, high=1),
    ]

    short, long, large = await bot.fight(), await bot.fight(), await bot.fight(200)
    await bot.flood([short], 500)
    await bot.flood([long], 5000)
    few, many, crowd = map(median, await in_turns(200, (bot, short), (bot, long), (bot, large)))
    met.append(row("ms after 5,000 commands; after 500", many, few, high=1.2))
    met.append(row("ms with 200 fighters; with 20", crowd, few, high=5))

    places = (bot, await bot.fight()), (twin, await twin.fight())
    bot.store_fights(10_000)
    twin.store_fights(1000)
    many, few = map(median, await in_turns(300, *places))
    met.append(row("ms with 10,000 fights stored; with 1,000", many, few, high=1.2))

    channels = {rig: [await rig.fight() for _ in range(100)] for rig in (bot, bare)}
    rates = [await rig.flood(channels[rig], 50) for rig in (bot, bare)]
    met.append(row("commands a second in 100 channels; the baseline", *rates, low=0.5))
    early, stored = bot.megabytes, bot.stored_bytes
    for rig in (bot, bare):
        await rig.flood(channels[rig], commands // 100)
    met.append(
        row("bytes stored by a command; 2 KB", (bot.stored_bytes - stored) / commands, 2048, high=1)
    )
    met.append(row("MB of memory; the baseline", bot.megabytes, bare.megabytes, high=1.5))
    met.append(row(f"MB after {commands:,} commands; before", bot.megabytes, early, high=1.05))
    return met


async def main(commands: str = "50000") -> int:
    async with AsyncExitStack() as stack:
        rigs = []
        for module in ("unpaused", "unpaused", "baseline"):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            rigs.append(await stack.enter_async_context(Rig(folder, f"benchmarks.{module}")))
        return int(not all(await measure(*rigs, int(commands))))


if __name__ == "__main__":
    sys.exit(asyncio.run(main(*sys.argv[1:])))
