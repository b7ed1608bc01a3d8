"""Whom a reply mentions, and how a long one is told."""

import re
from pathlib import Path

from bot.services.caller import Caller
from bot.services.session.sessions import look
from bot.ui.kit.text import plain
from tests.cogs.test_tracker import JOIN, PCS, twelve_foes


def told(result):
    return [it for it in result.messages if " rules" not in it.footer and not it.only_controls]


def pinged(result):
    return sorted(name for post in result.messages for name in post.pings)


async def test_a_round_of_twelve_foes_is_one_tap_one_reply_and_one_undo(table):
    before = (await table.play(f"{twelve_foes('hp')}\ngm: /next rolls:6 1")).fight
    await table.play("refused ann: click Auto\ndice 15 3 2 2 2 15 4 2 2 2 2 2 2 2")
    result = await table.play("gm: click Auto\nexpect fight: turn=party")
    (reply,) = told(result)
    assert plain(reply.text).splitlines()[:4] == [
        "By gm",
        "🎯 Blackthorn is missed by Orc 1.",
        "Hit by Goblin 1, 5. Blackthorn takes 7, and has 23 of 30 hp left.",
        "🎯 Brother Ox is missed by Goblin 2, 6, Orc 2.",
    ]
    assert pinged(result) == sorted(PCS)
    await table.play("restart\ncat: click All the dice\nsays d20 15 vs AC 12, a hit")
    assert (await table.play("gm: click Undo")).fight == before


async def test_196_foes_keep_every_line_about_a_pc(table):
    adds = "\n".join(f"gm: /fight add name:{it} count:49" for it in ("Imp", "Orc", "Rat", "Elf"))
    await table.play(f"""
        gm: /fight start system:stagger
        {adds}
        {JOIN}
        gm: /fight edit fighter:foes damage:1
        gm: /next rolls:6 1
    """)
    result = await table.play("gm: /auto")
    posts = told(result)
    text = plain("\n".join(it.text for it in posts))
    assert len(posts) > 1
    assert all(it.text.endswith((".", "**")) and not it.files for it in posts)
    assert pinged(result) == posts[-1].pings == sorted(PCS)
    fight = (await look(table.bot.database, Caller(0, 0, table.channel.id))).fight
    hits = sum(it.tally.hits for it in fight.fighters.values())
    assert len(re.findall(r"^\w+ \d+ hits\.", text, re.M)) == hits
    assert text.count("holds on") == hits - len(PCS)


async def test_an_area_hit_sums_up_the_crowd_and_keeps_a_pcs_contest(table):
    result = await table.play("""
        gm: /fight start system:stagger
        gm: /fight add name:Goblin count:30
        ann: /join name:Ash hd:d20
        gm: /fight add name:Orc count:30
        gm: /hit target:Ash, Goblin 1-2 damage:1
        dice 1 6 19
        gm: /hit target:foes, Ash damage:6 once:true
        says Hit Die d20 19 against it. Ash holds on
        says Goblin 1: out.
        says Goblin 3–30, Orc 1–30: staggered.
    """)
    assert [len(it.text) < 400 and not it.files for it in told(result)] == [True]


async def test_a_long_reply_and_its_dice_keep_secrets(table):
    await table.play(f"""
        gm: /fight start system:hp secrets:on
        gm: /fight add name:Orc count:6 hp:77 attack:7 damage:1d2
        {JOIN}
        gm: /next rolls:6 1
        gm: /auto
        ann: click All the dice
        never + 7
        gm: click All the dice
        says + 7
        gm: /hit target:Orc damage:5
        says Orc 1–6: hurt.
        ann: click All the dice
        never 77
    """)


async def test_a_question_in_a_long_turn_stands_alone(table):
    result = await table.play(f"""{twelve_foes("hp")}
        gm: /fight edit fighter:Mira arts:3
        gm: /next rolls:6 1
        dice 2 2 2 2 2 2 2 19 1
        gm: /auto
        expect question: fighter=Mira
    """)
    story, question = told(result)
    assert (story.buttons, question.pings) == (["All the dice"], ["dan"])


async def test_a_new_turn_mentions_those_who_must_act(table):
    await table.play(f"{twelve_foes('stagger')}\ngm: /condition target:Wen name:asleep")
    assert pinged(await table.play("gm: /next rolls:1 6")) == ["ann", "bob", "dan"]
    assert pinged(await table.play("ann: /next\nsays had yet to act")) == ["gm"]
    await table.play(
        "ann: /undo\ngm: /fight rules npcs:auto\ngm: /fight edit fighter:foes attack:-9"
    )
    assert "gm" not in pinged(await table.play("ann: /next"))


async def test_the_way_to_pass_a_turn_is_told_once(table):
    await table.play("""
        gm: /fight start system:stagger
        ann: /join
        gm: /fight add name:Orc
        gm: /next rolls:6 1
        ann: /done
        says That is the whole turn of party. Next passes it on.
        ann: /next
        gm: /done
        says That is the whole turn of foes.
        never passes it on
    """)


async def test_one_person_plays_a_whole_fight_and_is_never_pinged(table):
    script = (Path(__file__).parents[2] / "examples/solo.txt").read_text(encoding="utf-8")
    assert set(re.findall(r"^(\w+): ", script, re.M)) == {"ann"}
    await table.play(f"{script}\nexpect no fight\nsays Victory for party")
    assert not any(it.ping_user_ids for it in table.server.messages(table.channel))
