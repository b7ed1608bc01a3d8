"""Run the bot or the bare bot as real processes on a stand-in for Discord, and load them."""

import asyncio
import itertools
import json
import random
import re
import sqlite3
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from pathlib import Path

from msgspec.structs import replace

from bot.storage.database import Database
from bot.storage.queries import fights
from tests.conftest import new_postgres_database
from tests.stand_in.server import GUILD, Interaction, StandIn

Where = dict[str, int]

_channels = itertools.count(800_000_000_000_000_000)
_chance = random.Random(1)


class Rig(StandIn):
    def __init__(self, folder: Path, database_url: str, module: str) -> None:
        super().__init__(folder, database_url)
        self.module = module
        self.shown: dict[str, asyncio.Event] = {}
        self.sizes: dict[int, int] = {}

    def _route(self, call, body):
        if call[1] == "channels" and call[0] != "DELETE" and call[2] in self.shown:
            self.shown.pop(call[2]).set()
        return super()._route(call, body)

    def somewhere(self, **given: int) -> Where:
        """Return a new channel. New channels are spread evenly over the shards."""
        channel = next(_channels)
        return {"channel": channel, "guild": GUILD + (channel % self.shard_count << 22), **given}

    async def must(self, name: str, where: Where, /, **options: object) -> None:
        reply = await self.do(name, where=where, **options)
        assert not reply.refused, reply.text

    async def answer_time(self, command: Interaction) -> float:
        """Send a command, and return the milliseconds until it is answered."""
        await (await self.deliver(command)).reply(120)
        return (time.perf_counter() - command.sent_at) * 1000

    async def fight(self, fighters: int = 20, **given: int) -> Where:
        """Start a fight in which every fighter has a line of their own on the tracker."""
        where = self.somewhere(**given)
        self.sizes[where["channel"]] = fighters
        if "baseline" in self.module:
            await self.must("start", where)
            return where
        await self.must("fight start", where, system="hp")
        for n in range(fighters):
            await self.must("fight add", where, name=f"Fighter-{n}", hp=9999, side="ab"[n % 2])
        await asyncio.sleep(0.05)
        return where

    async def fights(self, count: int) -> list[Where]:
        """Start many fights. The bot's are copies of one, which is quicker to set up."""
        if "baseline" in self.module:
            places = [await self.fight() for _ in range(count)]
        else:
            model, database = await self.fight(), Database(self.database_url)
            places = [self.somewhere() for _ in range(count)]
            async with database.write(model["channel"]) as connection:
                original = await fights.latest(connection, model["channel"])
                for where in places:
                    copy = await fights.create(connection, where["guild"], where["channel"])
                    await fights.save(connection, replace(original, id=copy.id))
                    self.sizes[where["channel"]] = self.sizes[model["channel"]]
            await database.close()
        await self.flood(places, 1)
        return places

    async def attack(self, where: Where) -> float:
        """Send one attack, and return the seconds until the tracker's new state arrives."""
        size = self.sizes[where["channel"]]
        by = _chance.randrange(size)
        target = (by + _chance.choice((1, 3, 5))) % size
        command = self.command(
            "attack", where=where, by=f"Fighter-{by}", target=f"Fighter-{target}"
        )
        shown = self.shown[str(where["channel"])] = asyncio.Event()
        await self.deliver(command)
        await asyncio.wait_for(shown.wait(), 30)
        seconds = time.perf_counter() - command.sent_at
        assert "attacks" in (await command.reply()).text, command.text
        del self.interactions[command.payload["token"]]
        return seconds

    async def flood(self, channels: list[Where], each: int) -> float:
        """Send `each` attacks in every channel at once, and return the seconds that they took."""

        async def busy(where: Where) -> None:
            for _ in range(each):
                await self.attack(where)

        start = time.perf_counter()
        await asyncio.gather(*map(busy, channels))
        return time.perf_counter() - start

    def _file(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.folder / "bot.db"))

    def store_fights(self, total: int) -> None:
        with self._file() as database, database:
            (stored,) = database.execute("SELECT count(*) FROM fights").fetchone()
            database.execute(
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
                "INSERT INTO fights (guild_id, channel_id, version, tracker_version, state) "
                "SELECT i, i, 1, 1, (SELECT state FROM fights LIMIT 1) FROM n",
                [total - stored],
            )

    async def lengthen(self, where: Where, total: int) -> None:
        """Fill a fight's history up to `total` entries, with copies of twenty real attacks."""
        await self.flood([where], 20)
        with self._file() as database, database:
            fight, version = database.execute(
                "SELECT id, version FROM fights WHERE channel_id = ?", [where["channel"]]
            ).fetchone()
            attacks = database.execute(
                "SELECT user_id, kind, body FROM entries WHERE fight_id = ? AND number > ?",
                [fight, version - 20],
            ).fetchall()
            numbers = range(version + 1, total)
            copies = (
                (fight, n, user, kind, n, json.dumps(json.loads(body) | {"command": n}))
                for n, (user, kind, body) in zip(numbers, itertools.cycle(attacks))
            )
            database.executemany(
                "INSERT INTO entries (fight_id, number, user_id, kind, command, body) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                copies,
            )
            database.execute("UPDATE fights SET version = ? WHERE id = ?", [total - 1, fight])
        await self.attack(where)

    @property
    def stored_bytes(self) -> int:
        with self._file() as database:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return database.execute(query).fetchone()[0]

    def forget_peak_memory(self) -> None:
        Path(f"/proc/{self._processes[0].pid}/clear_refs").write_text("5")

    def child_ids(self) -> list[str]:
        lists = Path(f"/proc/{self._processes[0].pid}/task").glob("*/children")
        with suppress(OSError):
            return [child for path in lists for child in path.read_text().split()]
        # A thread ended while its list was being read.
        return self.child_ids()

    def megabytes(self, measure: str = "VmRSS") -> float:
        """Add up the memory of the bot and of every process that it has started."""
        pids = self._processes[0].pid, *self.child_ids()
        statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in pids)
        return sum(map(int, re.findall(rf"{measure}:\s*(\d+)", statuses))) / 1024


async def attack_times(count: int, *places: tuple[Rig, Where]) -> list[list[float]]:
    """Time attacks in milliseconds. The places take turns, so a busy moment slows them all."""
    times: list[list[float]] = [[] for _ in places]
    for _ in range(count):
        for mine, (rig, where) in zip(times, places, strict=True):
            mine.append(await rig.attack(where) * 1000)
            await asyncio.sleep(0.005)
    return times


async def attacks_a_second(rounds: int, channels: dict[Rig, list[Where]]) -> list[float]:
    """Measure each bot's throughput. A round is five attacks in each of a bot's channels."""
    seconds = dict.fromkeys(channels, 0.0)
    for _ in range(rounds):
        for rig in channels:
            seconds[rig] += await rig.flood(channels[rig], 5)
            await asyncio.sleep(0.2)
    return [rounds * 5 * len(channels[rig]) / seconds[rig] for rig in channels]


@asynccontextmanager
async def running(
    module: str, postgres: str | None = None, processes: int = 1, **environment: str
) -> AsyncIterator[Rig]:
    """Start `module` as a bot, on SQLite or in a new database on the server `postgres`."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = f"sqlite:///{folder}/bot.db"
        if postgres:
            url = stack.enter_context(new_postgres_database(postgres))
        async with Rig(folder, url, module) as rig:
            for shard in range(processes):
                shards = {"SHARD_COUNT": str(processes), "SHARD_IDS": str(shard)}
                await rig.start(module, **shards, **environment)
            yield rig
