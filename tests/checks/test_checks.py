"""`/check`, and skills in `/roll`."""

from bot.rules.sheets.sheet import Character, Harm, Sheet
from bot.rules.sheets.skills import roll_stats

BRU = "ann: /character create name:Bru class:thief str:16 dex:7 stats:level 1"
PARTY = f"""
    {BRU}
    bob: /character create name:Oak str:1 dex:2
    gm: /party create name:Lanterns system:hp
    ann: /party join
    bob: /party join
"""


async def test_each_row_of_the_table_of_checks(table):
    await table.play(f"""
        refused ann: /check what:str
        {BRU}
        ann: /check what:strength bonus:-2 rolls:15
        says needing 14 or under. Failure
        ann: /check what:str bonus:9 rolls:20
        says Failure
        ann: /check what:dex bonus:-9 rolls:1
        says Success
        ann: /check what:dex vs:12 bonus:2 rolls:11 4
        says = 12, needing 12 or more. Success
        ann: /check what:wis rolls:3 3
        says Miss
        ann: /check what:wis bonus:1 rolls:3 3
        says Partial success
        ann: /check what:wis rolls:5 5
        says = 10. Success
        ann: /check what:open locks bonus:5 rolls:20
        says Bru checks Locks: d100 20 (given), needing 20 or under. Success
        refused ann: /check what:locks vs:10
        refused ann: /check what:lisen
        says Listen
        refused ann: /check what:str rolls:21
    """)


async def test_a_gm_checks_the_party_and_it_is_logged(table):
    await table.play(f"""{PARTY}
        gm: /check what:dex by:party rolls:7 4 4
        says Bru checks DEX: d20 7
        says = 10. Success
        gm: /check what:listen by:party rolls:2
        says No roll for Oak
        refused bob: /check what:str by:Bru
        refused gm: /check what:str
        gm: /party log
        says Bru checks Listen
        gm: /undo
        says /check
    """)


async def test_a_secret_check_is_private_and_not_logged_until_it_is_revealed(table):
    secret = await table.play(f"{PARTY}\ngm: /check what:hide by:Bru secret:true rolls:77")
    assert secret.messages[0].private
    revealed = await table.play("gm: click Reveal\nsays Bru checks Hide: d100 77")
    assert any("reveals" in post.text and not post.private for post in revealed.messages)
    await table.play("ann: /party log\nnever Hide")


async def test_the_fights_pc_comes_before_the_partys_and_that_before_the_active_one(table):
    await table.play(f"""{PARTY}
        ann: /character create name:Cat
        ann: /check what:str
        says Bru
        ann: /check what:str by:Cat
        says Cat
        gm: /fight start system:hp
        ann: /roll dice:listen
        says Bru, Listen
        ann: /join name:Dot
        ann: /check what:str
        says Dot
        expect Dot: acted=false
        channel other
        ann: /roll dice:2d6+str
        says Cat
    """)


async def test_armor_rolls_2d6_and_names_the_band(table):
    await table.play(f"""{BRU}
        gm: /fight start system:armor
        ann: /join
        ann: /check what:str rolls:3 4
        says = 9. Partial success
        dice 3 3
        ann: /roll dice:2d6+str
        says partial success
        ann: /roll dice:2d6+1
        never That is
        gm: /fight end
        gm: /party create name:Rogues system:armor
        dice 4 4
        ann: /roll dice:2d6+1
        says partial success
        ann: /roll dice:2d6x10
        never That is
    """)


def test_a_debility_lowers_a_score_by_two():
    weak = Character("Bru", Sheet(scores={"str": 16}), Harm(debilities={"str": 1}))
    assert roll_stats(weak)["str score"] == 14


async def test_secret_numbers_and_hidden_fighters_stay_secret(table):
    await table.play("""
        gm: /fight start system:hp
        gm: /fight rules secrets:on
        gm: /fight add name:Ogre str:4
        gm: /fight add name:Lurker hidden:true
        ann: /join name:Mira
        gm: /check what:str by:Ogre vs:15 rolls:12
        says Ogre checks STR: success.
        refused ann: /check what:str by:Lurker
        never Lurker.
    """)
    hidden = await table.play("gm: /check what:dex by:Lurker")
    assert hidden.messages[0].private
    await table.play("ann: /fight log\nnever Lurker\ngm: /check what:dex by:Lurker secret:true")


async def test_a_skill_is_saved_rolled_again_and_removed(table):
    await table.play(f"""{BRU}
        ann: /character skill skill:Con artist dice:d20+str vs 12
        dice 10
        ann: /roll dice:con ARTIST
        says = 12 vs 12: success
        ann: click Roll again
        says Con artist
        ann: /check what:artist rolls:9
        says Failure
        ann: /odds roll dice:Listen
        says 33.33%
        ann: /odds roll dice:d20 under dex
        says 35%
        refused ann: /roll dice:Lisen
        says Did you mean Listen
        refused ann: /character skill skill:dex dice:d20
        refused ann: /character skill skill:2d6 dice:d20
        refused ann: /character skill skill:Swim dice:3
        refused ann: /character skill skill:Swim dice:d20 under wis
        refused ann: /character skill skill:Swim dice:101d6
        refused ann: /character skill skill:Swim
        ann: /character skill skill:Listen remove:true
        refused ann: /check what:listen
    """)
