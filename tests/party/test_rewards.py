"""Experience, death, and bringing the party into a fight."""

import pytest

from bot.rules.experience import worth
from bot.rules.sheets.sheet import Sheet
from tests.party.test_gear import PARTY

VICTORY = """
    gm: /fight add name:Brute count:2 stats:AC 5, HD 3, Dam 1d8, ML 12
    gm: /hit target:Brute damage:99
    gm: /fight end
    says 70 XP for 2 foes
"""


def test_what_a_monster_is_worth():
    by_dice = {"1d4": 5, "1d8-1": 5, "1d8": 10, "1d8+1": 15, "2d8-1": 20, "4d8+1": 125}
    by_dice |= {"7d8+2": 450, "10d8": 900, "13d8": 1350, "20d8": 2000, "21d8": 2500}
    assert {dice: worth(Sheet(hit_dice=dice)) for dice in by_dice} == by_dice
    assert [worth(Sheet(hp=hp)) for hp in (3, 4, 11, 12)] == [5, 10, 20, 35]
    assert worth(Sheet(hit_dice="9d8", xp=13)) == 13


async def test_xp_goes_to_living_pcs_or_to_those_named(table):
    await table.play(f"""{PARTY}
        gm: /party hire name:Squire
        gm: /xp amount:101
        expect party Wen: xp=50
        expect party Squire: xp=0
        gm: /xp amount:10 who:Squire, Mira
        expect party Squire: xp=5
        refused gm: /xp amount:1
        refused gm: /xp amount:-104
        gm: /undo
        expect party Mira: xp=50
    """)


async def test_enough_xp_offers_a_level_and_undoing_it_keeps_later_edits(table):
    await table.play(f"""{PARTY}
        ann: /character edit stats:Level 1
        gm: /xp amount:2000 who:Mira
        dice 5
        ann: click Level up: Mira
        gm: /character edit name:Mira ac:15 dex:1 rename:Mirabel
        channel tavern
        ann: /character edit hp:20 ac:17 str:2
        channel table
        gm: /undo
        says keeps the newer ac
        gm: /undo
        expect party Mira: level=1, max_hp=15, ac=17, dex=0, str=2, xp=2000
        gm: /redo
        expect party Mira: level=2, max_hp=20
    """)


async def test_an_award_is_paid_once_unless_it_is_undone(table):
    await table.play(f"""{PARTY}
        gm: /fight start party:true
        {VICTORY}
        refused ann: click Award
        gm: click Award
        refused gm: click Award
        gm: /undo
        expect party Mira: xp=0
        gm: click Award
        gm: click Undo
        gm: /fight end
        refused gm: click Award
        expect party Mira: xp=35
    """)


async def test_an_award_with_no_party_outlasts_an_undo_of_the_end(table):
    await table.play(f"""
        ann: /character create name:Mira
        gm: /fight start system:hp
        ann: /join
        bob: /join
        {VICTORY}
        gm: click Award
        gm: /undo
        expect Mira: xp=70
        gm: /fight end
        refused gm: click Award
    """)


async def test_a_death_at_the_end_of_a_fight_and_its_undo(table):
    await table.play(f"""{PARTY}
        gm: /party hire name:Squire
        refused ann: /fight rules death:zero
        refused gm: /fight rules rally:off
        gm: /fight rules death:zero
        gm: /fight start party:true
        gm: /hit target:Mira, Squire damage:99
        gm: /fight end
        says Mira and Squire are dead
        says [New character]
        gm: /undo
        expect party Mira: dead=false
        gm: /redo
        expect party Squire: dead=true
        gm: /heal target:party
        expect party Mira: dead=true, hp=0
        channel tavern
        refused ann: /heal
        gm: /fight start system:hp
        refused ann: /join
        says Mira is dead
        channel table
        gm: /fight start party:true
    """)
    assert [fighter["name"] for fighter in (await table.fight())["fighters"]] == ["Wen"]


async def test_a_trap_kills_unless_they_yield(table):
    await table.play(f"""{PARTY.replace("system:hp", "system:armor")}
        gm: /fight rules death:zero
        gm: /hit target:Mira, Wen damage:1
        ann: /answer choice:roll rolls:1 1
        says Mira is dead
        bob: /answer choice:yield
        expect party Mira: dead=true
        expect party Wen: dead=false, status=out
        gm: /undo
        expect party Mira: dead=false, status=up, wounds=1
        gm: /redo
        expect party Mira: dead=true, wounds=0
        gm: /fight start party:true
        gm: /fight end
        expect party Wen: dead=false
    """)


async def test_a_death_by_hand_in_a_fight_is_saved_at_once(table):
    await table.play(f"""{PARTY}
        gm: /fight start party:true
        refused gm: /fight edit fighter:Mira stats:gp 5
        gm: /fight edit fighter:Mira stats:dead yes
        expect party Mira: dead=true
        gm: /undo
        expect party Mira: dead=false
        gm: /character edit name:Mira stats:dead yes
        expect Mira: dead=true, status=out
        refused gm: /heal target:Mira
        gm: /undo
        expect Mira: dead=false, status=up
        expect party Mira: dead=false
    """)


async def test_setting_the_death_rule_can_be_undone(table):
    await table.play(f"""{PARTY}
        gm: /fight rules death:zero
        gm: /undo
        gm: /hit target:Mira damage:99
        expect party Mira: dead=false
    """)


async def test_a_fight_in_a_partys_channel_needs_no_system_and_offers_the_party(table):
    await table.play(f"""{PARTY}
        gm: /party hire name:Squire count:2 master:Wen
        gm: /hit target:Mira damage:3
        gm: /fight start
        bob: /join
        refused ann: click Bring the party
        gm: click Bring the party
        expect fight: system=hp
        expect Mira: hp=7
        expect Squire 2: master=Wen
        refused gm: click Bring the party
        gm: /undo
    """)
    assert [fighter["name"] for fighter in (await table.fight())["fighters"]] == ["Wen"]


@pytest.mark.parametrize("leaving", ["/fight remove fighter:Mira", "/fight end"])
async def test_harm_from_outside_outlasts_every_undo_in_the_fight(table, leaving):
    await table.play(f"""{PARTY}
        gm: /fight start system:hp
        ann: /join
        gm: /hit target:Mira damage:1
        gm: /hit target:Mira damage:4
        gm: {leaving}
        thread camp
        gm: /hit target:Mira damage:5
        channel table
        gm: {"click Undo" if "end" in leaving else "/undo"}
        expect Mira: hp=0, status=out
        gm: /undo
        expect Mira: hp=4, status=up
        gm: /redo
        expect Mira: hp=0, status=out
        gm: /undo
        gm: /undo
        expect Mira: hp=5
        gm: /undo
        expect party Mira: hp=5
    """)


async def test_harm_from_outside_outlasts_a_question_that_an_undone_end_brings_back(table):
    await table.play(f"""{PARTY.replace("system:hp", "system:armor")}
        ann: /character edit wounds:9
        gm: /fight start party:true
        gm: /hit target:Mira damage:1
        gm: /hit target:Mira, Wen damage:2
        expect question: fighter=Wen
        gm: /fight end
        thread camp
        gm: /hit target:Mira damage:3
        channel table
        gm: click Undo
        expect Mira: wounds=3
        restart
        bob: /answer choice:yield
        expect Mira: wounds=3
        gm: /undo
        expect Mira: wounds=5
        gm: /undo
        expect Mira: wounds=6
        gm: /fight end
        expect party Mira: wounds=6
    """)


async def test_leaving_the_fight_is_no_escape_from_death(table):
    await table.play(f"""{PARTY}
        gm: /fight rules death:zero
        thread crypt
        gm: /fight start
        gm: click Bring the party
        gm: /hit target:Mira damage:99
        ann: /fight remove fighter:Mira
        says Mira is dead
        expect party Mira: dead=true
        gm: /undo
        expect Mira: dead=false, status=out
        expect party Mira: dead=false
        gm: /redo
        expect party Mira: dead=true
        bob: /fight remove fighter:Wen
        expect party Wen: dead=false
    """)


async def test_the_party_is_shown_in_its_own_system(table):
    await table.play(f"""{PARTY}
        ann: /character edit armor:heavy wounds:3
        gm: /party show
        says Mira 10/10 hp
        never heavy
        never armor
        gm: /fight start party:true system:armor
        dice 1 1
        gm: /hit target:Mira damage:1
        gm: /party show
        says 2/3 wounds left
    """)
