"""Time `/me` and `/gear` in a party of 50, where everyone and the pack hold 200 kinds of gear.

Each is compared with an `/attack`, from its arrival to its answer, on the same real process.
"""

import argparse
import asyncio
import statistics
import sys

from benchmarks.figures import HEADING, Figure
from benchmarks.rig import Rig, Where, running
from bot.rules.sheets.goods import MOST_KINDS
from bot.services.party.members import MOST_MEMBERS
from tests.stand_in.server import GM

ITEMS = ", ".join(["5000 gp", *(f"5000 curious things no. {n}" for n in range(MOST_KINDS))])
ONE_ITEM = f"1 curious thing no. {MOST_KINDS - 1}"
# Each row has a label, a command and its options.
COMMANDS = [
    ("`/me`", "me", {}),
    ("`/gear`, to show", "gear", {}),
    ("`/gear`, to add", "gear", {"items": f"3 gp, {ONE_ITEM}"}),
    ("`/gear`, to move", "gear", {"items": ONE_ITEM, "from": "party"}),
    ("`/gear`, to split among 50", "gear", {"items": "50 gp", "split": True}),
]


async def full_party(rig: Rig) -> Where:
    where = rig.somewhere()
    await rig.must("party create", where, name="The Lanterns", system="hp")
    await rig.must("gear", where, items=ITEMS)
    for number in range(1, MOST_MEMBERS + 1):
        player = where | {"user": GM + number}
        await rig.must("character create", player, name=f"Hero-{number}")
        await rig.must("party join", player)
        await rig.must("gear", player, items=ITEMS)
    return where | {"user": GM + 1}


async def main(repeats: int) -> int:
    async with running("benchmarks.unpaused") as rig:
        player, fight, missed = await full_party(rig), await rig.fight(), False
        print(HEADING)
        for label, name, options in COMMANDS:
            times = []
            for _ in range(repeats):
                command = rig.command(name, where=player, **options)
                attack = rig.command("attack", where=fight, by="Fighter-0", target="Fighter-1")
                times.append([await rig.answer_time(command), await rig.answer_time(attack)])
                assert not (await command.reply()).refused, command.text
                # The tracker's update must not be counted in the next command's time.
                await asyncio.sleep(0.02)
            medians = map(statistics.median, zip(*times, strict=True))
            print(figure := Figure(f"{label}, median ms; `/attack`", *medians, high=3), flush=True)
            missed |= not figure.met
    return int(missed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=100, help="how often to time each command")
    sys.exit(asyncio.run(main(parser.parse_args().repeats)))
