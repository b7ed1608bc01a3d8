"""Check that one table's long commands do not hold up another's. Part of `benchmarks.hosting`."""

import asyncio
import statistics
import time
from collections.abc import AsyncIterator

from benchmarks.figures import Figure
from benchmarks.rig import Rig, Where
from tests.stand_in.server import GM, GUILD, MEMBER, Interaction

_MANAGE_SERVER = 1 << 5
_ANOTHER_SERVER = {"guild": GUILD + (2 << 22), "user": GM + 1}
# The largest come first, so the first that the bot accepts is the worst within its limits.
_DAMAGE = ("100d50!>1", "100d6!>1", "100d6", "50d6", "20d6", "10d6", "4d6", "1d6")


async def measure(bot: Rig) -> AsyncIterator[Figure]:
    elsewhere = await bot.fight(**_ANOTHER_SERVER)

    async def probe() -> float:
        command = bot.command("hit", where=elsewhere, target="Fighter-0", damage="1")
        milliseconds = await bot.answer_time(command)
        assert not command.refused, command.text
        await asyncio.sleep(0.01)
        return milliseconds

    async def beside(what: str, command: Interaction, *, may_refuse: bool = False) -> Figure:
        await bot.deliver(command)
        waits = [await probe()]
        while not command.answered.is_set():
            assert time.perf_counter() - command.sent_at < 120, f"{what} was never answered"
            waits.append(await probe())
        # The command's tracker is edited after its reply, so go on for a little longer.
        waits += [await probe() for _ in range(3)]
        assert may_refuse or not command.refused, command.text
        if command.refused:
            what += ", which is refused"
        return Figure(f"slowest ms elsewhere during {what}; 1 s", max(waits), 1000, high=1)

    quiet = max([await probe() for _ in range(30)])
    yield Figure("slowest ms elsewhere with nothing else running; 1 s", quiet, 1000, high=1)

    crowd = await _crowd(bot)
    for damage in _DAMAGE:
        hit = bot.command("hit", where=crowd, target="Orc", damage=damage)
        figure = await beside(f"`/hit` of `{damage}` on 198", hit, may_refuse=True)
        if damage == _DAMAGE[0] or not hit.refused or not figure.met:
            yield figure
        if not hit.refused:
            break
    else:
        raise AssertionError(hit.text)
    for name, options in [
        ("fight log", {}),
        ("undo", {}),
        ("attack", {"by": "Orc", "target": "Hero"}),
        ("odds fight", {}),
        ("next", {"rolls": "1 6"}),
        ("auto", {"by": "Orc"}),
    ]:
        command = bot.command(name, where=crowd, **options)
        yield await beside(f"`/{name}` with 198", command, may_refuse=name == "odds fight")

    short, long = await bot.fight(), await bot.fight(permissions=MEMBER | _MANAGE_SERVER)
    await bot.lengthen(short, 500)
    await bot.lengthen(long, 50_000)
    yield await beside("`/fight log` of 50,000 entries", bot.command("fight log", where=long))
    page = await bot.do("fight log", where=long)
    whole = bot.click(page.said[0], "The whole log as a file", long)
    yield await beside("the making of that log's file", whole)
    logs = [
        [await bot.answer_time(bot.command("fight log", where=it)) for it in (long, short)]
        for _ in range(11)
    ]
    many, few = map(statistics.median, zip(*logs, strict=True))
    yield Figure("the log's first page, ms at 50,000 entries; at 500", many, few, high=1.5)

    before = bot.megabytes()
    bot.forget_peak_memory()
    for scope in ("server", "me"):
        export = bot.command("data export", where=long, scope=scope)
        yield await beside(f"`/data export scope:{scope}` of those", export)
    yield Figure(
        "peak MB while 50,000 entries are exported; before", bot.megabytes("VmHWM"), before
    )
    for scope in ("me", "server"):
        question = await bot.do("data delete", where=long, scope=scope)
        confirm = bot.click(question.said[0], "Delete", long)
        yield await beside(f"`/data delete scope:{scope}` of those", confirm)


async def _crowd(bot: Rig) -> Where:
    where = bot.somewhere()
    await bot.must("fight start", where, system="hp")
    await bot.must("fight add", where, name="Hero", hp=9999, side="party")
    for _ in range(6):
        await bot.must("fight add", where, name="Orc", count=33, hp=9999)
    return where
