"""Rolling a character, and reading one that a player types."""

import pytest

from bot.dice import GivenDice
from bot.importers.stat_lines.command_options import read_character, read_sheet
from bot.rules.attacks.totals import attack_bonus, damage_bonus
from bot.rules.sheets.generating import generate
from bot.rules.sheets.options import new_character


@pytest.fixture
def backend():
    return "sqlite"


def read(stats=None, **options):
    reading = read_character({"stats": stats, **options})
    return new_character("Odo", reading.options, pc=True), " · ".join(reading.notes)


@pytest.mark.parametrize(
    ("name", "hd", "ac", "armor", "shield", "weapons"),
    [
        ("fighter", 8, 15, "heavy", True, ["sword 1d8", "dagger 1d4"]),
        ("dwarf", 8, 15, "heavy", True, ["sword 1d8", "dagger 1d4"]),
        ("elf", 6, 14, "heavy", False, ["sword 1d6", "bow 1d6"]),
        ("halfling", 6, 14, "heavy", False, ["sword 1d6", "bow 1d6"]),
        ("cleric", 6, 15, "heavy", True, ["mace 1d6", "sling 1d4"]),
        ("thief", 6, 12, "light", False, ["sword 1d6", "dagger 1d4"]),
        ("magic-user", 4, 10, "none", False, ["dagger 1d4"]),
        ("monk", 8, 12, "none", False, ["fists 1d6"]),
    ],
)
def test_each_class_starts_with_its_kit(name, hd, ac, armor, shield, weapons):
    sheet = generate("Odo", name, "dungeons", GivenDice([3] * 12)).sheet
    assert (sheet.hd, sheet.hp, sheet.ac, sheet.armor, sheet.shield) == (hd, hd, ac, armor, shield)
    assert [f"{weapon.name} {weapon.damage}" for weapon in sheet.weapons] == weapons
    assert all(weapon.proficient for weapon in sheet.weapons)
    assert (sheet.in_hand.size, sheet.arts) == ("serious", int(name == "monk"))
    assert (sheet.level, sheet.sp, sheet.scores) == (1, 60, {})


def test_a_new_character_has_at_least_one_hit_point():
    assert generate("Odo", "elf", "classic", GivenDice([1] * 22)).sheet.hp == 1


@pytest.mark.parametrize(
    ("typed", "plays_as"),
    [
        ("Wizard", "magic-user"),
        ("high priest", "cleric"),
        ("Ranger", "fighter"),
        ("elf rogue", "thief"),
        ("Gunslinger", "fighter"),
    ],
)
def test_any_class_is_shown_as_typed_and_plays_as_the_nearest(typed, plays_as):
    character, said = read(**{"class": typed})
    assert (character.sheet.class_shown, character.sheet.class_) == (typed, plays_as)
    assert said == f"{typed} plays as a {plays_as}"


@pytest.mark.parametrize(
    ("stats", "options", "scores", "modifiers"),
    [
        (None, {"str": 16}, {"str": 16}, {"str": 2}),
        (None, {"str": 5, "dex": 3}, {}, {"str": 5, "dex": 3}),
        ("DEX 4", {"str": 9, "con": 2}, {"str": 9, "dex": 4}, {"dex": -2, "con": 2}),
        ("STR 18, DEX +3", {}, {"str": 18}, {"str": 3, "dex": 3}),
        ("STR 16 (+3), WIS 6", {}, {"str": 16, "wis": 6}, {"str": 3, "wis": -1}),
    ],
)
def test_scores_are_told_from_modifiers(stats, options, scores, modifiers):
    character, said = read(stats, **options)
    assert (character.sheet.scores, character.sheet.stats) == (scores, modifiers)
    assert bool(said) == bool(scores)


@pytest.mark.parametrize(
    "line",
    [
        "Level 3 Thief, AC 7, hp 9, dagger (1d4)",
        "Thief 3; AC 12; HP 9; dagger 1d4",
        "3rd-level thief, AC 7 [12], 9 hp, dagger",
        "Thief 3 (AC 7, hp 9, dagger 1d4)",
        "Class: Thief, Level: 3, AC 7, hp 9, Att 1 x dagger (1d4)",
        "Odo, thief level 3, AC 7, hp 9, a dagger (1d4)",
    ],
)
def test_a_line_gives_the_class_the_level_and_the_weapons(line):
    sheet = read(line)[0].sheet
    assert (sheet.class_shown, sheet.level, sheet.xp) == ("thief", 3, 2400)
    assert (sheet.ac, sheet.hp, sheet.hd, sheet.hit_dice) == (12, 9, 6, None)
    assert [(weapon.name, weapon.damage) for weapon in sheet.weapons] == [("dagger", "1d4")]


def test_what_a_line_states_is_the_total():
    character = read("Fighter 4, STR 16, DEX 13, sword +5 (1d8+3), bow, axe")[0]
    totals = [
        (attack_bonus(character, weapon), damage_bonus(character, weapon))
        for weapon in character.sheet.weapons
    ]
    assert totals == [(5, 0), (3, 0), (4, 2)]
    character = read("Fighter 4, STR 16, THAC0 15, axe")[0]
    assert attack_bonus(character, character.sheet.in_hand) == 4


@pytest.mark.parametrize("damage", ["1d8", "1d8 + poison"])
def test_what_an_option_gives_is_not_the_total(damage):
    character = read("Fighter 1, STR 16, THAC0 19", damage=damage, attack=1)[0]
    weapon = character.sheet.in_hand
    assert (attack_bonus(character, weapon), damage_bonus(character, weapon)) == (3, 2)


def test_hit_dice_give_no_level_and_an_npcs_level_stays_hit_dice():
    assert read("AC 13, LV 3")[0].sheet.level is None
    options = read_sheet({"stats": "AC 13, Level 3", "str": 16}).options
    assert ("level" in options, options["hit_dice"], options["str"]) == (False, "3d8", 16)


async def test_the_form_rolls_a_character_who_joins_with_one_tap(table):
    await table.play("""
        gm: /party create name:Rogues system:armor
        ann: /character generate
        refused ann: submit name:Wen other:Burglar game:classic rolls:9
        ann: click Correct it
        ann: submit game:dungeons rolls:6 6 5 5 4 3 3 3 1 1 5 4 2
        says Burglar plays as a thief
        says spare faces, not used: 2
        never AC
        refused bob: click Join the party
        ann: click Join the party
        expect party Wen: level=1, str=3, dex=2, sp=60
        refused ann: /character generate name:wen
        refused ann: /character generate name:Pip rolls:7
        says A d6 has no face 7
    """)


async def test_a_low_armor_class_can_be_read_the_other_way(table):
    await table.play("""
        gm: /party create name:Rogues system:hp
        ann: /character create name:Odo ac:4 str:16
        says STR 16 is +2
        says do not count yet
        ann: click Join the party
        expect party Odo: ac=4
        ann: click Read AC 4 as descending (15)
        expect party Odo: ac=15
        refused ann: click Read AC 4 as descending (15)
        gm: /character edit name:Odo ac:2
        gm: click Read AC 2 as descending (17)
        expect party Odo: ac=17
        gm: /fight start
        bob: /join name:Pip ac:7 dex:13
        refused gm: click Read AC 7 as descending (12)
        bob: click Read AC 7 as descending (12)
        expect Pip: ac=12, dex=1
    """)
