"""Traps and fights that race for the same characters. As a script, it runs until it is killed."""

import asyncio
import itertools
import sys
from contextlib import suppress

from bot.dice import SeededDice
from bot.refusal import Refusal
from bot.rules import actions
from bot.services.caller import Caller
from bot.services.fight import joining
from bot.services.library import saved_sheets
from bot.services.party import parties
from bot.services.session import play
from bot.storage.database import Database

GM, DICE, NAMES = 1, SeededDice(0), ["Mira", "Osric"]


def gm(channel, parent=None):
    return Caller(GM, 1, channel, parent_id=parent, reaches_party=True)


async def set_up(database):
    """Create two parties that list the same two characters in opposite orders."""
    for name in NAMES:
        await saved_sheets.create(database, saved_sheets.characters(gm(10)), name, {"hp": 9999})
    for channel, names in ((10, NAMES), (20, NAMES[::-1])):
        await parties.create(database, gm(channel), f"Party {channel}", "hp")
        for name in names:
            await parties.join(database, DICE, gm(channel), name)


async def strike(database, caller):
    await play.act(database, DICE, caller, lambda it: actions.Hit(it.fight.names, damage="1"))


async def fight_as_a_party(database, caller):
    await parties.start_fight(database, DICE, caller, None, None, {})
    await strike(database, caller)
    await play.end(database, caller)


async def fight_alone(database, caller):
    await play.start(database, caller, "hp", None)
    for name in NAMES[::-1]:
        with suppress(Refusal):
            await joining.join(database, DICE, caller, name)
            await strike(database, caller)
    await play.end(database, caller)


RACERS = (
    (strike, gm(10)),
    (strike, gm(11, parent=10)),
    (strike, gm(20)),
    (fight_as_a_party, gm(12, parent=10)),
    (fight_as_a_party, gm(21, parent=20)),
    (fight_alone, gm(30)),
)


async def race(databases, laps):
    async def run(database, deed, caller):
        for _ in laps():
            while True:
                try:
                    await deed(database, caller)
                    break
                except Refusal as refusal:
                    assert "in a fight" in str(refusal)
                    await asyncio.sleep(0.02)

    pairs = zip(itertools.cycle(databases), RACERS)
    await asyncio.gather(*(run(database, *racer) for database, racer in pairs))


def announced():
    while True:
        print(flush=True)
        yield


if __name__ == "__main__":
    asyncio.run(race([Database(sys.argv[1])], announced))
