"""A database that an earlier version wrote must open and play on."""

import shutil
from pathlib import Path

from tests.table import ScriptedTable


async def test_format_1(tmp_path):
    copy = shutil.copy(Path(__file__).with_name("fixtures") / "format-1.db", tmp_path)
    async with ScriptedTable(f"sqlite:///{copy}", files=tmp_path) as table:
        await table.play("""
            channel stagger
            expect fight: round=1, turn=foes
            expect Wen: stance=staggered, recovering=true, ac=12, engaged=Thug 1+Thug 2
            gm: /next
            expect Wen: stance=solid
            gm: /fight log
            says Old times
            channel hp
            expect question: kind=guard, fighter=Steve
            bob: /answer choice:Bucky
            expect Steve: hp=7, temp_hp=0
            expect Skull: hp=4
            gm: /undo
            gm: /undo
            expect Steve: hp=9, temp_hp=3
            channel armor
            gm: /redo
            expect Mira: shield_dice=0, armor_dice=1, wounds=1, str=2
            gm: /fight add name:Troll count:2
            expect Troll 2: armor_dice=3, weapon=troll punch
            gm: /fight end
            ann: /character show
            says shield and 1 armor die broken
        """)
