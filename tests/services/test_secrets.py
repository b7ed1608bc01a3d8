"""Ways in which a player might learn, or decide, what is secret."""

import json

import pytest

OPENING = """
    gm: /fight start system:hp secrets:on
    ann: /join name:Mira
    gm: /fight add name:Duke hp:40 armor:heavy weapon:mace stats:morale 8
    gm: /fight add name:Guide side:party hp:40 shield:true
"""


@pytest.mark.parametrize(
    "turning", ["ann: /fight edit fighter:Mira side:foes", "ann: /join name:Spy side:foes"]
)
async def test_taking_the_foes_side_gives_no_claim_on_them(table, turning):
    await table.play(f"""{OPENING}
        {turning}
        refused ann: /repair target:Duke piece:zzz
        never mace
        refused ann: /repair target:foes
        refused ann: /heal target:Duke amount:1
        refused ann: /heal target:Duke debility:str
        refused ann: /condition target:Duke name:soft ac:-5
        ann: /condition target:Duke name:stunned
        says plain label
    """)
    assert not await table.offered("ann: /repair target:Duke piece:")
    assert not await table.offered("ann: /heal target:Duke")


async def test_the_partys_own_npc_can_be_healed_but_not_searched(table):
    await table.play(f"""{OPENING}
        gm: /hit target:Guide damage:5
        ann: /heal target:Guide amount:2
        expect Guide: hp=37
        refused ann: /repair target:Guide piece:zzz
        never shield
    """)


async def test_a_turncoat_does_not_roll_the_foes_initiative(table):
    await table.play(f"""{OPENING}
        ann: /fight edit fighter:Mira side:foes
        gm: /fight remove fighter:Guide
        bob: /join name:Wen
        gm: /next rolls:1 6
        gm: /next
        dice 5 2
        ann: /next rolls:1
        says Spare faces, not used: 1
        expect fight: round=2
    """)


async def test_a_name_like_the_sides_does_not_show_its_morale(table):
    await table.play(f"""{OPENING}
        ann: /fight edit fighter:Mira name:foes
        gm: /morale target:Duke rolls:2 3
        never 5
    """)


async def test_what_a_gm_is_told_of_an_npc_stays_out_of_the_channel(table):
    await table.play("""
        gm: /fight start system:armor secrets:on
        ann: /join name:Mira
        gm: /fight add name:Duke armor:heavy wounds:9 arts:2 weapon:mace
        ann: /fight log
        never Arts
        gm: /hit target:Duke damage:1 rolls:6 6
        gm: /repair target:Duke amount:5
        never 2 armor dice
        ann: /attack target:Duke rolls:6 6
        gm: /repair target:Duke piece:zzz
        ann: /answer choice:advantage
        says Dropped from the line
        never Choose from
    """)


async def test_a_player_gets_no_odds(table):
    await table.play(OPENING)
    for asked in ("attack target:Duke by:Guide", "fight", "best", "balance name:Duke"):
        await table.play(f"refused ann: /odds {asked}\nsays secrets")


async def test_an_npcs_healing_dice_are_kept_back_in_a_crowd_too(table):
    await table.play(f"""{OPENING}
        gm: /ability save name:Bless when:use heal:1d7 who:other
        gm: /ability give target:Duke name:Bless
        gm: /fight add name:Hound count:12 master:Mira
        gm: /hit target:party damage:1
        gm: /use ability:Bless by:Duke target:party
        says Mira regains
        never d7
    """)


async def test_a_player_cannot_have_minions_find_the_weakest(table):
    await table.play(f"""{OPENING}
        gm: /fight add name:Hound master:Mira
        gm: /next rolls:6 1
        refused ann: /auto by:Hound tactics:weakest
        says secrets
    """)


@pytest.mark.parametrize("numbers", ["ac:2 save:2 hp:99", "ac:30 save:20 hp:99", "hp:1"])
async def test_a_minions_choice_of_ability_betrays_no_number(table, numbers):
    await table.play(f"""
        gm: /fight start system:hp secrets:on
        ann: /join name:Mira
        gm: /fight add name:Duke {numbers}
        gm: /fight add name:Hound master:Mira weapon:bite 1d4
        ann: /ability save name:Howl damage:1d6 save:spells saved:none
        ann: /ability give target:Hound name:Howl
        ann: /auto by:Hound
        says Howl
    """)


AMBUSH = """
    gm: /fight start system:armor
    gm: /fight add name:Orc wounds:9
    ann: /join name:Mira
"""
HIDE = "gm: /fight add name:Lurker hidden:true"


async def test_the_revealed_keep_their_masters_and_leave_no_gap(table):
    await table.play(f"""{AMBUSH}
        {HIDE}
        gm: /fight add name:Rat count:2 master:Lurker hidden:true
        bob: /join name:Wen
        gm: /fight reveal fighter:Rat 2
        gm: /fight reveal fighter:Lurker
        expect Rat 1: master=Lurker, hidden=false
        expect Rat 2: master=Lurker, hidden=true
        ann: /fight export
    """)
    assert list(json.loads(table.attached)["state"]["fighters"]) == list("12345")


async def test_a_players_undo_is_refused_without_naming_what_was_done_backstage(table):
    await table.play(f"{AMBUSH}\n{HIDE}\nrefused ann: /undo\nnever Lurker\nnever /fight add")


async def test_what_is_done_backstage_never_moves_the_tracker(table):
    await table.play(f"{AMBUSH}\ngm: /fight show")
    before = table.trackers[-1].id
    await table.play("\n".join([f"{HIDE} count:2"] * 5))
    assert table.trackers[-1].id == before


async def test_the_line_is_no_longer_for_what_waits_backstage(table):
    await table.play(f"{AMBUSH}\nann: /attack target:Orc rolls:6 6\n{HIDE}\nann: /fight export")
    assert json.loads(table.attached)["waiting"] == 0


async def test_an_export_at_a_question_tells_of_no_ambush(table):
    await table.play(f"{AMBUSH}\n{HIDE}\nann: /attack target:Orc rolls:6 6\nann: /fight export")
    assert "pending" in json.loads(table.attached)["state"]
