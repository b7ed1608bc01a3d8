"""A party's GM reads and changes the sheets of its members."""

import pytest


@pytest.fixture
def backend():
    return "sqlite"


PARTY = """
    gm: /party create name:Rogues system:hp
    ann: /character create name:Odo stats:Cleric 1, hp 6, notes Owes the guild
    ann: click Join the party
    gm: /party hire name:Squire stats:hp 4
    gm: /ability save name:Bless condition:blessed
"""


async def test_each_change_is_public_and_can_be_undone(table):
    await table.play(f"""{PARTY}
        gm: /character show name:Odo
        says level 1 cleric
        never guild
        gm: /character edit name:Odo str:16 stats:notes A spy
        says STR +0 → 16 (+2)
        never spy
    """)
    assert not table.last.messages[0].private
    await table.play("""
        gm: /character weapon name:Odo weapon:sling
        gm: /character skill name:Odo skill:Listen dice:2-in-6
        gm: /ability give target:Odo name:Bless uses:2
        gm: /character levelup name:Squire
        expect party Squire: level=1, max_hp=4
        ann: /character show
        says sling
        says Listen 2-in-6
        says Bless (2 of 2 left)
        restart
        gm: /party log
        says new skill Listen
        gm: /undo
        gm: /undo
        gm: /undo
        gm: /undo
        gm: /undo
        expect party Odo: str=0, abilities=
        expect party Squire: level=null
        ann: /character show
        never sling
        never Listen
        refused ann: /character edit name:Squire hp:9
        refused ann: /character edit name:Squire (party) hp:9
        refused ann: /character levelup name:Squire
        refused bob: /character show name:Odo (party)
    """)


async def test_the_gms_own_sheets_win_a_shared_name(table):
    await table.play(f"""{PARTY}
        gm: /bestiary save name:Squire
        gm: /ability give target:Squire name:Bless
        expect party Squire: abilities=
        gm: /ability give target:Squire (party) name:Bless
        expect party Squire: abilities=Bless
        gm: /character create name:Odo
        gm: /character edit name:Odo hp:20
        gm: /character levelup name:Odo
        expect party Odo: max_hp=6
        gm: /character edit name:Odo (party) hp:9 rename:Otto
        expect party Otto: max_hp=9
    """)
    assert "Squire (party)" in await table.offered("gm: /character edit name:Sq")


async def test_in_a_fight_a_change_reaches_the_fighter_and_lasts(table):
    await table.play(f"""{PARTY}
        gm: /fight start party:true
        gm: /character edit name:Odo ac:17
        ann: /character levelup rolls:3
        gm: /ability give target:Odo name:Bless
        gm: /ability give target:Squire (party) name:Bless
        expect Odo: ac=17, level=2, hp=9, abilities=Bless
        gm: /fight end
        expect party Odo: ac=17, level=2, hp=9, abilities=
        expect party Squire: abilities=Bless
    """)
