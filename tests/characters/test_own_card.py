"""The card of `/me`."""

import pytest


@pytest.fixture
def backend():
    return "sqlite"


ODO = """
    ann: /character create name:Odo stats:Cleric 1, hp 6, WIS 16, 5 gp
    ann: /ability save name:Cure heal:2 uses:1
    ann: /ability give target:Odo name:Cure
"""
EVENING = """
    ann: /me
    ann: click Check
    dice 16
    ann: choose WIS
    says Odo
    ann: click Save
    dice 11
    ann: click death
    says Odo
    ann: click Gear
    says 5 gp
    ann: /me
    ann: click Change
    refused ann: submit hp:many
    ann: click Correct it
    ann: submit hp:8 weapon:flail 1d8 skill:Pray: 2-in-6
    says hp 6 → 8
    ann: click Level
    says the next level needs 1,500
    dice 3
    ann: click Level up anyway
    ann: /me
    says level 2 cleric
    says /11 hp
    says flail 1d8
    says Pray 2-in-6
    ann: click Ability
    ann: click Cure
    ann: click Odo
    ann: /me
    says Cure (0 of 1 left)
    refused ann: click Ability
"""
HURT_IN_A_PARTY = """
    gm: /party create name:Rogues system:hp
    ann: /me
    ann: click Join the party
    gm: /hit target:Odo damage:3
"""


@pytest.mark.parametrize(
    "place",
    ["", HURT_IN_A_PARTY, f"{HURT_IN_A_PARTY}gm: /fight start party:true"],
    ids=["alone", "party", "fight"],
)
async def test_an_evening_with_one_card(table, place):
    await table.play(ODO + place + EVENING)


async def test_a_fighter_who_is_not_saved_has_a_card_too(table):
    await table.play("""
        gm: /fight start system:armor
        ann: /join name:Pip armor:light
        ann: /me
        never AC
        ann: click Change
        ann: submit stats:dex 13
        expect Pip: dex=1
    """)


async def test_an_old_card_never_acts_for_another_character(table):
    await table.play(f"""{ODO}
        ann: /me
        ann: /character create name:Mira
        refused ann: click Save
        says out of date
    """)


async def test_a_member_with_no_living_character_is_offered_one(table):
    await table.play("""
        ann: /me
        ann: click New character
        ann: submit name:Odo
        ann: /character edit stats:dead yes
        ann: /me
        says dead
        says New character
    """)
