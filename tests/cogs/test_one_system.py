"""A table sees only the system that it plays, and the rest is behind a button."""

import re

import pytest

OF_OTHERS = {
    "hp": r"serious|\braw\b|Hit Die|wound|■|heavy",
    "stagger": r"serious|\braw\b|\bhp\b|wound|■|heavy",
    "armor": r"\bAC\W+\d+\b(?! descending)|\bhp\b|Hit Die|to hit|1d[468]\b(?! is assumed)",
}
EVENING = """
    gm: /party create name:Lanterns system:{system}
    ann: /character create name:Mira class:fighter
    ann: /character weapon weapon:halberd
    ann: /character show
    ann: /character list
    ann: /character use name:Mira
    ann: /party join
    bob: /character generate name:Odo class:cleric game:dungeons
    bob: click Join the party
    bob: /me
    gm: /party hire name:Tom
    gm: /party show
    gm: /bestiary save name:Gnoll stats:AC 5, HD 2, Att halberd (2d4), ML 8
    gm: /bestiary save name:Gnoll stats:AC 3, HD 5
    gm: /bestiary show name:Ogre (stock)
    gm: /bestiary paste
    gm: submit Wolf: AC 7, HD 2+2, Att bite (1d6)
    gm: /bestiary list
    gm: /fight start party:true
    gm: /fight add name:Gnoll count:2
    gm: /fight add name:Orc stats:AC 6, HD 1, Att spear
    gm: /fight add name:Thug
    gm: /encounter foes:2 Goblins
    cy: /join name:Cy
    ann: /equip weapon:halberd
    gm: click More
    ann: /policy
    gm: /fight rules
    gm: /fight end
    ann: /character show
"""


@pytest.mark.parametrize("system", OF_OTHERS)
async def test_no_reply_speaks_of_another_system(table, system):
    seen = {}
    for line in EVENING.format(system=system).strip().splitlines():
        reply = await table.play(line)
        if "paste" not in line and (found := re.findall(OF_OTHERS[system], reply.text)):
            seen[line.strip()] = found, reply.text
    assert seen == {}


async def test_the_other_systems_are_one_tap_away_and_notes_stay_private(table):
    await table.play("""
        gm: /fight start system:hp
        gm: /fight end
        ann: /character create name:Mira armor:heavy stats:notes owes the guild
        never heavy
        restart
        ann: click All systems
        says heavy
        says owes the guild
        ann: /character show
        bob: click All systems
        says heavy
        never owes the guild
        gm: /bestiary show name:Ogre (stock)
        gm: click All systems
        says wounds left
        ann: /character delete name:Mira
        refused bob: click All systems
    """)


async def test_an_edit_answers_with_what_changed(table):
    await table.play("gm: /party create name:Lanterns system:hp\nann: /character create name:Mira")
    reply = await table.play("ann: /character edit ac:15 armor:heavy")
    assert reply.text.splitlines() == [
        "Saved for **Mira**: AC 12 → 15 · armor none → heavy.",
        "[Whole sheet]",
    ]
    await table.play("ann: /character edit stats:wounds 4\nsays wounds 1 → 4")


async def test_a_new_form_has_selects_and_a_character_is_uploaded_from_a_button(table, tmp_path):
    (path := tmp_path / "odo.txt").write_text("Odo\nCleric 2, AC 4, hp 9, mace (1d6)")
    await table.play(f"""
        gm: /party create name:Lanterns system:armor
        ann: /me
        ann: click Upload a file
        ann: submit file:{path}
        ann: click Join the party
        ann: /me
        ann: click Change
        says none | light | heavy | trollskin
        ann: submit armor:trollskin
        says → trollskin
        never shield
    """)
