"""Parties in the database: races, crashes, damage, and deletion."""

import asyncio
import sys
from collections import Counter
from pathlib import Path

from sqlalchemy import func, select, update

from bot.rules.events import Damaged
from bot.services.fight.lasting_harm import by_sheet
from bot.services.formats.documents import Entry, Record, decode
from bot.services.library import saved_sheets
from bot.services.privacy import deletion
from bot.storage.database import Database
from bot.storage.queries import shown_trackers
from bot.storage.tables import entries, fights, party_channels, party_members, sheets
from tests.party import racers

PARTY = """
    ann: /character create name:Mira hp:12
    gm: /party create name:The Lanterns system:hp
    ann: /party join
    gm: /party hire name:Squire master:Mira
"""


async def assert_every_blow_counted_once(database):
    """Return the hits taken in parties, and those taken in fights."""
    async with database.read() as connection:
        rows = {row.id: row for row in await connection.execute(select(fights))}
        blows, where = Counter(), Counter()
        for row in await connection.execute(select(entries)):
            for event in decode(row.body, Entry).events:
                if isinstance(event, Damaged):
                    blows[event.name] += 1
                    where[rows[row.fight_id].channel_id < 0] += 1
        claimed = select(sheets.c.id, sheets.c.fight_id).where(sheets.c.fight_id.is_not(None))
        claims = sorted(map(tuple, await connection.execute(claimed)))
    live = [row for row in rows.values() if row.channel_id > 0 and row.ended_at is None]
    fighting = [(key, it.id) for it in live for key in by_sheet(decode(it.state, Record).fight)]
    assert claims == sorted(fighting)
    cards = await saved_sheets.browse(database, saved_sheets.characters(racers.gm(10)))
    assert Counter({it.character.name: it.character.harm.hp for it in cards}) == blows
    return where[True], where[False]


async def test_parties_and_fights_that_race_lose_no_blow(database, database_url):
    await racers.set_up(database)
    other = Database(database_url)
    try:
        await racers.race([database, other], lambda: range(6))
    finally:
        await other.close()
    assert all(await assert_every_blow_counted_once(database))


async def test_nor_does_a_kill(database, database_url):
    await racers.set_up(database)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", racers.__name__, database_url),
        stdout=asyncio.subprocess.PIPE,
        cwd=Path(__file__).parents[2],
    )
    try:
        for _ in range(24):
            assert await process.stdout.readline()
    finally:
        process.kill()
        await process.communicate()
    assert any(await assert_every_blow_counted_once(database))


async def rows_in(table, *tables):
    async with table.bot.database.read() as connection:
        return [await connection.scalar(select(func.count()).select_from(it)) for it in tables]


async def test_a_party_outlives_the_data_of_its_members(table):
    await table.play(f"""{PARTY}
        gm: /hit target:party damage:1
        ann: /data delete
        ann: click Delete
        expect party Squire: master=null
        gm: /data delete
        gm: click Delete
        admin: /undo
        expect party Squire: hp=6
        bob: /party gm member:@bob
        bob: /party log
        never Lanterns
    """)
    assert not await shown_trackers.behind(table.bot.database)


async def test_a_disbanded_party_is_pruned_with_its_hirelings_and_a_live_one_never(table):
    await table.play(PARTY)
    await deletion.prune(table.bot.database, 2**40, 1)
    await table.play("gm: /party disband")
    await deletion.prune(table.bot.database, 2**40, 1)
    assert await rows_in(table, fights, sheets, party_channels, party_members) == [0, 1, 0, 0]


async def test_a_damaged_hireling_can_be_dismissed_and_a_damaged_party_replaced(table):
    await table.play(PARTY)
    async with table.bot.database.write(1) as connection:
        await connection.execute(update(sheets).filter_by(user_id=0).values(body="{"))
    await table.play("gm: /hit target:Mira damage:2\ngm: /party remove name:Squire")
    async with table.bot.database.write(1) as connection:
        await connection.execute(update(fights).values(state="{"))
    await table.play("""
        refused gm: /party show
        says /party create makes another
        ann: /heal target:Mira amount:1
        refused ann: /party create name:Mine system:hp
        gm: /party create name:Again system:hp
        ann: /party join
        expect party Mira: hp=11
    """)
