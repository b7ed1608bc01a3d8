"""What autocomplete offers, and that a label is read as its value."""

import pytest

from bot.cogs.framework.responder import Responder
from bot.ui.kit.offers import label, value_of

CAST = """
    gm: /bestiary save name:Troll hp:40 weapon:claws
    ann: /character create name:Mira hp:20 weapon:axe
    gm: /fight start system:hp
    ann: /join
    gm: /fight add name:Orc count:4 hp:9
    gm: /fight add name:Ogre weapon:club area:Bridge
    gm: /fight add name:Lurker count:2 hidden:true side:shadows area:Roof
"""


async def values(table, line):
    return [choice["value"] for choice in (await table.suggest(line))[1]]


async def test_a_label_is_its_value(table):
    await table.play("""
        gm: /bestiary save name:Troll hp:40 weapon:claws
        gm: /bestiary save name:Troll · claws ac:15
        ann: /character create name:Mira hp:20
        gm: /fight start system:hp
        ann: /join name:Mira · active character
        gm: /fight add name:Troll · claws area:Bridge · 7 there
        gm: /fight add name:Orc count:3 hp:9
        expect Troll: hp=40, ac=15, area=Bridge
        ann: /fight edit fighter:Mira · 3/20 hp weapon:bow · 1d6, ranged, serious
        gm: /hit target:Orc 1 · 2/9 hp · engaged, Orc 3 · 9/9 hp damage:1
        gm: /hit target:Orc · the whole group of 5 damage:2
        expect Mira: weapon=bow
        expect Orc 1: hp=6
        expect Orc 2: hp=7
        expect Orc 3: hp=6
    """)


async def test_a_real_name_or_roll_keeps_its_dot(table):
    await table.play(f"""{CAST}
        gm: /fight add name:Troll · hurt area:Bridge · north end
        gm: /fight add name:Band · 3 fighters
        ann: /join name:Mira · the Bold
        gm: /hit target:Troll · hurt · 6/6 hp · in Bridge · north end damage:1
        expect Troll · hurt: hp=5, area=Bridge · north end
        expect Band · 3 fighters: hp=6
        expect Mira · the Bold: hp=8
        ann: /roll dice:1d20 # guards · 2 there
        says guards · 2 there
    """)


async def test_every_options_labels_come_back_as_their_values(table):
    await table.play(CAST)
    for name, spec in table.server.commands().items():
        for option in (it["name"] for it in spec.get("options", ()) if it.get("autocomplete")):
            for choice in (await table.suggest(f"gm: /{name} {option}:"))[1][:1]:
                assert choice["value"] in await values(
                    table, f"gm: /{name} {option}:{choice['name']}"
                ), (name, option, choice)


def test_a_clipped_label_is_its_value():
    offer = "🐉" * 40, "an exceedingly long tail"
    assert label(*offer).endswith("…")
    assert value_of(label(*offer), [offer]) == offer[0]
    assert label("x" * 97, "hidden") == "x" * 97


async def test_another_options_label_is_read_too(table):
    await table.play(f"{CAST}\ngm: /fight edit fighter:Orc weapon:spear")
    assert "spear" in await values(table, "gm: /attack by:Orc · the whole group of 4 weapon:")
    line = "ann: /character weapon name:Mira · active character weapon:"
    assert (await table.offered(line))[0] == "axe · carried"


async def test_ranges_and_lists_are_completed(table):
    await table.play(CAST)
    assert await table.offered("gm: /hit target:orc 2-") == [
        "Orc 2-4 · 3 fighters",
        "Orc 2-3 · 2 fighters",
    ]
    assert (await values(table, "gm: /attack target:Mira by:Orc 1-3"))[0] == "Orc 1-3"
    assert await values(table, "ann: /attack target:Orc 1,gr") == ["Orc 1, Ogre"]
    assert (await values(table, "gm: /hit target:Orc 1, 3"))[0] == "Orc 1, 3"
    following = await values(table, "gm: /hit target:Orc 1-3,")
    assert "Orc 1-3, Orc 4" in following
    assert "Orc 1-3, Orc 2" not in following
    assert {"foes", "Orc"} <= set(await values(table, "ann: /attack target:"))


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("/attack target:", "Lurker 1"),
        ("/attack target:Orc 1, Lu", "Orc 1, Lurker"),
        ("/condition target:", "shadows"),
        ("/heal target:", "Lurker"),
        ("/move area:", "Roof"),
        ("/fight reveal fighter:", "shadows"),
    ],
)
async def test_only_a_gm_is_offered_the_hidden(table, line, secret):
    await table.play(CAST)
    assert secret in await values(table, f"gm: {line}")
    assert secret not in await values(table, f"ann: {line}")


@pytest.mark.parametrize(
    ("line", "private"),
    [
        ("/fight add name:Duke ac:17", True),
        ("/fight edit fighter:Ogre ac:17", True),
        ("/ability give target:Ogre name:Shield Arm", True),
        ("/condition target:Lurker name:wet", True),
        ("/fight remove fighter:Lurker", True),
        ("/heal target:Mira", False),
        ("/undo", True),
    ],
)
async def test_a_slow_command_shows_nobody_what_was_typed(table, monkeypatch, line, private):
    await table.play(f"{CAST}\ngm: /fight rules secrets:on\ngm: /fight add name:Spy hidden:true")
    deferred, begin = [], Responder.__init__

    def slowly(responder, *arguments, **options):
        begin(responder, *arguments, **options)
        deferred.append(responder.private)
        responder._defer_now()

    monkeypatch.setattr(Responder, "__init__", slowly)
    result = await table.play(f"gm: {line}")
    assert deferred == [True]
    assert [post.private for post in result.messages if not post.footer] == [private]
