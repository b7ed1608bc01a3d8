"""Reads the options that describe a sheet, and makes or changes a character from them."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

from msgspec.structs import replace

from bot.dice import STATS
from bot.refusal import Refusal
from bot.rules.sheets.ability import SAVES, Save
from bot.rules.sheets.classes import CLASSES, modifier_of, nearest_class
from bot.rules.sheets.fields import Choice, Field, Number
from bot.rules.sheets.names import fold, same_as
from bot.rules.sheets.routines import routine_attack, split_routine, with_traits
from bot.rules.sheets.sheet import (
    ATTRIBUTES,
    FIELDS,
    LONGEST_NOTES,
    MOST_SKILLS,
    WEAPON_FIELDS,
    Character,
    Options,
    Sheet,
)
from bot.rules.sheets.weapons import Weapon, weapon_called

MOST_WEAPONS = 10

SUFFIXES = ("", *(f" {number}" for number in range(2, MOST_WEAPONS + 1)))
"""The endings of each weapon's options. A second weapon takes `weapon 2`, `damage 2` and so on."""
SHEET_OPTIONS = {name: field for name, field in FIELDS.items() if field.option}
"""The fields that slash commands offer as options."""
WEAPON_OPTIONS = tuple(name for name in WEAPON_FIELDS if name in SHEET_OPTIONS)

_READABLE = FIELDS | {
    "max": Field(Number(1, 9999)),
    # In a monster's stat line, any other word after "class" belongs to another game.
    "class": Field(Choice(("fighter", "cleric", "thief", "magic-user", "none"))),
}
# Books write these fields in many ways, so the reader of stat lines has its own code for each.
_IN_BOOKS = (
    *("hd", "hit_dice", "hp", "ac", "attack", "save", "morale"),
    *("weapon", "damage", "routine", "notes", "level", "xp", "scores", "skills", *STATS),
    *("rider", "total bonus", "total damage", "gp", "sp", "cp", "gear"),
)
BY_NAME = {name: field for name, field in _READABLE.items() if name not in _IN_BOOKS}
"""The fields that a stat line sets by name alone, as in `wounds 3`."""


def read_options(typed: Mapping[str, object]) -> Options:
    return {
        name: FIELDS[name].read(value, name) if name == "class" else read_option(name, value)
        for name, value in typed.items()
        if value is not None
    }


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

    Four options are instructions and not fields. `max` sets the hit points but keeps the damage
    taken, `arsenal` drops the old weapons, `earlier notes` keeps the old notes before the new, and
    `total attack` says whether `attack` already counts STR or DEX.
    """
    sheet, harm, earlier = character.sheet, character.harm, character.sheet.notes
    if "class" in options or options.get("level"):
        _follow_class(sheet, options)
    _set_stats(sheet, options)
    for name, value in options.items():
        if name in ATTRIBUTES and name not in ("class", "scores"):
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
    if "total attack" in options:
        _change_attacks(sheet, lambda weapon: True, total_bonus=options["total attack"])


def amend(character: Character, options: Mapping[str, Any]) -> None:
    """Change a saved sheet but keep its harm. Lower numbers never take a character down to 0."""
    harm, had_hp, had_wounds = deepcopy(character.harm), character.hp, character.wounds
    revise(character, options)
    if had_hp:
        harm.hp = min(harm.hp, character.sheet.hp - 1)
    if had_wounds:
        harm.wounds = min(harm.wounds, character.sheet.wounds - 1)
    character.bear(harm)


def set_skills(sheet: Sheet, skills: Mapping[str, str]) -> None:
    """Add or change these skills. One that the sheet has keeps the spelling of its name."""
    merged = sheet.skills | {same_as(name, sheet.skills) or name: skills[name] for name in skills}
    if len(merged) > MOST_SKILLS:
        raise Refusal(f"A sheet holds at most {MOST_SKILLS} skills. Remove some first.")
    sheet.skills = merged


def _follow_class(sheet: Sheet, options: Mapping[str, Any]) -> None:
    """Set the class and the level, and the numbers that follow from them."""
    if sheet.level:
        earlier = CLASSES[sheet.class_].at(sheet.level).skills
        sheet.skills = {key: roll for key, roll in sheet.skills.items() if earlier.get(key) != roll}
    if typed := options.get("class"):
        plays_as = nearest_class(typed) or "fighter"
        # For a cleric, `Cleric 3` only sets the level, and so leaves the Hit Die alone.
        if plays_as != sheet.class_ or not options.get("level"):
            sheet.hd = CLASSES[plays_as].hit_die
        sheet.class_, sheet.class_name = plays_as, "" if fold(typed) == plays_as else typed
    level = options.get("level", sheet.level)
    row = CLASSES[sheet.class_].at(level or 1)
    _set_saves(sheet, row.saves if level or sheet.class_ != "none" else {"save": 16})
    if level:
        sheet.attack, sheet.xp = row.attack, max(sheet.xp, row.xp)
        set_skills(sheet, row.skills)
        if "attack" not in options:
            _change_attacks(sheet, lambda weapon: weapon.total_bonus, bonus=0, total_bonus=False)


def _change_attacks(sheet: Sheet, chosen: Callable[[Weapon], bool], **traits: Any) -> None:
    sheet.weapons, sheet.routine = (
        [replace(weapon, **traits) if chosen(weapon) else weapon for weapon in weapons]
        for weapons in (sheet.weapons, sheet.routine)
    )


def _set_stats(sheet: Sheet, options: Mapping[str, Any]) -> None:
    """Set scores and modifiers. A new modifier that comes with no score drops the old score."""
    scores = options.get("scores", {})
    modifiers = {stat: modifier_of(score) for stat, score in scores.items()}
    modifiers |= {stat: options[stat] for stat in STATS if stat in options}
    changed = {stat for stat in modifiers if modifiers[stat] != sheet.stats.get(stat, 0)}
    scores = {stat: score for stat, score in sheet.scores.items() if stat not in changed} | scores
    sheet.scores = {stat: scores[stat] for stat in STATS if stat in scores}
    sheet.stats = {stat: number for stat, number in (sheet.stats | modifiers).items() if number}


def _set_saves(sheet: Sheet, options: Mapping[Any, Any]) -> None:
    numbers: dict[Save, int] = {
        save: options.get(save, options.get("save", sheet.save_against(save))) for save in SAVES
    }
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
    traits = {name.replace(" ", "_"): value for name, value in options.items() if name != "weapon"}
    if "damage" in traits:
        traits.setdefault("total_damage", False)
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
