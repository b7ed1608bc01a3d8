"""A party's commands, at the practice table."""

import re
from pathlib import Path

import pytest

from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.party import parties

PARTY = """
    ann: /character create name:Mira hp:12 armor:heavy wounds:2
    bob: /character create name:Osric hp:8
    gm: /party create name:The Lanterns system:{system}
    ann: /party join
    bob: /party join
"""
HP, ARMOR, STAGGER = (PARTY.format(system=it) for it in ("hp", "armor", "stagger"))
ASKED = f"""{HP}
    gm: /party hire name:Squire master:Mira stats:hp 3
    gm: /hit target:Mira damage:5
    expect party question: kind=guard
"""


@pytest.fixture
def backend():
    return "sqlite"


async def test_the_delve(table):
    script = (Path(__file__).parents[2] / "examples/delve.txt").read_text(encoding="utf-8")
    script, town = re.sub(r"^# Refused:.*\n", "refused ", script, flags=re.M).split("channel table")
    await table.play(f"""{script}
        expect party Mira: hp=4
        expect party Osric: hp=4, conditions=cursed
        channel table{town}
        expect party Mira: hp=12
        expect party Osric: hp=8, conditions=
    """)


async def test_only_its_own_people_see_or_run_a_party_and_it_has_no_tracker(table):
    await table.play(f"""{HP}
        cat: /character create name:Cat
        refused cat: /heal target:Mira
        refused cat: /party show
        refused cat: /party log
        refused cat: /undo
        refused cat: /party create name:Usurpers system:hp
        refused cat: /party gm member:@cat
        refused gm: /hit target:Cat damage:1
        refused ann: /hit target:Osric damage:1
        refused ann: /party rest kind:town
        refused ann: /party hire name:Mule
        refused ann: /party remove name:Osric
        refused ann: /party disband
        refused ann: /fight start party:true
        refused ann: /undo
        refused ann: /party join
        refused ann: /attack target:Osric
        says There is no fight
        admin: /hit target:party damage:2
        ann: /heal target:Osric amount:1
        cat: /heal target:Cat
        expect party Osric: hp=7
        ann: /party log
        says Osric regains 1
    """)
    assert not table.trackers
    assert [it[:4] for it in await table.offered("gm: /hit target:")][:2] == ["Mira", "Osri"]
    assert await table.offered("cat: /hit target:") == []
    assert await table.offered("gm: /attack target:") == []


async def test_nobody_but_their_player_brings_back_a_character_who_left(table):
    await table.play(f"""{ASKED}
        cat: /character create name:Cat
        cat: /party join
        cat: /undo
        refused gm: /redo
        gm: /undo
        ann: /party leave
        expect party Squire: master=null
        refused gm: /undo
        says nobody else can bring them back
        refused gm: /hit target:Mira damage:1
        ann: /undo
        expect party Squire: master=Mira
        gm: /party remove name:Mira
        gm: /undo
        expect party Mira: hp=12
    """)


async def test_questions_have_buttons_and_a_line_and_outlive_a_restart(table):
    await table.play(f"""{ASKED}
        gm: /hit target:Osric damage:2
        says number 1 in line
        restart
        refused bob: click Squire
        bob: /party show
        says Waiting for an answer
        ann: click Squire
        expect party Squire: hp=0, status=out
        expect party Mira: hp=10
        expect party Osric: hp=6
        gm: /undo
        gm: /undo
        expect party Squire: hp=3, status=up
        expect party Mira: hp=12
    """)


async def test_a_question_after_a_fight_has_its_buttons_until_it_is_answered(table):
    await table.play(f"""{HP}
        gm: /party hire name:Squire master:Mira
        gm: /fight start party:true
        gm: /fight end
        gm: /hit target:Mira damage:1
        ann: click Squire
        gm: /undo
        gm: /hit target:Mira damage:1
        gm: /undo
        gm: /redo
        ann: click Squire
        gm: /hit target:Mira damage:1
        ann: /answer choice:master
        refused ann: click Squire
        says sees nothing labelled
    """)


async def test_an_open_question_when_a_fight_starts(table):
    await table.play(f"""{ASKED}
        refused gm: /fight start party:true
        says still open
        gm: /fight start system:hp
        refused ann: /join
        says question open
        bob: /join
        ann: /answer choice:master
        expect party Mira: hp=7
        ann: /join
        expect Mira: hp=7
    """)


async def test_a_question_holds_back_all_whom_its_command_may_touch(table):
    await table.play(f"""{ARMOR}
        cat: /character create name:Pip
        cat: /party join
        thread cave
        gm: /fight start system:armor
        bob: /join
        gm: /undo
        channel table
        gm: /hit target:Mira, Osric damage:2 pierce:true
        thread cave
        refused bob: /join
        says Osric must wait
        refused gm: /redo
        refused gm: click Bring the party
        cat: /join
    """)


async def test_an_answer_keeps_what_happened_elsewhere_while_it_was_awaited(table):
    await table.play(f"""{HP}
        gm: /hit target:Mira damage:6
        gm: /party hire name:Squire master:Mira
        gm: /hit target:Mira damage:5
        channel tavern
        ann: /heal target:Mira
        ann: /character edit rename:Mirabel
        channel table
        ann: /answer choice:master
        expect party Mirabel: hp=7
    """)


async def test_commands_pass_over_those_in_a_fight(table):
    await table.play(f"""{HP}
        gm: /party hire name:Squire master:Mira stats:hp 3
        gm: /hit target:party damage:2
        thread cave
        gm: /fight start system:hp
        ann: /join
        says Left with the party: Squire
        refused gm: /hit target:Osric damage:1
        bob: /heal target:Osric amount:1
        gm: /hit target:Mira damage:3
        channel table
        refused gm: /hit target:Mira damage:1
        says Mira is in a fight
        refused gm: /undo
        says must wait
        gm: /party rest kind:town
        says Passed over, being in a fight: Mira
        expect party Mira: hp=7
        expect party Osric: hp=8
        gm: /hit target:Squire damage:1
        expect party Squire: hp=2
        gm: /fight start party:true
        says Passed over
        expect Squire: hp=2, master=null
        gm: /fight end
        expect party Squire: master=Mira
    """)


async def test_undo_takes_the_newer_of_the_last_command_and_the_last_fights_end(table):
    await table.play(f"""{HP}
        gm: /hit target:Mira damage:2
        gm: /fight start party:true
        gm: /hit target:Mira damage:3
        gm: /fight end
        gm: /heal target:Mira amount:1
        gm: /undo
        expect no fight
        expect party Mira: hp=7
        gm: /undo
        never ⚠️
        expect Mira: hp=7
        gm: /redo
        gm: /redo
        expect no fight
        expect party Mira: hp=8
    """)


async def test_undo_keeps_what_was_done_elsewhere_and_says_so(table):
    await table.play(f"""{HP}
        gm: /hit target:Mira damage:2
        channel road
        gm: /fight start system:hp
        ann: /join
        gm: /hit target:Mira damage:3
        gm: /condition target:Mira name:cursed lasting:true
        gm: /fight end
        channel table
        gm: /undo
        says That is kept
        expect party Mira: hp=9, conditions=cursed
        gm: /redo
        expect party Mira: hp=7, conditions=cursed
    """)


async def test_a_party_as_a_fight_for_advice(table):
    await table.play(f"{HP}\ngm: /hit target:Mira damage:2\ngm: /fight start system:hp\nbob: /join")
    ann, stranger = (Caller(it, 1, table.channel.id) for it in (table.server.member("ann").id, 1))
    fight = await parties.as_fight(table.bot.database, ann)
    assert (fight.between, fight.names, fight.named("Mira").hp) == (False, ["Mira"], 10)
    with pytest.raises(Refusal, match="nobody in this channel's party"):
        await parties.as_fight(table.bot.database, stranger)


async def test_hirelings_keep_their_harm_master_and_standing_answers(table):
    await table.play(f"""{ARMOR}
        gm: /bestiary save name:Guard armor:light wounds:2
        gm: /party hire name:Guard count:2 master:Osric
        refused gm: /party hire name:Mira
        gm: /fight start party:true
        dice 6
        gm: /hit target:Guard 1 damage:2
        gm: /hit target:Guard 2 damage:2 pierce:true
        bob: /policy fighter:Guard 1 parting:no
        gm: /fight end
        restart
        gm: /fight start party:true
        expect Guard 1: wounds=1, armor_dice=0, master=Osric
        expect Guard 2: status=out
        bob: /policy fighter:Guard 1
        says parting:no
        gm: /fight end
        bob: /repair target:Guard 1 piece:light amount:1
        gm: /party rest kind:night
        expect party Guard 1: wounds=2, armor_dice=1
        expect party Guard 2: wounds=1, status=up
    """)


async def test_characters_who_are_edited_renamed_or_deleted(table):
    await table.play(f"""{HP}
        gm: /party hire name:Squire master:Osric
        gm: /hit target:party damage:2
        ann: /character edit hp:13 rename:Osric
        expect party Osric (2): hp=11
        expect party Osric: hp=6
        bob: /character delete name:Osric
        expect party Osric: hp=11
        expect party Squire: master=null
        gm: /undo
        expect party Osric: hp=13
        gm: /undo
        gm: /undo
        gm: /redo
    """)
    assert len(table.last.party["fighters"]) == 1


async def test_a_stagger_lasts_until_the_next_fight_or_rest_and_an_edit_keeps_it(table):
    await table.play(f"""{STAGGER}
        gm: /hit target:party damage:1
        ann: /character edit ac:14
        gm: /fight start system:stagger
        ann: /join
        expect Mira: stance=staggered
        gm: /fight end
        expect party Mira: stance=solid
        gm: /hit target:Mira damage:1
        ann: /breath
        expect party Mira: stance=solid
        expect party Osric: stance=staggered
        gm: /party rest kind:night
        expect party Mira: stance=solid
        expect party Osric: stance=solid
    """)


@pytest.mark.parametrize("where", ["table", "tavern"])
async def test_one_heal_restores_what_fights_in_any_system_took(table, where):
    await table.play(f"""{HP}
        gm: /hit target:Mira damage:4
        gm: /fight start system:armor party:true
        gm: /hit target:Mira damage:1 pierce:true
        gm: /fight end
        gm: /party show
        says 1/2 wounds left
        channel {where}
        ann: /heal target:Mira
        ann: /character show
        says 12/12 hp
        never Until /heal
    """)


async def test_with_no_party_a_player_tends_their_own_and_a_full_heal_brings_uses_back(table):
    await table.play("""
        refused ann: /save
        says There is no fight
        ann: /character create name:Mira hp:12
        ann: /ability save name:Mend heal:1d6 uses:1
        ann: /ability give target:Mira name:Mend
        ann: /save vs:poison rolls:20
        ann: /condition target:Mira name:cursed lasting:true
        ann: /condition target:Mira name:cursed remove:true
        refused ann: /condition target:Mira name:cursed remove:true
        ann: /use ability:Mend target:Mira
        ann: /heal target:Mira amount:1
        refused ann: /use ability:Mend target:Mira
        ann: /heal target:Mira
        says uses back
        ann: /use ability:Mend target:Mira
        gm: /party create name:Us system:hp
        ann: /party join
        channel tavern
        ann: /heal target:Mira
        refused ann: /use ability:Mend target:Mira
    """)


async def test_channels_gms_and_the_end(table):
    await table.play(f"""{HP}
        channel road
        refused ann: /party use name:The Lanterns
        gm: /party use name:the lant
        gm: /hit target:Mira damage:1
        gm: /party gm member:@bob
        bob: /party gm member:@gm remove:true
        refused gm: /party rest kind:town
        admin: /party create name:Rivals system:armor
        says takes the place of The Lanterns
        channel table
        expect party Mira: hp=11
        bob: /party disband
        refused ann: /party show
        bob: /undo
        expect party Mira: hp=11
    """)


async def test_a_party_of_50_is_full_and_can_be_shown_rested_and_taken_to_a_fight(table):
    await table.play(f"""{HP}
        gm: /party hire name:Porter of the long road count:48
        refused gm: /party hire name:Mule
        says at most 50
        gm: /hit target:party damage:3
        gm: /party show
        gm: click Page 3
        says page 3 of 3
        gm: /fight start party:true
        gm: /fight end
        gm: /party rest kind:night
    """)
