"""Turns, lights and wandering checks."""

import asyncio
import re
from pathlib import Path

import pytest
from sqlalchemy import text

from bot.cogs.framework import responder
from bot.services.exploring import steps

EVENING = Path(__file__).parents[2] / "examples" / "torchlight.txt"


@pytest.fixture
async def party(table):
    await table.play("""
        gm: /party create name:Lanterns system:hp
        ann: /character create name:Mira hp:12
        ann: /party join
        gm: /table save name:Vault rows:2 ghouls
    """)
    return table


def public(reply):
    return " ".join(post.text + post.panel for post in reply.messages if not post.private)


async def test_lights_burn_down_and_can_be_undone(party):
    await party.play("""
        gm: /gear items:1 torch
        ann: /gear items:2 torches, 1 flask of oil
        gm: /explore light:torch turns:4
        expect party: turns=4, light=2, gear=
        ann: click Light a torch
        expect party Mira: gear=1 torches+1 flask of oil
        refused ann: click Next turn
        gm: click Next turn
        says one turn left
        gm: /explore
        says goes out on turn 6
        never in the dark
        gm: /explore light:lantern
        expect party: turns=6, light=24
        expect party Mira: gear=1 torches
        gm: /undo
        expect party Mira: gear=1 torches+1 flask of oil
        gm: /redo
        gm: /explore light:lantern turns:30
        says Nobody has a flask of oil
        says in the dark
        gm: /explore light:torch
        gm: /party rest kind:night
        expect party: turns=0, light=0
        gm: /undo
        expect party: turns=36, light=6
        gm: /explore light:none
        expect party: turns=36, light=0
        ann: /party log
        says Turns 7 to 36 pass
        gm: /fight start party:true
        refused gm: /explore
        says between fights
    """)


async def test_the_party_remembers_its_checks(party):
    await party.play("""
        gm: /explore table:Vault chance:3 every:3
        gm: /party rest kind:night
        restart
        dice 4 3
        gm: /explore turns:9
        expect party: turns=6
        says 2 ghouls
        gm: /table delete name:Vault
        refused gm: /explore
        says has been deleted
        gm: /explore table:none turns:6
        expect party: turns=12
    """)
    assert not party.last.rolled


async def test_only_the_gm_learns_of_a_check(party):
    seen = []
    for line in ("/explore table:Vault every:1", "/explore", "click Next turn", "/explore turns:5"):
        await party.play(f"dice 1\ngm: {line}" if seen else f"gm: {line}")
        assert ("ghouls" in party.last.text) == bool(seen)
        seen.append(public(party.last))
        if ":" in line:
            # Discord shows the options beside the first reply.
            assert party.last.messages[0].private
    for line in (
        "ann: click Light a torch",
        "gm: /undo",
        "gm: /undo",
        "gm: /redo",
        "ann: /party log",
    ):
        seen.append((await party.play(line)).text)
    async with party.bot.database.read() as connection:
        for query in ("SELECT body FROM entries", "SELECT state FROM fights"):
            seen += await connection.scalars(text(query))
    await party.play("ann: /data export")
    seen.append(party.attached.decode())
    assert not re.search("ghoul|vault|encounter|wandering check", " ".join(seen), re.I)


async def test_the_card_is_the_same_whatever_the_check_shows(party):
    await party.play("gm: /explore table:Vault every:1")
    met = public(await party.play("dice 1\ngm: /explore"))
    assert public(await party.play("gm: /undo\ndice 6\ngm: /explore")) == met


async def test_the_placeholder_of_a_slow_step_is_private(party, monkeypatch):
    take, deferred = steps.take, []
    defer = responder.Responder.defer

    async def slowly(*arguments):
        await asyncio.sleep(0.02)
        return await take(*arguments)

    async def noted(self):
        deferred.append(self.private)
        await defer(self)

    monkeypatch.setattr(steps, "take", slowly)
    monkeypatch.setattr(responder, "_DEFER_AFTER", 0)
    monkeypatch.setattr(responder.Responder, "defer", noted)
    for line in ("/explore table:Vault every:1 turns:3", "/explore", "click Next turn"):
        await party.play(f"dice 1\ngm: {line}\nsays 2 ghouls")
        assert "passes" in public(party.last)
        assert "ghouls" not in public(party.last)
    assert len(deferred) >= 3
    assert all(deferred)


async def test_a_whole_evening(table):
    await table.play(EVENING.read_text(encoding="utf-8"))
    await table.play("""
        expect no fight
        expect party: turns=0, light=0, gear=1 torches+1 silver idol
        expect party Mira: level=1, xp=1207
        expect party Pip: level=2, xp=1207
    """)
