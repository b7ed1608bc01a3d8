"""The sheet options: one table behind commands, forms and imported spreadsheets."""

import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import STATS
from bot.refusal import Refusal
from bot.rules.effects.arts import ARTS
from bot.rules.sheets.ability import SAVES, Save
from bot.rules.sheets.amounts import MOST_DICE, read_amount
from bot.rules.sheets.names import checked, fold, listed, same_as, tidy
from bot.rules.sheets.routines import follow, split_routine, swing
from bot.rules.sheets.sheet import Armor, Character, Class, Options, Sheet, SystemName, Value
from bot.rules.sheets.weapons import NO_DAMAGE, Reach, Size, Weapon, weapon_called

__all__ = ["MOST_DICE", "Options", "read_amount"]

MOST_WEAPONS = 10
LONGEST_NOTES = 1000

_HIT_DICE = {"fighter": 8, "cleric": 6, "thief": 6, "magic-user": 4, "none": 6}
_SAVES = {
    "fighter": (12, 13, 14, 15, 16),
    "cleric": (11, 12, 14, 16, 15),
    "thief": (13, 14, 13, 16, 15),
    "magic-user": (13, 14, 13, 16, 15),
    "none": (16, 16, 16, 16, 16),
}
_YES = ("yes", "y", "true", "on", "1", "1.0", "x", "✓", "✔")
_NO = ("no", "n", "false", "off", "0", "0.0", "none", "-")


class Option(Struct, frozen=True):
    kind: type
    description: str
    low: int = -99
    high: int = 99
    choices: tuple[str, ...] = ()


SHEET_OPTIONS = {
    "class": Option(str, "Sets the Hit Die and the saves", choices=get_args(Class)),
    "hd": Option(str, "Hit Die, such as d8; from the class, else d6", 2, 100),
    "hp": Option(int, "Hit points; by default the Hit Die's top face", 1, 9999),
    "ac": Option(int, "Armor class, shield included; higher is better (12)"),
    "attack": Option(int, "Added to d20 attack rolls (0)"),
    "save": Option(int, "All five saves: the d20 face needed; by default from the class", 0, 99),
    "arts": Option(int, "How many Sword-Breaker King techniques they know (0)", 0, len(ARTS)),
    "weapon": Option(str, "The weapon in hand; any name will do (sword)"),
    "damage": Option(str, "That weapon's damage dice, such as 1d8+1"),
    "reach": Option(str, "That weapon's reach", choices=get_args(Reach)),
    "size": Option(str, "That weapon's wounds: raw none, serious 1, big 2", choices=get_args(Size)),
    "proficient": Option(bool, "+1 with that weapon in an armor fight"),
    "shield": Option(bool, "Carries a shield, which can break"),
    "armor": Option(str, "Armor dice: light 1, heavy 2, trollskin 3", choices=get_args(Armor)),
    "resilience": Option(int, "Extra armor dice for great prowess or resilience (0)", 0, 10),
    "wounds": Option(int, "Wounds they can take: 2 for a boss, 3 or 4 for a monster (1)", 1, 99),
    **{stat: Option(int, f"{stat.upper()} modifier (0)") for stat in STATS},
}
"""What commands show."""
WEAPON_OPTIONS = ("weapon", "damage", "reach", "size", "proficient")

FURTHER_OPTIONS: dict[str, Option] = {
    "system": Option(str, "How they are harmed", choices=(*get_args(SystemName), "none")),
    "max": Option(int, "Most hit points, keeping what they have lost", 1, 9999),
    "hit_dice": Option(str, "What rolls their hit points"),
    "morale": Option(int, "They break on a higher 2d6; 0 for none", 2, 12),
    **{str(save): Option(int, f"Save vs. {save}", 0, 99) for save in SAVES},
    "bonus": Option(int, "Added to attack rolls with that weapon"),
    "routine": Option(str, "Their attacks in one turn, as `spell_routine` writes them"),
    "arsenal": Option(str, "The weapons named are all that they have", choices=("replaced",)),
    "notes": Option(str, "For whoever runs them"),
    "earlier notes": Option(str, "The notes given are added to them", choices=("kept",)),
}
"""What only `stats` and files set."""

WEAPON_FIELDS = (*WEAPON_OPTIONS, "bonus")
SUFFIXES = ("", *(f" {number}" for number in range(2, MOST_WEAPONS + 1)))
"""A second weapon takes `weapon 2`, `damage 2` and so on."""
_OPTIONS = SHEET_OPTIONS | FURTHER_OPTIONS
_PLAIN = ("hd", "hp", "ac", "attack", "arts", "shield", "armor", "resilience", "wounds", "notes")


def read_options(typed: Mapping[str, object]) -> Options:
    return {name: read_option(name, value) for name, value in typed.items() if value is not None}


def read_option(name: str, value: object, *, called: str | None = None) -> Value:
    """A value as Discord sends it, or as someone types it in a cell."""
    option, text = _OPTIONS[name], tidy(str(value))
    if name == "weapon":
        return checked(text, "A weapon's name")
    if name == "notes":
        return checked(text, "A note", LONGEST_NOTES)
    if name == "routine":
        return text
    word = fold(text)
    if word == "none" and name in ("damage", "hit_dice", "morale"):
        return {"damage": NO_DAMAGE, "hit_dice": ""}.get(name, 0)
    if name == "damage":
        return read_amount(text).text
    if name == "hit_dice":
        amount = read_amount(text)
        if amount.uses_stats:
            raise Refusal("Hit dice take no stat. Write the number instead.")
        return amount.command.rolls[0].spell().replace(" ", "")
    if option.kind is bool:
        if word in _YES or word in _NO:
            return word in _YES
        wanted = "yes or no"
    elif option.choices:
        for choice in option.choices:
            if re.sub(r"[\W_]", "", word) == choice.replace("-", ""):
                return choice
        wanted = listed(option.choices, "or")
    else:
        digits = re.sub(r"^1?d", "", word) if name == "hd" else re.sub("[−–]", "-", word)
        number = re.fullmatch(r"([+-]?) ?([0-9]{1,9})(?:[.,]0{1,2})?", digits)
        if number and option.low <= int(number[1] + number[2]) <= option.high:
            return int(number[1] + number[2])
        wanted = f"a whole number from {option.low} to {option.high}"
        if name == "hd":
            wanted = f"one die from d{option.low} to d{option.high}, such as d8"
    raise Refusal(f"“{text[:40]}” will not do for {called or name}. Give {wanted}.")


def new_character(name: str, options: Options, *, pc: bool) -> Character:
    character = Character(name, Sheet())
    revise(character, {"class": "fighter" if pc else "none", "weapon": "sword", **options})
    if "hp" not in options and "max" not in options:
        character.sheet.hp = character.sheet.hd
    return character


def revise(character: Character, options: Mapping[str, Any]) -> None:
    """Set what the options name. Whatever is set anew is whole again, except by `max`."""
    sheet, harm, earlier = character.sheet, character.harm, character.sheet.notes
    if "class" in options:
        sheet.class_ = options["class"]
        sheet.hd = _HIT_DICE[sheet.class_]
    for name, value in options.items():
        if name in STATS:
            sheet.stats = {stat: n for stat, n in (sheet.stats | {name: value}).items() if n}
        elif name in _PLAIN:
            setattr(sheet, name, value)
            if hasattr(harm, name):
                setattr(harm, name, False if name == "shield" else 0)
        elif name in ("system", "morale", "hit_dice"):
            setattr(sheet, name, None if value in ("none", "", 0) else value)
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
    """Revise a saved sheet, which neither heals nor mends, and fells nobody."""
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
        traits = {it: options[it + suffix] for it in WEAPON_FIELDS if it + suffix in options}
        if traits:
            weapon = _arm(character, traits)
            sheet.weapon = sheet.weapon if suffix else weapon.name
    if "routine" in options:
        attacks = split_routine(options["routine"], [weapon.name for weapon in sheet.weapons])
        sheet.routine = [
            swing(_carried(character, name or sheet.weapon, damage), damage, size)
            for name, damage, size in attacks
        ]
    if "arsenal" in options:
        character.harm.weapons = [it for it in character.harm.weapons if it in sheet.arsenal]


def _carried(character: Character, name: str, damage: str) -> Weapon:
    weapons = {weapon.name: weapon for weapon in character.sheet.weapons}
    owned = weapons.get(same_as(name, weapons) or "")
    return owned or _arm(character, {"weapon": name, "damage": damage})


def _arm(character: Character, options: Mapping[str, Any]) -> Weapon:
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
    sheet.routine = follow(sheet.routine, weapon.name, traits)
    if "weapon" in options and weapon.name in character.harm.weapons:
        character.harm.weapons.remove(weapon.name)
    return weapon
