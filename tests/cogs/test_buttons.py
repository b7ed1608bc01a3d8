import pytest
from simcord import ResponseMessage

from bot.practice.posts import controls

DUEL = """
    gm: /fight start system:stagger
    ann: /join name:Ash
    gm: /fight add name:Orc count:2
"""


@pytest.mark.parametrize("system", ["stagger", "hp", "armor"])
async def test_a_whole_fight_by_components_alone(table, system):
    await table.play(f"""
        gm: /fight start system:{system}
        gm: /fight add name:Orc count:2 arts:3
        ann: click Join
        ann: submit name:Ash weapon:greatsword
        bob: /character create name:Birch
        bob: click Join
        refused bob: click Join
        restart
    """)
    players = {"Ash": "ann", "Birch": "bob"}
    for _ in range(200):
        fight = await table.fight()
        up = [it for it in fight["fighters"] if it["status"] == "up"]
        turn = "party" if system == "armor" else fight["turn"]
        ready = [it for it in up if it["side"] == turn and not it["acted"]]
        if question := fight["question"]:
            who = "gm" if question["kind"] == "cost" else players.get(question["fighter"], "gm")
            await table.play(f"{who}: click {question['choices'][0]}")
        elif len({it["side"] for it in up}) < 2:
            break
        elif ready:
            foe = next(it["name"] for it in up if it["side"] != turn)
            await table.play(f"{players.get(ready[0]['name'], 'gm')}: click Attack\nclick {foe}")
        else:
            await table.play("gm: click Next")
    await table.play("""
        refused ann: click End the fight
        gm: click End the fight
        expect no fight
        ann: click Read the log
        says attacks
        gm: click Undo
        expect fight: waiting=0
    """)


async def test_every_click_is_authorised_and_a_picker_acts_once(table):
    await table.play(f"""{DUEL}
        refused bob: click Attack
        refused ann: click Next
        refused ann: click Undo
        dice 6 1
        gm: click Next
        refused bob: click Next
        ann: click Attack
        dice 2
        ann: click Orc 2
        refused ann: click Orc 1
        ann: click Attack
        ann: click Next
        refused ann: click Orc 1
        gm: click Attack
        gm: choose All 2: Orc
        dice 2 20
        gm: click Ash
        expect Ash: stance=staggered
        refused gm: click Next Next
        ann: click Catch breath
        expect Ash: stance=solid
    """)


@pytest.mark.parametrize("label", ["Next", "Undo"])
async def test_a_stale_click_changes_nothing_and_says_so(table, label):
    await table.play(DUEL)
    stale = table.trackers[-1].components
    after = (await table.play(f"gm: click {label}")).fight
    table.trackers[-1].components = stale
    await table.play(f"refused gm: click {label}\nsays nothing changed")
    assert await table.fight() == after


async def test_a_button_of_an_earlier_fight_does_not_touch_this_one(table):
    await table.play(f"{DUEL}\ngm: /fight end\n{DUEL}")
    summary = next(
        m for m in table.server.messages(table.channel) if "Read the log" in str(m.components)
    )
    shown = ResponseMessage(table.server.env, summary)
    result = await table.server.member("gm").click(shown, label="Undo")
    assert "fight that is over" in result.response.content


async def test_a_question_pings_its_player_and_offers_a_standing_answer(table):
    result = await table.play("""
        gm: /fight start system:hp
        ann: /join name:Boss hp:50
        gm: /fight add name:Imp count:50 master:Boss
        gm: /fight add name:Imp count:40 master:Boss
        gm: /hit target:Boss damage:1
    """)
    assert [post.pings for post in result.messages if post.pings] == [["ann"]]
    await table.play("""
        refused bob: choose Imp 70
        ann: choose Imp 70
        expect Imp 70: hp=5
        gm: /hit target:Imp 90 damage:1
        ann: click Answer
        ann: choose Always one minion
        says will not be asked again
        refused ann: click master
        gm: /hit target:Imp 90 damage:1
        expect Imp 90: hp=4
        ann: /policy
        says guard:one
    """)


async def test_only_a_new_turn_pings_and_only_its_players(table):
    await table.play(f"{DUEL}\nbob: /join name:Rival side:foes")
    result = await table.play("gm: /next rolls:6 1")
    assert [ping for post in result.messages for ping in post.pings] == ["ann"]
    pinged = [m for m in table.server.messages(table.channel) if m.ping_user_ids]
    assert len(pinged) == 1


async def test_the_tracker_is_edited_until_five_replies_have_passed_it(table):
    await table.play(f"{DUEL}\ngm: /fight show")
    (first,) = table.trackers
    await table.play("ann: /hold\nann: /roll dice:1d6\nann: /hold\nann: /hold")
    assert table.trackers == [first]
    assert "holding" in str(first.embeds)
    await table.play("ann: /hold")
    (second,) = table.trackers
    assert second.id != first.id
    await table.play("gm: /fight end")
    assert not controls(table.trackers[-1])


async def test_a_button_never_attacks_whoever_took_an_undone_fighters_place(table):
    await table.play(f"""{DUEL}
        ann: click Attack
        gm: /undo
        gm: /fight add name:Queen side:party
        refused ann: click Orc 1
    """)


async def test_a_crowd_does_not_push_its_chief_out_of_the_picker(table):
    await table.play(f"""{DUEL}
        gm: /fight add name:Orc count:50
        gm: /fight add name:Chief
        ann: click Attack
        says use /attack
        ann: choose Chief
        says attacks Chief
    """)
