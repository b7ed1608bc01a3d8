import json
import re

import pytest

from bot.ui.help import manual

PARTY = """
    gm: /fight start system:hp
    ann: /join name:Ash
    bob: /join name:Birch area:gate
    gm: /fight add name:Orc count:3
"""


async def test_the_default_fighter(table):
    await table.play(f"""{PARTY}
        refused gm: /hold
        says Orc 1, Orc 2 or Orc 3
        gm: /next rolls:1 6
        gm: /hold by:Orc 1
        gm: /hold by:Orc 3
        gm: /hold
        expect Orc 2: holding=true
        refused cat: /hold
        cat: /join
        expect cat: side=party
    """)


async def test_who_may_do_what(table):
    await table.play(f"""{PARTY}
        gm: /fight add name:Imp master:Ash
        ann: /move fighter:Imp area:gate
        refused bob: /fight remove fighter:Imp
        refused ann: /fight edit fighter:Imp master:none
        refused ann: /fight edit fighter:Ash owner:bob
        refused ann: /fight rules secrets:on
        refused ann: /policy cost:other
        refused ann: /heal target:Orc
        ann: /fight rules
        says initiative:side
        bob: /condition target:Ash name:blessed
        bob: /condition target:Ash name:bless remove:true
        gm: /fight edit fighter:Ash owner:cat
        refused ann: /hold by:Ash
        cat: /hold
        refused gm: /fight gm member:gm remove:true
        gm: /fight gm member:bob
        gm: /fight gm member:gm remove:true
        refused gm: /fight end
        bob: /fight end
    """)


async def test_a_thread_and_a_direct_message_have_fights_of_their_own(table):
    await table.play(f"{PARTY}\nthread duel\nexpect no fight\nann: /fight start system:armor")
    assert len(table.trackers) == 1
    ann = table.server.member("ann").user
    await ann.slash("fight start", system="hp")
    assert "joins" in (await ann.slash("join")).response.content
    assert "**5**" in (await ann.slash("roll", dice="2+3")).response.content


async def test_autocomplete_offers_the_likely_choice_first_with_its_state(table):
    await table.play(f"{PARTY}\ngm: /hit target:Orc 1 damage:9\nann: /engage target:Orc 3")
    assert await table.offered("ann: /attack target:") == [
        "Orc 3 · 6/6 hp · engaged",
        "Orc 2 · 6/6 hp",
        "Birch · 8/8 hp · in gate",
        "Orc · the whole group of 2",
        "foes · the whole side",
    ]
    assert (await table.offered("gm: /attack by:or"))[0] == "Orc · the whole group of 3"
    assert await table.offered("ann: /move area:") == ["gate · 1 there", "field · 3 there"]
    assert (await table.offered("ann: /equip weapon:"))[0] == "sword · in hand"
    assert (await table.offered("gm: /heal target:"))[0].startswith("Orc 1 · out")


@pytest.mark.parametrize("system", ["stagger", "hp", "armor"])
async def test_secrets_hold_in_all_that_a_player_sees(table, system):
    await table.play(f"""
        gm: /fight start system:{system}
        gm: /fight rules secrets:on
        ann: /join name:Ash hp:500 wounds:9
        gm: /fight add name:Orc hp:7371 ac:73 hd:d73 attack:73 str:73 wounds:73 save:73
        gm: /fight edit fighter:Orc dex:73 damage:73d1/70
        gm: /policy fighter:Orc critical:wound
        gm: /attack by:Orc target:Ash rolls:6 1
        gm: /hit target:Orc by:Ash
        gm: /hit target:Orc damage:1
        gm: /heal target:Orc amount:1
        ann: /attack target:Orc rolls:2 1
        gm: /undo
        refused ann: /odds attack target:Orc
        refused ann: /odds fight
        gm: /fight show
        says 73
        ann: click Attack
        ann: /fight log
    """)
    seen = [table.attached.decode(), *await table.offered("ann: /attack target:")]
    await table.play("ann: /fight export")
    seen.append(table.attached.decode())
    await table.play("gm: /fight export")
    assert json.loads(table.attached) == await table.fight()
    await table.play("gm: /fight end")
    ann = table.server.member("ann").id
    seen += [
        f"{m.content} {m.embeds}" for m in table.server.messages(table.channel) if m.visible_to(ann)
    ]
    assert not [text for text in seen if "73" in re.sub(r"<@\d+>|'color': \d+", "", text)]


async def test_rolling(table):
    long = "+".join(["1d6"] * 40)
    await table.play(f"""
        dice 4 2
        ann: /roll dice:1d6+1 sneak: @everyone
        says = 5
        restart
        bob: click Roll again
        says = 3
        refused ann: /roll dice:1d1!
        ann: /roll dice:{long}
        ann: click Roll again
        ann: /roll dice:20x 500d100
        dice 17
        ann: /roll dice:1d20 secret:true
    """)
    assert table.last.messages[0].private
    result = await table.play("refused bob: click Reveal\nann: click Reveal\nsays 17")
    assert not result.messages[0].private
    assert (await table.offered("ann: /roll dice:"))[:2] == ["1d20", "20x 500d100"]
    assert not any(m.mention_everyone for m in table.server.messages(table.channel))


async def test_odds_come_with_charts_and_change_nothing(table):
    before = (await table.play(PARTY)).fight
    await table.play("""
        ann: /odds roll dice:2d6 target:7
        says 58.33% (7/12)
        refused ann: /odds roll dice:1/(1d2-1)
        refused bob: /odds attack target:Orc 1
        ann: /odds attack by:Orc 1 target:Ash
        says 45% a hit (9/20)
    """)
    assert table.last.messages[0].private
    result = await table.play("ann: /odds fight tactics:careful\nsays 95% confidence")
    assert table.attached.startswith(b"\x89PNG")
    assert "Who wins" in table.server.messages(table.channel)[-1].attachments[0]["description"]
    assert result.fight == before


async def test_rules_and_help(table):
    await table.play("""
        ann: /rules
        says riseupcomus.blogspot.com
        says daylands.blogspot.com
        ann: /rules topic:iron rain
        says The Sword-Breaker King Arts
        refused ann: /rules topic:xylophone
    """)
    for title in manual.topics():
        await table.play(f"ann: choose {title}\nsays {title}")
    steps = re.findall(r"^\d\. (.*?): (/.*)", (await table.play("ann: /help")).text, re.M)
    assert len(steps) == 4
    for who, command in steps:
        await table.play(f"{'gm' if who == 'GM' else 'ann'}: {command.replace('`', '')}")
    await table.play("says attacks")


async def test_before_round_1_a_gm_never_defaults_to_a_players_fighter(table):
    await table.play(f"""{PARTY}
        gm: /fight remove fighter:Orc 2, Orc 3
        gm: /attack target:Ash rolls:2
        gm: /attack target:Ash rolls:2
        says Orc 1 attacks
        gm: /fight remove fighter:Orc
        says One side is left standing
    """)


async def test_taking_an_npcs_old_name_does_not_unveil_its_past(table):
    await table.play(f"""{PARTY}
        gm: /fight rules secrets:on
        gm: /fight add name:Stranger ac:73
        gm: /attack by:Stranger target:Ash rolls:2
        ann: /attack target:Stranger rolls:2
        gm: /fight edit fighter:Stranger name:Count
        ann: /fight edit fighter:Ash name:Stranger
    """)
    assert not table.last.messages[0].private
    await table.play("ann: /fight log\nsays vs AC 12\nnever AC 73")


async def test_dice_that_fell_into_a_comment_are_pointed_out(table):
    await table.play("/roll dice:d20 # stealth +5\nsays not counted")
    await table.play("/roll dice:1d20+6 dex save\nnever not counted")
