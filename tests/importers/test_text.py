"""Stat lines in running text: each is saved under its name, or listed as unread with its line."""

import random
import re
import textwrap

import pytest

from bot.importers import sheet_files
from bot.refusal import Refusal

KINDS = ["Ash", "Bog", "Cave", "Dust", "Fen", "Gloom", "Moss", "Rust", "Salt", "Thorn"]
BEASTS = ["Wardens", "Hound", "Mites", "Monster", "Crawlers", "Ogre", "Creature"]
STYLES = [
    "AC {ac}, HD {hd}, hp {hp}, #AT 1, D {damage}, ML {ml}",
    "AC {ac}; MV 40'; HD {hd}; hp {hp}; #AT 1; Dmg {damage}; ML {ml}",
    "AL:N, AC:{ac}, HD:{hd}, HP:{hp}, #AT:1, DMG:{damage}, ML:{ml}",
    "AC {ac} [{aac}], HD {hd} ({hp}hp), Att 1 x bite ({damage} + poison), ML {ml}",
    "HD {hd}, hp {hp}, AC {ac} (less in the dark), Att claw ({damage}), Morale {ml}",
    "Armor Class {ac}, Hit Dice {hd}, Hit Points {hp}, Damage {damage}, Morale {ml}",
]
PROSE = [
    "The cellar is dark, and smells of old cider.",
    "A chest holds 200 gp and a cracked mirror.",
    "Nothing stirs.",
    "The door is stuck (a roll of 1-2 opens it).",
    "Water drips from the roof into a pool that is 3 feet deep.",
]
SENTENCES = [
    "Here are 3 {name} ({stats}) who guard the door.",
    "Two **{name}** ({stats}) lean on the gate.",
    "{name}: {stats}.",
    "2d4 {name}: {stats}.",
    "In the corner sleeps a lone {name} ({stats}).",
    "**{name}** (4): {stats}.",
    "The {name} [{stats}] will not talk.",
    "{name} - {stats}.",
    "It is said that the {name} has {stats}.",
]


def monsters(chance):
    names = chance.sample([f"{kind} {beast}" for kind in KINDS for beast in BEASTS], 4)
    for name, hp in zip(names, chance.sample(range(11, 60), 4), strict=True):
        ac, ml = chance.randint(2, 9), chance.randint(5, 12)
        damage = chance.choice(["1d4", "1d8", "2d6", "1d6+1"])
        numbers = {"ac": ac, "aac": 19 - ac, "hd": chance.randint(1, 9), "hp": hp, "ml": ml}
        stats = chance.choice(STYLES).format(damage=damage, **numbers)
        yield name, stats, (19 - ac, hp, ml, damage)


def laid_out(chance, drawn):
    sentences = [
        chance.choice(SENTENCES).format(name=name, stats=stats) for name, stats, _ in drawn
    ]
    layout = chance.choice(["prose", "wrapped", "wrapped", "list", "numbered", "cell", "column"])
    if layout in ("list", "numbered"):
        marks = ["-"] * 4 if layout == "list" else ["1.", "2.", "3.", "4."]
        return "\n".join(map(" ".join, zip(marks, sentences, strict=True)))
    if layout == "cell":
        rows = [f"| {n} | {sentence} | a pit |" for n, sentence in enumerate(sentences, 1)]
        return "\n".join(["| d4 | Encounter | Where |", "|---|---|---|", *rows])
    if layout == "column":
        rows = [f"| {n} | {name} | {stats} |" for n, (name, stats, _) in enumerate(drawn, 1)]
        return "\n".join(["| d4 | Who | Numbers |", "|---|---|---|", *rows])
    text = " ".join(f"{chance.choice([*PROSE, ''])} {sentence}".strip() for sentence in sentences)
    return text if layout == "prose" else textwrap.fill(text, chance.randint(36, 90))


def lines_of(text, hp):
    """Return the lines near the hit points, which no other monster in the text has."""
    at = re.search(rf"(?:hp|HP|Points):?\s?{hp}\b|{hp}hp", text).start()
    line = text.count("\n", 0, at) + 1
    return range(line - 2, line + 1)


def faults(seed):
    chance = random.Random(seed)
    drawn = list(monsters(chance))
    text = laid_out(chance, drawn)
    try:
        found = sheet_files.read_pasted(text)
        saved, unread = found.characters, " ".join(found.problems + found.warnings)
    except Refusal as refusal:
        saved, unread = [], str(refusal)
    read = {
        one.name: (one.sheet.ac, one.sheet.hp, one.sheet.morale, one.sheet.in_hand.damage)
        for one in saved
    }
    listed = [int(line) for line in re.findall(r"Line (\d+)", unread)]
    wrong = [name for name in read if name not in [name for name, _, _ in drawn]]
    for name, _, (ac, hp, ml, damage) in drawn:
        if name in read:
            wrong += [name] if read[name] != (ac, hp, ml, damage.replace("+", " + ")) else []
        elif lines := [line for line in listed if line in lines_of(text, hp)]:
            listed.remove(lines[0])
        else:
            wrong.append(name)
    return wrong, len(read), text


def test_each_stat_line_is_read_right_or_listed_as_unread():
    saved = 0
    for seed in range(150):
        wrong, count, text = faults(seed)
        assert not wrong, text
        saved += count
    # One kind of sentence in nine only speaks of the numbers, and is listed as unread.
    assert saved > 0.85 * 4 * 150


STATS = "AC 6, HD 1, D 1d6"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Tin Monster: AC 2 [17], HD 5", "Tin Monster"),
        (f"2d4 Goblins ({STATS})", "Goblins"),
        (f"A lone wolf ({STATS}) howls.", "wolf"),
        (f"The hall is guarded by two giant rats ({STATS}).", "giant rats"),
        (f"On the throne sits Zorg the Mighty ({STATS}).", "Zorg the Mighty"),
        (f"Goblin: small and mean, {STATS}", "Goblin"),
        ("The ogre (4+1 HD, AC 5, 19 hp, club 1d10) sleeps.", "ogre"),
        ("Orc: 5 hp, AC 6, HD 1", "Orc"),
        (f"Man at Arms: {STATS}", "Man at Arms"),
        (f"# The Old One\n{STATS}", "The Old One"),
        ("Wolf (HD 2): AC 7, Att bite (1d8)", "Wolf"),
        (f"Bear, Black: {STATS}", "Bear, Black"),
        (f"Elf (wood): {STATS}", "Elf (wood)"),
        (f"Guard Room\nGoblins (x4): {STATS}", "Goblins"),
        (f"12. Kennel: 3 war dogs ({STATS})", "war dogs"),
        (f"# Imp\n\n**Stats:** {STATS}", "Imp"),
        ("Knight\nArmour: as plate and shield\nHit Dice: 3\nDamage: 1d8", "Knight"),
        ("Goblin: AC 6\nHD 1\nDamage 1d6", "Goblin"),
    ],
)
def test_a_name_loses_its_count_and_its_sentence(text, name):
    assert [one.name for one in sheet_files.read_pasted(text).characters] == [name]


@pytest.mark.parametrize("lead", ["12:", "Stats:", "They will fight if it is dark"])
def test_a_number_a_label_or_a_piece_of_a_sentence_is_no_name(lead):
    found = sheet_files.read_pasted(f"{lead} ({STATS})")
    assert not found.characters
    assert found.problems[0].startswith("Line 1")


@pytest.mark.parametrize("sentence", ["Its king has AC 3, HD 5.", "The door has AC 3."])
def test_numbers_in_a_later_sentence_are_not_the_monsters(sentence):
    found = sheet_files.read_pasted(f"Slime: HD 2, hp 7, D 1d4. {sentence}")
    assert found.doubts == [("Slime", "no armor class is given, so it is 12")]


def test_a_name_from_a_rooms_heading_is_doubted():
    found = sheet_files.read_pasted(f"## 3. Yard\n\nThey bite if they are woken ({STATS}).")
    assert found.doubts == [("Yard", "its name is a guess, from the text at line 3")]


def test_a_stat_line_in_a_tables_notes_is_listed():
    table = (
        "| Monster | AC | HD | Notes |\n|-|-|-|-|\n| Orc | 6 | 1 | Led by a chief (AC 4, HD 3) |"
    )
    assert sheet_files.read_pasted(table).warnings[0].startswith("Row 3 is not read")


def test_a_stat_line_of_another_game_is_listed():
    cairn = "Imp: 3 HP, 8 STR, 12 DEX, 9 WIL, sting (d4)"
    found = sheet_files.read_pasted(f"Orc: {STATS}\n\nRat: {STATS}\n\n{cairn}")
    assert (len(found.characters), found.warnings[0][:6]) == (2, "Line 5")
    found = sheet_files.read_pasted(f"{cairn}\n\nOrc: {STATS}")
    assert (found.format, found.warnings[0][:6]) == ("Cairn", "Line 3")
