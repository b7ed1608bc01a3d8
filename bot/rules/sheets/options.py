"""Reads the options that describe a sheet, and makes or changes a character from them."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from msgspec.structs import replace

from bot.dice import STATS
from bot.refusal import Refusal
from bot.rules.sheets.ability import SAVES, Save
from bot.rules.sheets.fields import Field, Number
from bot.rules.sheets.names import same_as
from bot.rules.sheets.routines import routine_attack, split_routine, with_traits
from bot.rules.sheets.sheet import (
    ATTRIBUTES,
    FIELDS,
    LONGEST_NOTES,
    WEAPON_FIELDS,
    Character,
    Options,
    Sheet,
)
from bot.rules.sheets.weapons import Weapon, weapon_called

MOST_WEAPONS = 10

_HIT_DICE = {"fighter": 8, "cleric": 6, "thief": 6, "magic-user": 4, "none": 6}
_SAVES = {
    "fighter": (12, 13, 14, 15, 16),
    "cleric": (11, 12, 14, 16, 15),
    "thief": (13, 14, 13, 16, 15),
    "magic-user": (13, 14, 13, 16, 15),
    "none": (16, 16, 16, 16, 16),
}

SUFFIXES = ("", *(f" {number}" for number in range(2, MOST_WEAPONS + 1)))
"""The endings of each weapon's options. A second weapon takes `weapon 2`, `damage 2` and so on."""
SHEET_OPTIONS = {name: field for name, field in FIELDS.items() if field.option}
"""The fields that slash commands offer as options."""
WEAPON_OPTIONS = tuple(name for name in WEAPON_FIELDS if name in SHEET_OPTIONS)

_READABLE = FIELDS | {"max": Field(Number(1, 9999))}
# Books write these fields in many ways, so the reader of stat lines has its own code for each.
_IN_BOOKS = (
    *("hd", "hit_dice", "hp", "ac", "attack", "save", "morale"),
    *("weapon", "damage", "routine", "notes", "level", "xp", "scores", "skills", *STATS),
)
BY_NAME = {name: field for name, field in _READABLE.items() if name not in _IN_BOOKS}
"""The fields that a stat line sets by name alone, as in `wounds 3`."""


def read_options(typed: Mapping[str, object]) -> Options:
    return {name: read_option(name, value) for name, value in typed.items() if value is not None}


def read_option(name: str, value: object, *, called: str | None = None) -> Any:
    """Read the value of the field `name`. A refusal uses the name `called`, if that is given."""
    return _READABLE[name].read(value, called or name)


def new_character(name: str, options: Options, *, pc: bool) -> Character:
    character = Character(name, Sheet())
    revise(character, {"class": "fighter" if pc else "none", "weapon": "sword", **options})
    if "hp" not in options and "max" not in options:
        character.sheet.hp = character.sheet.hd
    return character


def revise(character: Character, options: Mapping[str, Any]) -> None:
    """Set the fields that the options name. A field that is set loses its harm.

    Three options are instructions and not fields. `max` sets the hit points but keeps the damage
    taken, `arsenal` drops the old weapons, and `earlier notes` keeps the old notes before the new.
    """
    sheet, harm, earlier = character.sheet, character.harm, character.sheet.notes
    if "class" in options:
        sheet.hd = _HIT_DICE[options["class"]]
    for name, value in options.items():
        if name in STATS:
            sheet.stats = {stat: n for stat, n in (sheet.stats | {name: value}).items() if n}
        elif name in ATTRIBUTES:
            setattr(
                sheet, ATTRIBUTES[name], None if value == FIELDS[name].none else deepcopy(value)
            )
            if hasattr(harm, name):
                setattr(harm, name, False if name == "shield" else 0)
    if "earlier notes" in options and earlier:
        both = earlier if sheet.notes in earlier else f"{earlier}; {sheet.notes}"
        sheet.notes = both[-LONGEST_NOTES:].strip()
    if "max" in options:
        most = options["max"]
        harm.hp = min(harm.hp, most - 1) if character.hp else most
        sheet.hp = most
    _set_saves(sheet, options)
    _set_weapons(character, options)


def amend(character: Character, options: Mapping[str, Any]) -> None:
    """Change a saved sheet but keep its harm. Lower numbers never take a character down to 0."""
    harm, had_hp, had_wounds = deepcopy(character.harm), character.hp, character.wounds
    revise(character, options)
    if had_hp:
        harm.hp = min(harm.hp, character.sheet.hp - 1)
    if had_wounds:
        harm.wounds = min(harm.wounds, character.sheet.wounds - 1)
    character.bear(harm)


def _set_saves(sheet: Sheet, options: Mapping[str, Any]) -> None:
    numbers: dict[Save, int] = {save: sheet.save_against(save) for save in SAVES}
    if "class" in options:
        numbers = dict(zip(SAVES, _SAVES[sheet.class_], strict=True))
    numbers = {save: options.get(save, options.get("save", n)) for save, n in numbers.items()}
    sheet.save = numbers["breath"]
    sheet.saves = {save: number for save, number in numbers.items() if number != sheet.save}


def _set_weapons(character: Character, options: Mapping[str, Any]) -> None:
    sheet = character.sheet
    if "arsenal" in options:
        sheet.weapons, sheet.routine = [], []
    for suffix in SUFFIXES:
        traits = {
            name: options[name + suffix] for name in WEAPON_FIELDS if name + suffix in options
        }
        if traits:
            weapon = _arm(character, traits)
            sheet.weapon = sheet.weapon if suffix else weapon.name
    if "routine" in options:
        attacks = split_routine(options["routine"], [weapon.name for weapon in sheet.weapons])
        sheet.routine = [
            routine_attack(_carried(character, name or sheet.weapon, damage), damage, size)
            for name, damage, size in attacks
        ]
    if "arsenal" in options:
        character.harm.weapons = [name for name in character.harm.weapons if name in sheet.arsenal]


def _carried(character: Character, name: str, damage: str) -> Weapon:
    """Return the character's weapon of this name. Give them one first if they have none."""
    weapons = {weapon.name: weapon for weapon in character.sheet.weapons}
    owned = weapons.get(same_as(name, weapons) or "")
    return owned or _arm(character, {"weapon": name, "damage": damage})


def _arm(character: Character, options: Mapping[str, Any]) -> Weapon:
    """Add or change the weapon that the options name, or else change the weapon in hand."""
    sheet = character.sheet
    weapons = {weapon.name: weapon for weapon in sheet.weapons}
    typed = options.get("weapon", sheet.weapon)
    traits = {name: value for name, value in options.items() if name != "weapon"}
    weapon = replace(weapons.get(same_as(typed, weapons) or "") or weapon_called(typed), **traits)
    weapons[weapon.name] = weapon
    if len(weapons) > MOST_WEAPONS:
        raise Refusal(
            f"{character.name} already has {MOST_WEAPONS} weapons, the most that anyone carries. "
            "Change one of those instead."
        )
    sheet.weapons = list(weapons.values())
    sheet.routine = with_traits(sheet.routine, weapon.name, traits)
    if "weapon" in options and weapon.name in character.harm.weapons:
        character.harm.weapons.remove(weapon.name)
    return weapon
