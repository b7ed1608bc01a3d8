"""Time `/auto` with 200 fighters and with 20, through SQLite to the reply and the tracker.

Run it with `python -m benchmarks.auto [--profile]`.
"""

import asyncio
import cProfile
import pstats
import sys
import tempfile
import time

from benchmarks.figures import HEADING, Figure
from bot.dice import SeededDice
from bot.services.caller import Caller
from bot.services.fight import enlisting, intents, joining
from bot.services.session import history, play
from bot.storage.admin.migrate import migrate
from bot.storage.database import Database
from bot.ui.fight import replies
from bot.ui.fight.tracker import tracker

MOST = 12
ROUNDS = 9
# The PCs must outlast the round, or the larger fight would stop early and look cheap.
STURDY = {"hp": {"hp": 9999}, "stagger": {"hd": "d20"}}


async def set_up(database: Database, channel: int, system: str, fighters: int, pcs: int) -> Caller:
    gm, dice = Caller(1, 1, channel), SeededDice(1)
    await play.start(database, gm, system, None)
    for n, left in enumerate(range(fighters - pcs, 0, -50)):
        name, count = f"Foe{'abcd'[n]}", min(left, 50)
        await enlisting.add(database, dice, gm, name, count, None, None, None, {"damage": "1"})
    for n in range(pcs):
        player = Caller(2 + n, 1, channel)
        await joining.join(database, dice, player, f"Hero{n}", typed=STURDY[system])
    await play.act(database, dice, gm, intents.next_turn, "6 1")
    return gm


async def once(database: Database, gm: Caller, profile: cProfile.Profile | None) -> float:
    """Run `/auto` once and undo it. Return the milliseconds of CPU that it took."""
    start = time.process_time()
    if profile:
        profile.enable()
    report = await play.act(database, SeededDice(1), gm, intents.auto)
    replies.messages(report)
    tracker(report.view)
    if profile:
        profile.disable()
    spent = time.process_time() - start
    foes = [it for it in report.view.fight.fighters.values() if it.owner is None]
    assert all(it.tally.attacks == 1 for it in foes)
    await history.undo(database, gm)
    return spent * 1e3


async def main() -> int:
    profile = cProfile.Profile() if "--profile" in sys.argv else None
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        database = Database(f"sqlite:///{folder}/bot.db")
        await migrate(database)
        for n, (system, pcs) in enumerate((("hp", 4), ("stagger", 4), ("hp", 40))):
            small = await set_up(database, 2 * n + 1, system, 20, 4)
            large = await set_up(database, 2 * n + 2, system, 200, pcs)
            times = [
                (await once(database, large, profile), await once(database, small, None))
                for _ in range(ROUNDS)
            ]
            what = f"`{system}`, ms: 200 fighters with {pcs} PCs, beside 20 with 4"
            figures.append(Figure(what, *map(min, zip(*times, strict=True)), high=MOST))
        await database.close()
    print(HEADING, *figures, sep="\n")
    if profile:
        pstats.Stats(profile).sort_stats("tottime").print_stats(15)
    return int(not all(figure.met for figure in figures))


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
