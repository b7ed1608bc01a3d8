"""Stored fights: a replay that no longer fits, and damage."""

import pytest
from sqlalchemy import select, update

from bot.services.formats.upgrades import FORMAT
from bot.storage.tables import fights

ASKED = """
    ann: /character create name:Ada
    gm: /fight start system:hp
    ann: /join
    gm: /fight add name:Page master:Ada
    gm: /fight add name:Orc
    gm: /attack by:Orc target:Ada rolls:15 4
    expect question: kind=guard
"""


async def spoil(table, old, new):
    async with table.bot.database.write(table.channel.id) as connection:
        state = await connection.scalar(select(fights.c.state))
        assert old in state
        await connection.execute(update(fights).values(state=state.replace(old, new, 1)))
    await table.play("restart")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"rolls":[', '"rolls":[["1d8",[3],3,0],'),
        ('["1d20",[15],15,1],', ""),
        ('4,1]],"answers"', '4,1],["1d6",[1],1,0]],"answers"'),
        ('["1d20",[15],15,1]', '["1d20",[2],2,1]'),
        ('"kind":"guard"', '"kind":"gore"'),
    ],
    ids=["another die", "a roll missing", "a roll too many", "never asked", "another question"],
)
async def test_a_replay_that_does_not_fit_takes_the_command_back(table, old, new):
    await table.play(f"{ASKED}\ngm: /condition target:Orc name:smug")
    await spoil(table, old, new)
    await table.play("""
        ann: /answer choice:master
        says Give the command again
        expect no question
        expect Ada: hp=8, engaged=
        expect Orc: conditions=smug
        gm: /undo
        gm: /undo
        says /fight add (Orc)
    """)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"side":', '"flank":1,"side":'),
        ('"master":1', '"master":9'),
        ('{"format"', "{{"),
        (f":{FORMAT},", f":{FORMAT + 1},"),
    ],
    ids=["an unknown field", "a missing master", "not JSON", "a later format"],
)
async def test_a_damaged_fight_is_called_so_and_can_be_ended(table, old, new):
    await table.play(ASKED)
    await spoil(table, old, new)
    await table.play("""
        refused ann: /attack target:Orc
        says damaged
        ann: /character show
        ann: /data export
        refused ann: /fight end
        gm: /fight end
        gm: /fight start system:hp
        ann: /join
        expect Ada: hp=8
    """)
