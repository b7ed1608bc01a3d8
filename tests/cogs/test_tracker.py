"""The short tracker."""

import textwrap

import pytest

from bot.practice.posts import controls
from bot.ui.kit.text import plain

PCS = {"ann": "Blackthorn", "bob": "Brother Ox", "cat": "Wen", "dan": "Mira"}
JOIN = "\n".join(f"{member}: /join name:{name} hp:30 wounds:3" for member, name in PCS.items())
# This many letters fit in a line of a window 390 pixels wide, with a little to spare.
ON_A_PHONE = 42


def twelve_foes(system):
    return f"""
        gm: /fight start system:{system} title:The ford
        gm: /fight add name:Goblin count:8 hp:7 armor:light
        gm: /fight add name:Orc count:4 hp:12 wounds:2 armor:heavy shield:true
        {JOIN}
    """


async def shown(table, member="ann"):
    (post,) = [it for it in (await table.play(f"{member}: /fight show")).messages if not it.private]
    return plain("\n".join(filter(None, (post.text, post.panel, post.footer))))


async def height(table):
    """Every line of the message as a phone wraps it, and each row of buttons."""
    lines = (await shown(table)).splitlines()
    wrapped = sum(len(textwrap.wrap(line, ON_A_PHONE)) for line in lines)
    return wrapped + len(table.trackers[-1].components)


def labels(table):
    return [it["label"] for it in controls(table.trackers[-1])]


@pytest.mark.parametrize("system", ["stagger", "hp", "armor"])
async def test_four_pcs_and_twelve_foes_take_12_lines_fresh_and_20_in_mid_fight(table, system):
    await table.play(twelve_foes(system))
    assert await height(table) <= 12
    if system != "armor":
        await table.play("gm: /next rolls:6 1")
        assert await height(table) <= 12
        await table.play("gm: click Auto")
    await table.play("""
        gm: /policy fighter:foes stay:yield
        gm: /hit target:Goblin 1, 3, 4, 7, Orc 2, 4 damage:1
        gm: /hit target:Goblin 3, 5, Orc 1 damage:2
        gm: /hit target:Goblin 1, 7, Orc 4 damage:20
    """)
    assert await height(table) <= 20


async def test_with_60_foes_the_pcs_lead_and_the_fallen_of_a_group_share_a_line(table):
    await table.play(f"""
        gm: /fight start system:hp
        gm: /fight add name:Goblin count:45 hp:9
        gm: /fight add name:Orc count:15 hp:12
        {JOIN}
        gm: /hit target:Goblin 1-30 damage:1d6
        gm: /hit target:Goblin 3, 5, 9 damage:20
        gm: /flee by:Goblin 40
        gm: /hit target:Orc 2 damage:3
        gm: /hit target:Orc 7 damage:8
    """)
    lines = (await shown(table)).splitlines()
    assert [line.split(" 30/")[0][2:] for line in lines[1:5]] == list(PCS.values())
    assert "⚫ Goblin 3, 5, 9 out · 💨 Goblin 40 fled" in lines
    assert "🟠 Orc 2, 7 · 9, 4 of 12 hp" in lines
    assert len(lines) == 12
    await table.play("gm: /heal target:Goblin 3, 5, 9\nexpect Goblin 9: status=up")


async def test_pcs_lead_whatever_their_side_and_a_long_list_is_paged(table):
    foes = "\n".join(f"gm: /fight add name:Foe{letter}" for letter in "abcdefghijklmnopqrstuvwx")
    await table.play(f"gm: /fight start system:hp\n{foes}\nann: /join\nbob: /join side:foes")
    text = await shown(table)
    assert max(text.index("ann"), text.index("bob")) < text.index("Foea")
    await table.play("ann: click Page 2\nsays Foex\nsays page 2 of 2")


async def test_it_says_whom_it_waits_for_and_what_conditions_do(table):
    await table.play(f"""{twelve_foes("stagger")}
        gm: /fight add name:Troll stats:system hp; hp 20
        gm: /next rolls:1 6
        ann: click Done
        gm: /condition target:Wen name:stunned turns:2
        gm: /condition target:Troll name:burning damage:1d4
    """)
    text = await shown(table)
    assert text.startswith("Waiting for Brother Ox, Mira\n")
    assert "Wen solid · stunned\n" in text  # The explanation would not fit a phone's line.
    assert "Troll 20/20 hp · burning (1d4 damage a turn)" in text
    assert "Blackthorn solid ✓" in text
    assert "AC" not in text
    await table.play("ann: click More\nsays Blackthorn solid · AC 12 · Hit Die d8 · sword · acted")
    await table.play("says stunned (cannot act, 2 turns)")


async def test_a_decided_fight_names_the_winner_and_offers_end_also_after_redo(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join
        gm: /fight add name:Orc
        gm: /hit target:Orc damage:9
        gm: /undo
    """)
    assert "End" not in labels(table)
    assert "End the fight" in (await table.play("gm: /redo")).messages[0].buttons
    assert "Victory for party" in await shown(table)
    await table.play("gm: /fight add name:Lurker hidden:true")
    assert "Victory" not in await shown(table)
    await table.play("gm: /undo")
    await table.play("refused ann: click End\ngm: click End\nexpect no fight")


async def test_players_see_the_same_whatever_the_secret_numbers_are(table):
    seen = []
    for channel, (first, second) in {"one": (71, 97), "two": (97, 83)}.items():
        await table.play(f"""
            channel {channel}
            gm: /fight start system:hp secrets:on
            ann: /join name:Ash
            gm: /fight add name:Orc count:4 hp:{first} ac:{first // 5}
            gm: /fight edit fighter:Orc 2, 4 hp:{second} ac:3
            gm: /hit target:Orc 3-4 damage:5
            gm: /condition target:Orc 1 name:blessed ac:{first // 20}
        """)
        if channel == "two":
            await table.play("""
                gm: /fight add name:Lurker hidden:true
                gm: /ability save name:Roar damage:1d6
                gm: /ability give target:Orc 1 name:Roar
                gm: click More
                says Lurker
                says AC 3
            """)
        lines = [await shown(table), labels(table)]
        for button in ("Attack", "More"):
            lines.append((await table.play(f"ann: click {button}")).text)
        seen.append(lines)
    assert seen[0] == seen[1]
    assert "Orc 3–4 hurt" in seen[0][0]
    assert "%" not in seen[0][2]
