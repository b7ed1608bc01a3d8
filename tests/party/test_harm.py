"""Harm changes only when someone means it to."""

import random

import pytest

from bot.dice import SeededDice
from bot.rules import actions
from bot.rules.sheets.sheet import Harm
from bot.services.caller import Caller
from bot.services.fight import joining
from bot.services.library import saved_sheets
from bot.services.session import play
from bot.storage.queries import sheets
from bot.ui.fight.summary import lasting_harm, summary

BROKEN = """
    ann: /character create name:Mira armor:heavy shield:true wounds:3
    gm: /fight start system:armor
    ann: /join
    dice 6 6 1
    gm: /hit target:Mira damage:1
    gm: /fight end
    gm: /fight start system:armor
"""
AT_3 = """
    ann: /character create name:Mira hp:10
    gm: /fight start system:hp
    ann: /join
    gm: /hit target:Mira damage:7
    gm: /fight end
    gm: /fight start system:hp
"""


@pytest.fixture
def backend():
    return "sqlite"


@pytest.mark.parametrize(
    "how",
    [
        "ann: /join armor:none shield:false",
        "ann: /join\nann: /fight edit fighter:Mira armor:none shield:false",
        "ann: /character edit armor:heavy shield:true",
    ],
)
async def test_armor_stays_broken(table, how):
    await table.play(f"""{BROKEN}
        {how}
        gm: /fight end
        gm: /fight start system:armor
        ann: /join
        expect Mira: shield_dice=0, armor_dice=1
    """)


async def test_a_weapon_stays_broken(table):
    await table.play("""
        ann: /character create name:Mira weapon:axe
        gm: /ability save name:Rust do:sunder
        gm: /fight start system:hp
        ann: /join
        gm: /fight add name:Ooze
        gm: /ability give target:Ooze name:Rust
        gm: /use ability:Rust target:Mira
        gm: /fight end
        ann: /character edit weapon:axe
        gm: /fight start system:hp
        ann: /join weapon:axe
        gm: /fight end
        says axe broken
    """)


@pytest.mark.parametrize(
    ("how", "hp"),
    [
        ("ann: /join hp:2", "3/10"),
        ("ann: /join hp:20\ngm: /hit target:Mira damage:1", "2/10"),
        ("ann: /join\ngm: /fight edit fighter:Mira stats:max 2", "3/10"),
        ("ann: /join\ngm: /fight edit fighter:Mira stats:max 13\nexpect Mira: hp=6", "3/10"),
        ("ann: /join\ngm: /fight edit fighter:Mira hp:5\nexpect Mira: hp=5, max_hp=5", "10/10"),
        ("ann: /character edit hp:11", "4/11"),
        ("ann: /join\nann: /character edit hp:11", "4/11"),
    ],
)
async def test_other_maximums_keep_the_loss(table, how, hp):
    await table.play(f"{AT_3}\n{how}\ngm: /fight end\nann: /character show\nsays {hp} hp")


async def test_healing_between_an_undone_join_and_its_redo_is_kept(table):
    await table.play(f"""{AT_3}
        ann: /join
        gm: /hit target:Mira damage:1
        gm: /undo
        gm: /undo
        ann: /heal target:Mira
        gm: /redo
        says had changed since
        expect Mira: hp=10
        refused gm: /redo
        gm: /fight end
        ann: /character show
        says 10/10 hp
    """)


async def test_one_who_waits_in_line_to_join_comes_as_they_are_by_then(table):
    await table.play(f"""{AT_3}
        bob: /join name:Chief
        gm: /fight add name:Page master:Chief
        gm: /hit target:Chief damage:1
        ann: /join
        channel tavern
        ann: /heal target:Mira
        channel table
        gm: /answer choice:master
        expect Mira: hp=10
    """)


async def test_a_stranger_with_part_of_a_saved_name_is_pointed_out(table):
    await table.play("""
        ann: /character create name:Mirabel
        gm: /fight start system:hp
        ann: /join name:Mira
        says /join name:Mirabel
        ann: /join name:Osric
        never Mirabel
    """)


async def test_the_summary_says_what_was_saved_and_which_conditions_last(table):
    await table.play("""
        ann: /character create name:Mira armor:light
        gm: /fight start system:armor
        ann: /join armor:heavy
        dice 6 6
        gm: /hit target:Mira damage:1
        gm: /condition target:Mira name:cursed lasting:true
        gm: /condition target:Mira name:prone
        ann: /policy stay:yield
        gm: /fight end
        says Mira: 1 armor die broken
    """)
    assert "last\nMira: cursed" in table.last.text.replace("*", "")
    assert "ended\nMira: prone" in table.last.text.replace("*", "")
    await table.play("""
        gm: /fight start system:armor
        ann: /join
        gm: /hit target:Mira damage:1
        expect Mira: conditions=cursed, status=out
    """)


def some_options(rng):
    options = {
        "hp": rng.randint(1, 14),
        "wounds": rng.randint(1, 4),
        "armor": rng.choice(["none", "light", "heavy", "trollskin"]),
        "shield": rng.random() < 0.5,
        "resilience": rng.randint(0, 3),
        "weapon": rng.choice(["sword", "axe", "bow"]),
        "class": rng.choice(["fighter", "thief"]),
        "str": rng.randint(-2, 2),
        "stats": rng.choice(
            ["max 3", "system armor", "system hp", "AC 6, HD 2, Att 2 x claw (1d3)"]
        ),
    }
    return {name: value for name, value in options.items() if rng.random() < 0.5}


async def test_any_options_and_no_blow_leave_harm_as_it_was_and_summaries_are_true(database):
    rng, dice = random.Random(1), SeededDice(1)
    for number in range(1, 41):
        ann = Caller(number, 1, number, "ann")
        library = saved_sheets.characters(ann)
        mira = (await saved_sheets.create(database, library, "Mira", some_options(rng))).character
        numbers = [rng.randint(0, most) for most in (12, 3, 2, 3)]
        broken = [it for it in ("sword", "axe", "bow") if rng.random() < 0.5]
        mira.bear(Harm(*numbers[:2], {"con": 1}, rng.random() < 0.5, *numbers[2:], broken))
        async with database.write(number) as connection:
            row = await saved_sheets.pick(connection, library, None)
            row.body = saved_sheets.body_of(mira)
            await sheets.save(connection, row)
        for struck in (False, True):
            await play.start(database, ann, rng.choice(["hp", "armor", "stagger"]), None)
            joined = await joining.join(database, dice, ann, typed=some_options(rng))
            if struck and joined.view.fight.sides_up:
                await play.act(database, dice, ann, lambda _: actions.Hit(["Mira"], damage="2"))
            told = dict(summary((await play.end(database, ann)).view).panel.fields)
            saved = (await saved_sheets.show(database, library, None)).character
            assert struck or saved.harm == mira.harm
            assert told["Saved until /heal or /repair"] == f"**Mira**: {lasting_harm(saved)}"
