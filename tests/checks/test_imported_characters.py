"""Characters from other people's files. These samples are ours, in the shapes of those files."""

import json

import pytest

from bot.importers.characters import read_characters
from bot.importers.files.source import Source
from bot.rules.attacks.totals import attack_bonus, damage_bonus

SHADOWDARKLING = {
    "name": "Vesk",
    "class": "Fighter",
    "level": 4,
    "stats": {"STR": 16, "DEX": 7, "CON": 12, "INT": 3, "WIS": 10, "CHA": 18},
    "maxHitPoints": 19,
    "armorClass": 9,
    "gold": 12,
    "silver": 3,
    "gear": [
        {"name": "Rope, 60'", "quantity": 1},
        {"name": "Arrows", "quantity": 1, "totalUnits": 20},
        {"name": "Leather armor", "type": "armor", "quantity": 1},
        {"name": "Longsword", "type": "weapon", "quantity": 1},
    ],
    "bonuses": [{"name": "WeaponMastery", "bonusTo": "Longsword"}],
    "attacks": ["LONGSWORD: +6, 1d8+3", "LONGBOW: -2 (F), 1d8 (2H)", "SPELLS: roll 1d20+2"],
    "ancestry": "Dwarf",
}


def item(name, kind, effects=(), **system):
    changes = [{"key": f"system.{key}", "mode": 2, "value": value} for key, value in effects]
    return {"name": name, "type": kind, "system": system, "effects": [{"changes": changes}]}


OSE = {
    "name": "Nim",
    "type": "character",
    "system": {
        "details": {"class": "Thief", "level": "5", "xp": {"value": 10_000}},
        "hp": {"hd": "5d4", "value": 3, "max": 14},
        "aac": {"value": 0, "mod": 1},
        "thac0": {"value": 17, "bba": 0, "mod": {"melee": 0, "missile": 1}},
        "saves": {"wand": {"value": 9}},
        "scores": {"str": {"value": 13}, "dex": {"value": 16}},
        "exploration": {"ld": 1, "od": 3},
    },
    "items": [
        item("Short bow", "weapon", damage="1d6", missile=True, melee=False),
        item("Sword +1", "weapon", damage="1d8", melee=True, bonus=1, equipped=True),
        item("Leather", "armor", type="light", aac={"value": 12}, equipped=True),
        item("Plate", "armor", type="heavy", aac={"value": 16}),
        item("Gold (gp)", "item", quantity={"value": 55}),
        item("Open Locks (OL)", "ability", roll="1d100", rollType="below", rollTarget=50),
        item("Back-stab", "ability"),
    ],
}


def shadowdark_actor(version):
    old = version == 3
    mastery = (
        [("bonuses.weaponMastery", "dagger")]
        if old
        else [
            (f"roll.melee.{part}.dagger", "1+floor(@level.value/2)") for part in ("bonus", "damage")
        ]
    )
    magic = [("bonuses.attackBonus" if old else "roll.attack.bonus.this", "1")]
    number = "base" if old else "value"
    return {
        "name": "Oda",
        "type": "Player",
        "system": {
            "class": "Compendium.shadowdark.classes.Item.hO7KrvqDRH6kvftJ",
            "level": {"value": 2, "xp": 4},
            "abilities": {"str": {number: 12}, "dex": {number: 14}},
            "attributes": {"ac": {"value": 10}, "hp": {"base" if old else "max": 9}},
            "coins": {"gp": 4, "sp": 0, "cp": 7},
        },
        "items": [
            item("Dagger", "Weapon", damage={"oneHanded": "d4"}, properties=["Finesse"]),
            item("Fine bow", "Weapon", magic, damage={"twoHanded": "d8"}, type="ranged"),
            item("Chainmail", "Armor", ac={"base": 13, "attribute": "dex"}, equipped=True),
            item("Shield", "Armor", ac={"modifier": 2}, equipped=True),
            item("Nimble", "Talent", [(f"abilities.dex.{'bonus' if old else 'value'}", "2")]),
            item("Mastery", "Talent", mastery),
            item("Stout", "Talent", [(f"attributes.hp.{'bonus' if old else 'max'}", "2")]),
            item("Grit", "Talent"),
        ],
    }


def read(content):
    text = content if isinstance(content, str) else json.dumps(content)
    return read_characters(Source(text.encode()))


def attacks(character):
    """Return each weapon's whole bonus to hit and its whole damage."""
    return {
        weapon.name.lower(): (
            attack_bonus(character, weapon),
            weapon.damage.replace(" ", ""),
            damage_bonus(character, weapon),
        )
        for weapon in character.sheet.weapons
    }


def test_a_shadowdarklings_export_rolls_the_totals_that_it_gives():
    found = read(SHADOWDARKLING)
    (vesk,) = found.characters
    sheet = vesk.sheet
    assert attacks(vesk) == {"longsword": (6, "1d8+3", 0), "longbow": (-2, "1d8", 0)}
    assert sheet.stats == {"str": 3, "dex": -2, "con": 1, "int": -4, "cha": 4}
    assert (sheet.level, sheet.hp, sheet.ac, sheet.armor) == (4, 19, 9, "light")
    assert (sheet.gp, sheet.sp) == (12, 3)
    assert {"20 Arrows", "1 Rope, 60'"} < set(sheet.gear.splitlines())
    assert "ancestry (Dwarf)" in found.remarks[-1][1]
    assert "other attacks (spells)" in found.remarks[-1][1]


def test_an_older_export_has_its_attacks_worked_out():
    (vesk,) = read(SHADOWDARKLING | {"attacks": None}).characters
    assert attacks(vesk) == {"longsword": (6, "1d8+3", 0)}


def test_an_ose_actor_adds_each_modifier_once():
    found = read(OSE)
    (nim,) = found.characters
    sheet = nim.sheet
    assert attacks(nim) == {"sword +1": (4, "1d8+1", 1), "short bow": (5, "1d6", 0)}
    assert (sheet.weapon, sheet.ac, sheet.armor, sheet.hd) == ("Sword +1", 15, "light", 4)
    assert (sheet.hp, sheet.xp, sheet.gp, sheet.save_against("wands")) == (14, 10_000, 55, 9)
    skills = [sheet.skills[name] for name in ("Locks", "Listen", "Open doors")]
    assert skills == ["50%", "3-in-6", "3-in-6"]
    assert "Plate is not equipped" in str(found.doubts)
    assert "Back-stab" in str(found.remarks)


@pytest.mark.parametrize("version", [3, 4])
def test_a_shadowdark_actor_counts_its_effects(version):
    found = read(shadowdark_actor(version))
    (oda,) = found.characters
    sheet = oda.sheet
    assert attacks(oda) == {"dagger": (5, "1d4+2", 0), "fine bow": (4, "1d8", 0)}
    assert (sheet.scores["dex"], sheet.ac, sheet.hp, sheet.shield) == (16, 18, 11, True)
    assert (sheet.class_, sheet.level, sheet.gp, sheet.cp) == ("fighter", 2, 4, 7)
    assert "talents (Grit)" in found.remarks[-1][1]


MARKDOWN = """# Pell Marsh

**Class:** Thief
**Level:** 3

| STR | DEX | CON |
|---|---|---|
| 13 | 16 (+2) | 8 |

- **Hit Points:** 7/11
- **Armor Class:** 5

## Weapons
- Short sword: 1d6+1

## Equipment
- Torches (6)
- 12 gp
"""
LABELS = """Name: Pell Marsh\r
Class: Thief   Level: 3\r
Strength: 13\r
Dexterity: 16\r
Constitution: 8\r
HP: 11\r
AC: 5\r
Weapons: short sword (1d6+1)\r
Equipment: 6 Torches\r
Gold: 12\r
"""
LINE = (
    "Pell Marsh the Thief 3, AC 5, hp 11, STR 13 DEX 16 CON 8, short sword (1d6+1), 12 gp; "
    "gear: 6 Torches"
)


@pytest.mark.parametrize("text", [MARKDOWN, LABELS, LINE])
def test_plain_text_gives_the_same_character_however_it_is_laid_out(text):
    (pell,) = read(text).characters
    sheet = pell.sheet
    assert (pell.name, sheet.class_, sheet.level) == ("Pell Marsh", "thief", 3)
    assert (sheet.hp, sheet.ac, sheet.gp, sheet.gear) == (11, 14, 12, "6 Torches")
    assert sheet.stats == {"str": 1, "dex": 2, "con": -1}
    assert attacks(pell) == {"short sword": (1, "1d6+1", 0)}


def test_shadowdark_text_has_its_own_modifiers_and_an_ascending_armor_class():
    (ila,) = read("Ila\nLevel 5 Wizard\nAncestry: Elf\nSTR 14 INT 16\nHP 9\nAC 9\nstaff").characters
    assert (ila.sheet.stats, ila.sheet.ac) == ({"str": 2, "int": 3}, 9)
    assert attacks(ila)["staff"][::2] == (2, 0)


def test_a_text_may_hold_several_characters():
    found = read("Ann\nFighter 1, AC 3, hp 7, sword\nBo\nLevel 2 Thief, AC 7, hp 3, dagger")
    assert [(each.name, each.sheet.hp) for each in found.characters] == [("Ann", 7), ("Bo", 3)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SHADOWDARKLING | {"maxHitPoints": "lots"}, "will not do for hp"),
        (SHADOWDARKLING | {"stats": {"STR": [3]}}, "will not do for stats.STR"),
        (SHADOWDARKLING | {"name": None}, "cannot be blank"),
        ([OSE, OSE], "has that name"),
        ("Level 1 Thief, AC 7, hp 3", "no name"),
    ],
)
def test_a_bad_character_is_named_with_its_cause(content, cause):
    found = read(content)
    assert found.unread == 1
    assert cause in found.problems[0]


@pytest.mark.parametrize(
    "content", ["name,class,level,hp,ac\nBo,thief,2,5,12", [{"name": "Bo", "level": 2}]]
)
def test_tables_and_other_json_are_left_to_the_other_readers(content):
    assert read(content) is None
