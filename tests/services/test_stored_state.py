"""Stored fights: their schema, a replay that no longer fits, and damage."""

import hashlib
import json
from pathlib import Path

import msgspec
import pytest
from sqlalchemy import select, update

from bot.rules.house_rules import HouseRules
from bot.services.formats.documents import FORMAT, Entry, Record, SavedSheet
from bot.services.formats.upgrades import UPGRADERS
from bot.storage.tables import fights

SCHEMAS = Path(__file__).with_name("schemas.json")

ASKED = """
    ann: /character create name:Ada
    gm: /fight start system:hp
    ann: /join
    gm: /fight add name:Page master:Ada
    gm: /fight add name:Orc
    gm: /attack by:Orc target:Ada rolls:15 4
    expect question: kind=guard
"""


def without_prose(schema):
    if isinstance(schema, dict):
        prose = [key for key in ("description", "title") if isinstance(schema.get(key), str)]
        return {key: without_prose(it) for key, it in schema.items() if key not in prose}
    return [without_prose(it) for it in schema] if isinstance(schema, list) else schema


def digest():
    _, parts = msgspec.json.schema_components([Record, Entry, SavedSheet, HouseRules])
    assert all(
        it.get("additionalProperties") is False for it in parts.values() if "properties" in it
    )
    return hashlib.sha256(json.dumps(without_prose(parts), sort_keys=True).encode()).hexdigest()


def test_the_stored_schema_changes_only_with_the_format_number():
    assert digest() == json.loads(SCHEMAS.read_text())[str(FORMAT)], (
        "What is stored has changed. Raise FORMAT, write its upgrader, and add its digest."
    )
    assert list(UPGRADERS) == list(range(1, FORMAT))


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
        (":2,", ":9,"),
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
