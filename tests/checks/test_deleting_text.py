"""`/data delete` leaves none of a member's text, wherever it was typed, and keeps other people's.

The first test finds the commands by itself, so it covers a new one with no change here.
`PRIVACY_SEEDS` runs it in more orders.
"""

import json
import os
import random
import re
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.storage.tables import metadata

# Text typed into these options is a name that the shared game goes on using. docs/privacy.md
# lists each with these words.
STAYS = {
    "name": "fighters",
    "rename": "fighters",
    "side": "sides",
    "area": "areas",
    "class": "classes",
    "weapon": "weapons",
    "condition": "conditions",
    "only": "conditions",
    "items": "gear",
    "damage": "words in damage",
    "ongoing": "words in damage",
    "heal": "healing",
    "amount": "healing",
    "count": "counts",
    "what": "skills",
}
TEXT, NUMBER, MEMBER = 3, 4, 6
# These values make a command's other required options valid.
VALID = {
    "target": "Orc",
    "fighter": "Orc",
    "weapon": "club",
    "dice": "1d6",
    "choice": "damage+pierce",
    "skill": "Swim",
    "what": "str",
}
# An option stores its text only together with these.
WITH = {
    "skill": "dice:1d6",
    "text": "damage:1",
    "die": "name:Die rows:a",
    "rows": "name:Rows",
    "title": "system:hp",
}
# These options pick something that exists, and these commands store little, so one try is enough.
PICKS = ("by", "target", "fighter", "master", "who", "from", "rolls")
ONE_CHANNEL = ("odds", "bestiary", "table", "ability save", "ability show", "rules", "roll")
SPELLINGS = dict.fromkeys((*PICKS, "name"), ("{}",)) | {"stats": ("AC 12, hp 9, notes {}",)}
LAST = [("fight edit", "name"), ("answer", "note")]
SETTING = """
    channel party
    gm: /party create name:Delvers system:hp
    ann: /character create name:Mira hp:99
    ann: /party join
    gm: /character create name:Gorm hp:99
    gm: /party join
    gm: /party hire name:Orc stats:hp 999
    channel fight
    gm: /fight start system:hp
    gm: /fight add name:Orc hp:999
    gm: /join name:Fern hp:99
    channel waiting
    gm: /fight start system:armor
    gm: /fight rules blow:choose
    gm: /join name:Pike armor:heavy
    gm: /fight add name:Orc armor:trollskin wounds:9
    dice 5 5
    gm: /attack target:Orc
"""


async def stored(table):
    async with table.bot.database.read() as connection:
        rows = [(await connection.execute(select(each))).all() for each in metadata.tables.values()]
    return "\n".join(str(value) for some in rows for row in some for value in row)


async def delete(table, member):
    await table.play(f"{member}: /data delete\n{member}: click Delete")


def free_text_options(table):
    return [
        (command, option["name"], spec["options"])
        for command, spec in table.server.commands().items()
        for option in spec.get("options", ())
        if option["type"] == TEXT and not option.get("choices")
    ]


def required(options, tested, number):
    for option in options:
        if option.get("required") and (name := option["name"]) != tested:
            by_type = {TEXT: f"Thing{number}x", NUMBER: 1, MEMBER: "ann"}.get(option["type"])
            choices = option.get("choices", [{"value": VALID.get(name, by_type)}])
            yield f"{name}:{choices[0]['value']}"


@pytest.mark.parametrize("seed", range(int(os.environ.get("PRIVACY_SEEDS", "1"))))
async def test_a_marker_in_every_free_text_option_is_deleted(table, seed):
    chance, typed = random.Random(seed), {}
    await table.play(SETTING)
    found = free_text_options(table)
    chance.shuffle(found)
    # A new name would hide the Orc from later commands, and an answer ends the waiting.
    found.sort(key=lambda each: LAST.index(each[:2]) if each[:2] in LAST else -1)

    async def attempt(channel, command, option, options):
        """Type a marker in each spelling, until one is accepted."""
        await table.send(f"channel {channel}")
        for spelling in SPELLINGS.get(option, ["{}", "1d4 # {}"]):
            number = len(typed)
            typed[f"zq{number}x"] = command, option
            rest = " ".join([*required(options, option, number), WITH.get(option, "")])
            text = spelling.format(f"zq{number}x")
            if (await table.send(f"gm: /{command} {option}:{text} {rest}")).ok:
                if command == "ability save":
                    await table.send(f"gm: /ability give target:Orc name:Thing{number}x")
                if chance.random() < 0.1:
                    await table.send("gm: /undo")
                    await table.send("gm: /redo")
                return True
        return False

    for number, each in enumerate(found):
        command, option, _ = each
        if command in ("fight start", "party create"):
            await attempt(f"new{number}", *each)
        elif command == "answer":
            await attempt("waiting", *each)
        elif option in PICKS or command.startswith(ONE_CHANNEL):
            await attempt("fight", *each)
        else:
            if await attempt("fight", *each) and option not in STAYS:
                await attempt("waiting", *each)
            await attempt("party", *each)

    async def left():
        return {typed[marker] for marker in re.findall(r"zq\d+x", await stored(table))}

    reached = {option for _, option in await left()}
    assert reached >= {"stats", "text", "title", "note", "skill", "dice", "rows", "items", "class"}
    await delete(table, "gm")
    assert {pair for pair in await left() if pair[1] not in STAYS} == set()
    assert str(table.server.member("gm").id) not in await stored(table)
    await table.play("channel fight\nadmin: /undo\nadmin: /fight log\nadmin: /fight end")
    await table.play("channel party\nadmin: /party log\nadmin: /party show")


# Each form has the lines that open it, and valid values for the boxes that need one.
FORMS = {
    "join": ("gm: /fight start system:hp\nann: click Join", {"name": "Thing{}x"}),
    "generate": ("ann: /character generate", {"name": "Thing{}x"}),
    "character": ("ann: /character paste", {"sheet": "Odo{}x\\nCleric 2, AC 4, hp 9, notes {}"}),
    "change": ("channel party\nann: /me\nann: click Change", {}),
    "gear": ("channel party\nann: /gear\nann: click Change", {"items": "rope"}),
    "monsters": ("ann: /bestiary paste", {"blocks": "Orc{}x: AC 6, HD 1, notes {}"}),
    "table": ("ann: /table save", {"name": "Thing{}x", "rows": "rain"}),
}
BOX_SPELLINGS = {"stats": "notes {}", "skill": "{}: 1d6 # {}"}


async def test_a_marker_in_every_box_of_a_form_is_deleted(table):
    # Join opens its form only while the member's own character is in another fight.
    await table.play(f"{SETTING}\nchannel fight\nann: /join")
    ann, typed = table.server.member("ann"), {}
    for form, (opening, valid) in FORMS.items():
        await table.play(f"channel {form}\n{opening}")
        parts = (label.get("component", {}) for label in table.forms[ann.id].modal["components"])
        for box in [part["custom_id"] for part in parts if "style" in part]:
            marker = f"zq{len(typed)}x"
            typed[marker] = form, box
            values = {key: text.replace("{}x", f"{len(typed)}x") for key, text in valid.items()}
            if "{}" not in values.get(box, ""):
                values[box] = BOX_SPELLINGS.get(box, "{}")
            await table.play(f"channel {marker.replace('zq', 'box')}\n{opening}")
            filled = " ".join(f"{key}:{text}" for key, text in values.items())
            await table.send(f"ann: submit {filled.replace('{}', marker)}")
    await table.play("channel fight\ngm: /fight end\nchannel party\ngm: /fight start party:true")

    async def left():
        return {typed[marker] for marker in re.findall(r"zq\d+x", await stored(table))}

    assert {form for form, _ in await left()} == set(FORMS)
    await delete(table, "ann")
    assert {box for _, box in await left()} == {"name", "weapon", "items"}


def test_the_manual_lists_what_stays():
    manual = " ".join((Path(__file__).parents[2] / "docs/privacy.md").read_text().split())
    stays = manual.partition("## What stays")[2]
    assert [words for words in STAYS.values() if words not in stays] == []


PARTY = """
    gm: /party create name:Delvers system:hp
    ann: /character create name:Mira class:Reeve stats:notes by-ann; gear: locket
    ann: /character skill skill:Whistle dice:1d6 # like-father
    ann: /ability save name:Sting when:hit damage:1 text:sting-by-ann
    ann: /ability give target:Mira name:Sting
    ann: /table save name:Omens rows:table-by-ann
    bob: /character create name:Oak stats:notes by-bob
    ann: /party join
    bob: /party join
    gm: /party hire name:Porter stats:hp 5, notes hired-by-gm
    gm: /ability save name:Boon when:hit damage:1 text:boon-by-gm
    gm: /ability give target:Oak name:Boon
    gm: /character edit name:Mira ac:15
    admin: /fight start party:true
    admin: /fight add name:Orc stats:AC 1, hp 99, notes by-admin
    admin: /fight add name:Lurker hidden:true stats:hp 9, notes hidden-by-admin
    admin: /fight edit fighter:Oak stats:notes edit-by-admin
    admin: /fight reveal
    dice 20 1
    ann: /attack target:Orc
    dice 20 1
    admin: /attack by:Oak target:Orc
"""
AUTHORS = {
    "ann": ["by-ann", "like-father", "sting-by-ann", "Reeve", "Whistle", "locket", "table-by-ann"],
    "gm": ["hired-by-gm", "boon-by-gm", "Delvers"],
    "admin": ["by-admin", "hidden-by-admin", "edit-by-admin"],
    "bob": ["by-bob"],
}


@pytest.mark.parametrize("member", ["ann", "gm", "admin"])
async def test_text_is_exported_to_its_author_and_only_theirs_is_deleted(table, member):
    await table.play(f"{PARTY}\n{member}: /data export")
    exported = json.dumps(json.loads(table.attached))
    assert [text for text in AUTHORS[member] if text not in exported] == []
    assert member == "admin" or "by-admin" not in exported
    await delete(table, member)
    after = await stored(table)
    gone = {text for some in AUTHORS.values() for text in some if text not in after}
    assert gone == set(AUTHORS[member])
    await table.play("admin: /undo\nadmin: /undo\nadmin: /fight end\nadmin: /party show")


async def test_the_same_text_stays_on_another_players_character(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Mira stats:notes twins
        bob: /join name:Oak stats:notes twins
    """)
    await delete(table, "ann")
    assert (await stored(table)).count("twins") == 1
    await table.play("bob: /data export")
    assert b"twins" in table.attached


async def test_a_quote_in_the_log_goes_even_if_its_ability_has_changed_since(table):
    await table.play("""
        gm: /party create name:Delvers system:hp
        ann: /character create name:Mira
        channel elsewhere
        ann: /ability save name:Hum text:mother's song
        ann: /ability give target:Mira name:Hum
        channel table
        ann: /party join
        ann: /use ability:Hum
        channel elsewhere
        ann: /ability give target:Mira name:Hum remove:true
        ann: /ability delete name:Hum
        channel table
        gm: /party rest kind:night
    """)
    assert "mother's song" in await stored(table)
    await delete(table, "ann")
    assert "mother's song" not in await stored(table)
