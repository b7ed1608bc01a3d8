"""Coins, gear and XP are never made, lost or doubled.

Two parties share their characters, and each has a thread with fights. Moves and splits must keep
the totals. The XP must equal what the logs say was given and not taken back.
"""

import asyncio
import random
from collections import Counter

import pytest
from sqlalchemy import select

from bot.dice import SeededDice
from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.bookkeeping import XpShared
from bot.rules.sheets import goods
from bot.services.caller import Caller
from bot.services.formats.documents import DamagedDocument, Entry, Record, decode, decode_sheet
from bot.services.library import saved_sheets
from bot.services.party import gear, parties, rewards
from bot.services.session import history, play
from bot.storage.database import Database, StorageFailure
from bot.storage.tables import entries, fights, sheets

DICE, NAMES = SeededDice(0), ["Mira", "Osric", "Wen"]
PLACES = [(10, None), (11, 10), (20, None), (21, 20)]
LISTS = ["1 gp", "7 sp", "33 cp", "2 gp, 1 torch", "2 torches", "gem, 15 sp", "9 gp"]


def gm(channel, parent=None):
    return Caller(1, 1, channel, parent_id=parent, reaches_party=True)


async def set_up(database):
    wealth = {"gp": 5, "sp": 3, "gear": "3 torches, gem", "hp": 99}
    library = saved_sheets.characters(gm(10))
    for name in NAMES:
        await saved_sheets.create(database, library, name, wealth)
    for channel, names in ((10, NAMES), (20, NAMES[::-1])):
        await parties.create(database, gm(channel), f"Party {channel}", "hp")
        for name in names:
            await parties.join(database, DICE, gm(channel), name)


def amounts(holder):
    items = goods.items_of(holder)
    assert min([holder.gp, holder.sp, holder.cp, *items.values()]) >= 0
    kinds = {goods.kind_of(name): count for name, count in items.items()}
    return Counter(kinds, copper=goods.worth(goods.coins_of(holder)))


async def totals(database):
    """Return all goods, the XP on the sheets, and the XP that the undo stacks account for."""
    async with database.read() as connection:
        saved = [decode_sheet(row.body).sheet for row in await connection.execute(select(sheets))]
        records = {
            row.id: decode(row.state, Record) for row in await connection.execute(select(fights))
        }
        logs = {
            (row.fight_id, row.number): row.body
            for row in await connection.execute(select(entries))
        }
    given = 0
    for key, record in records.items():
        number = record.undo
        while number:
            entry = decode(logs[key, number], Entry)
            shared = [event for event in entry.events if isinstance(event, XpShared)]
            given += sum(event.share * len(event.names) for event in shared)
            number = entry.below
    holders = [*saved, *(record.fight.pack for record in records.values())]
    return sum(map(amounts, holders), Counter()), sum(sheet.xp for sheet in saved), given


async def step(database, chance, caller):
    """Give one random command, and return its name if it was accepted."""
    name, (giver, receiver) = chance.choice(NAMES), chance.sample([*NAMES, "party"], 2)
    items, xp = chance.choice(LISTS), chance.choice([100, 7, -30])
    commands = {
        "move": (6, lambda: gear.change(database, DICE, caller, items, receiver, giver)),
        "split": (2, lambda: gear.change(database, DICE, caller, None, None, split=True)),
        "treat": (1, lambda: gear.change(database, DICE, caller, "4 gp", None, name, split=True)),
        "xp": (2, lambda: rewards.give(database, caller, xp, None)),
        "undo": (5, lambda: history.undo(database, caller)),
        "redo": (3, lambda: history.redo(database, caller)),
        "start": (1, lambda: parties.start_fight(database, DICE, caller, None, None, {})),
        "end": (1, lambda: play.end(database, Caller(1, 1, caller.channel_id))),
        "hit": (1, lambda: play.act(database, DICE, caller, lambda _: hit(name))),
        "leave": (1, lambda: parties.leave(database, DICE, caller, name)),
        "join": (2, lambda: parties.join(database, DICE, caller, name)),
    }
    (kind,) = chance.choices(list(commands), [weight for weight, _ in commands.values()])
    try:
        await commands[kind][1]()
    except Refusal as refusal:
        assert not isinstance(refusal, DamagedDocument), refusal.cause
        return None
    except StorageFailure as failure:
        # A party gives up on the locked sheet of a non-member, so that it cannot deadlock.
        # On a busy machine, one of two SQLite writers may also give up waiting.
        assert any(cause in str(failure.__cause__) for cause in ("NOWAIT", "database is locked"))
        return None
    return kind


def hit(name):
    return actions.Hit([name], damage="1")


async def test_one_command_at_a_time_with_restarts(database, database_url):
    await set_up(database)
    chance, accepted, (at_first, _, _) = random.Random(0), set(), await totals(database)
    for _ in range(4):
        restarted = Database(database_url)
        for _ in range(7):
            caller = gm(*chance.choice(PLACES))
            accepted |= {await step(restarted, chance, caller) for _ in range(5)}
            now, xp, given = await totals(restarted)
            assert (now, xp) == (at_first, given)
        await restarted.close()
    assert accepted >= {"move", "split", "xp", "undo", "redo", "start"}


async def test_parties_and_fights_that_race(database, database_url):
    await set_up(database)
    other, (at_first, _, _) = Database(database_url), await totals(database)

    async def racer(seed, own):
        chance = random.Random(seed)
        return [await step(own, chance, gm(*PLACES[seed])) for _ in range(40)]

    try:
        done = await asyncio.gather(*map(racer, range(4), (database, other, other, database)))
    finally:
        await other.close()
    now, xp, given = await totals(database)
    assert (now, xp) == (at_first, given)
    assert all("move" in kinds and "undo" in kinds for kinds in done)


async def test_undo_takes_nothing_from_a_sheet_that_was_imported_again_without_it(database):
    await set_up(database)
    library = saved_sheets.characters(gm(10))
    exported = (await saved_sheets.show(database, library, "Wen")).character
    await gear.change(database, DICE, gm(10), "2 gp, 3 torches, gem", "Wen", "Mira")
    exported.sheet.gear = ""
    await library.save(database, [exported])
    before = await totals(database)
    with pytest.raises(Refusal, match="Wen has no"):
        await history.undo(database, gm(10))
    assert await totals(database) == before
