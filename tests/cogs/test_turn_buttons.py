"""The whole of a turn, and the setting up before it, without typing."""

import pytest

from bot.practice.posts import controls
from bot.ui.fight import setting_up
from bot.ui.kit import wire
from bot.ui.kit.message import Message

PARTY = """
    gm: /fight start system:stagger
    ann: /join name:Ash
    bob: /join name:Birch
    gm: /fight add name:Orc count:2
    gm: /next rolls:6 1
"""


def newest(table, words):
    return next(m for m in reversed(table.server.messages(table.channel)) if words in m.content)


async def test_a_gm_starts_a_fight_and_fills_it_from_the_bestiary(table):
    channel = table.bot.get_partial_messageable(table.channel.id)
    await channel.send(**wire.to_send(Message("Hello", rows=[[setting_up.START_BUTTON]])))
    await table.play("""
        gm: click Start a fight
        gm: choose post
        gm: click hp
        says timeout:72
        refused ann: click Add foes
        gm: click Add foes
        gm: click Take the starter set
        gm: click Wolf
        gm: click 3
        expect Wolf 3: hp=9
        refused gm: click 3
        ann: click Start a fight
        refused ann: click stagger
    """)


async def test_a_players_next_asks_first_only_if_a_teammate_has_yet_to_act(table):
    await table.play(f"""{PARTY}
        ann: click Next
        says Birch has yet to act
        ann: click Wait
        expect fight: turn=party
        ann: click Next
        ann: click Pass anyway
        expect fight: turn=foes
        ann: /undo
        bob: click Done
        refused bob: click Done
        ann: click Next
        expect fight: turn=foes
    """)


async def test_a_gms_buttons_never_act_for_a_player_unasked(table):
    await table.play(f"""{PARTY}
        gm: /hit target:Ash damage:1
        bob: click Done
        gm: click Catch breath
        says you would act for a player
        gm: click Done
        says you would act for a player
        expect Ash: stance=staggered, acted=false
        gm: click Ash
        expect Ash: acted=true
        gm: /undo
        gm: click Attack
        says Orc 1 attacks
    """)
    picker = newest(table, "Whom?")
    select = controls(picker)[-1]
    ash = next(it["value"] for it in select["options"] if it["label"] == "Ash")
    assert "Ash is a player's" in (await table.press(picker, select["custom_id"], [ash])).text


async def test_an_ability_reaches_a_group_an_area_or_everyone_by_buttons(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Ash
        gm: /fight add name:Orc count:12 hp:9
        gm: /fight add name:Chief hp:9
        gm: /move fighter:Orc 1, Chief area:ledge
        ann: /ability save name:Blast damage:1
        ann: /ability give target:Ash name:Blast
        ann: click Use
        ann: click Blast
        ann: click All 12: Orc
        expect Orc 12: hp=8
        expect Chief: hp=9
        ann: click Use
        ann: click Blast
        ann: click All 2 in ledge
        expect Orc 1: hp=7
        expect Orc 2: hp=8
        expect Chief: hp=8
        ann: click Use
        ann: click Blast
        gm: /fight remove fighter:Orc 5
        gm: /fight add name:Troll
        refused ann: click All 13
    """)


async def test_moving_using_and_changing_weapons(table):
    await table.play(f"""{PARTY}
        ann: /ability save name:Bolt damage:1d6 uses:1
        ann: /ability give target:Ash name:Bolt
        ann: /fight edit fighter:Ash weapon:bow
        refused bob: click Use
        ann: click Use
        ann: click Bolt
        restart
        ann: click Orc 2
        expect Orc 2: stance=staggered
        ann: click More
        ann: click Move
        ann: click rear
        expect Ash: area=rear
        ann: click More
        ann: click Weapon
        ann: click fists
        expect Ash: weapon=fists
        ann: click Attack
        says No foe is in reach
        ann: click Move
        ann: click Somewhere new…
        ann: submit area:gate
        expect Ash: area=gate
        gm: click Move
        gm: click All 2: Orc
        gm: click gate
        expect Orc 2: area=gate
    """)


async def test_without_turns_auto_asks_which_npcs_strike(table):
    await table.play("""
        gm: /fight start system:armor
        ann: /join name:Ash wounds:5
        gm: /fight add name:Orc count:2
        gm: /fight add name:Chief
        refused ann: click Auto
        gm: click Auto
        gm: click All 2: Orc
        expect Ash: wounds=3
    """)


async def test_helping_an_ally_up(table):
    await table.play(f"""{PARTY}
        gm: /fight rules helpless:on
        gm: /hit target:Ash damage:1
        gm: /hit target:Ash damage:20
        refused ann: click Attack
        says gets them up with /aid
        bob: click More
        bob: click Aid
        bob: click Ash
        expect Ash: status=up
    """)


@pytest.mark.parametrize("button", ["Attack", "Join", "Done"])
async def test_a_player_who_is_out_is_told_what_gets_them_up(table, button):
    await table.play(f"""{PARTY}
        gm: /hit target:Ash damage:1
        gm: /hit target:Ash damage:20
        refused ann: click {button}
        says /heal target:Ash
        never Join
    """)


async def test_the_picker_leads_with_the_engaged_and_staggered_and_reaches_everyone(table):
    await table.play("""
        gm: /fight start system:stagger
        gm: /fight add name:Goblin count:40
        gm: /fight add name:Orc count:15
        ann: /join name:Ash attack:2
        gm: /hit target:Orc 9 damage:1
        ann: /engage target:Goblin 30
    """)
    first = (await table.play("ann: click Attack\nsays Orc 9 · staggered · 55% to hit")).messages[0]
    assert first.buttons[:3] == ["Goblin 30", "Orc 9", "Goblin 1"]
    second = (await table.play("ann: click Page 2")).messages[0]
    offered = [it for post in (first, second) for it in post.buttons[:10]]
    offered += first.selects["Another target"] + second.selects["Another target"]
    assert len(set(offered)) == 55
    await table.play("""
        gm: click Attack
        gm: choose More attackers…
        gm: choose More attackers…
        gm: choose Orc 15
        gm: click Ash
        says Orc 15 attacks Ash
    """)


async def test_a_used_picker_loses_its_buttons_and_tells_no_lie_after_an_undo(table):
    await table.play(f"{PARTY}\nann: click Attack")
    picker = newest(table, "Whom?")
    buttons = picker.components
    await table.play("ann: click Orc 1\nann: click Undo")
    assert not controls(picker)
    picker.components = buttons
    await table.play("refused ann: click Orc 2\nnever already been done\nsays work once")
    assert not controls(picker)


async def test_a_refused_form_reopens_filled_in_also_after_a_restart(table):
    await table.play("""
        gm: /fight start system:hp
        ann: click Join
        refused ann: submit name:A*sh weapon:axe hp:lots
        restart
        ann: click Correct it
        ann: submit hp:11
        expect A*sh: hp=11, weapon=axe
    """)


ASKED = """
    gm: /fight start system:hp
    ann: /join name:Boss
    gm: /fight add name:Imp master:Boss
    gm: /hit target:Boss damage:1
    restart
"""


@pytest.mark.parametrize(
    "line", ["ann: click I take it", "ann: /answer choice:master", "gm: /undo", "gm: /fight end"]
)
async def test_a_closed_question_loses_its_buttons(table, line):
    await table.play(ASKED)
    question = newest(table, "who takes it?")
    await table.play("gm: click Answer")
    copy = newest(table, "who takes it?")
    assert copy.is_ephemeral and controls(copy) and controls(question)
    await table.play(line)
    assert not controls(question) and not controls(copy)


async def test_a_timeout_takes_the_buttons_off_a_question_and_its_reminder(table):
    await table.play(f"{ASKED.replace('system:hp', 'system:hp pace:post')}\nwait 25h\nrestart")
    asked = [it for it in table.server.messages(table.channel) if "who takes it?" in it.content]
    assert [bool(controls(it)) for it in asked] == [True, True]
    await table.play("wait 2d\nexpect no question")
    assert not any(map(controls, asked))


async def test_a_question_keeps_its_buttons_while_it_is_open(table):
    await table.play(f"{ASKED}\ngm: /hit target:Imp damage:1\ngm: /undo")
    assert controls(question := newest(table, "who takes it?"))
    await table.play("ann: click Answer\nann: click I take it")
    assert not controls(question)


async def test_the_hint_for_a_minions_standing_answer_names_the_minion(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Boss
        gm: /fight add name:Imp master:Boss
        gm: /fight add name:Orc
        gm: /engage by:Orc target:Imp
        gm: /disengage by:Orc
        ann: choose Always no
        says /policy fighter:Imp parting:ask undoes that
    """)


async def test_one_who_changed_sides_does_not_attack_with_their_old_group(table):
    await table.play(f"""{PARTY}
        gm: /fight add name:Orc
        gm: /fight edit fighter:Orc 2 side:party
        gm: /attack by:Orc target:Ash bonus:-10
        never Orc 2 attacks
        gm: /undo
        gm: click Attack
        gm: choose All 2: Orc
        gm: click Ash
        never Orc 2 attacks
    """)


async def test_released_addresses_still_work(table):
    await table.play(f"{PARTY}\ngm: /hit target:Ash damage:1")
    tracker, ann = table.trackers[-1], table.server.member("ann")
    for address, said in {
        "sb:aim:1": "Whom?",
        "sb:tracker:1:1": "Waiting for",
        "sb:breath:1:1.0:0": "catches breath",
    }.items():
        button = {"type": 2, "style": 1, "label": "Old", "custom_id": address}
        tracker.components = [{"type": 1, "components": [button]}]
        table.member = ann
        assert said in (await table.press(tracker, address)).text
