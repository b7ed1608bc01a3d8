"""The sheet options: one table behind commands, forms and imported spreadsheets."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import STATS, Amount, SeededDice, parse_amount
from bot.refusal import Refusal
from bot.rules.sheets.names import checked, fold, listed, same_as, tidy
from bot.rules.sheets.sheet import Armor, Character, Class, Options, Sheet, Value
from bot.rules.sheets.weapons import Reach, Size, weapon_called

MOST_WEAPONS = 10
MOST_DICE = 100

_HIT_DICE = {"fighter": 8, "cleric": 6, "thief": 6, "magic-user": 4, "none": 6}
_YES = ("yes", "y", "true", "on", "1", "1.0", "x", "✓", "✔")
_NO = ("no", "n", "false", "off", "0", "0.0", "none", "-")


class Option(Struct, frozen=True):
    kind: type
    description: str
    low: int = -99
    high: int = 99
    choices: tuple[str, ...] = ()


SHEET_OPTIONS = {
    "class": Option(str, "Sets the Hit Die and the save", choices=get_args(Class)),
    "hd": Option(str, "Hit Die, such as d8; from the class, else d6", 2, 100),
    "hp": Option(int, "Hit points; by default the Hit Die's top face", 1, 9999),
    "ac": Option(int, "Armor class, shield included; higher is better (12)"),
    "attack": Option(int, "Added to d20 attack rolls (0)"),
    "save": Option(int, "Save vs. Dragon Breath: the d20 face needed (15 or 16)", 0, 99),
    "arts": Option(int, "How many Sword-Breaker King techniques they know (0)", 0, 5),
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
WEAPON_OPTIONS = ("weapon", "damage", "reach", "size", "proficient")


def read_options(typed: Mapping[str, object]) -> Options:
    return {name: read_option(name, value) for name, value in typed.items() if value is not None}


def read_option(name: str, value: object, *, called: str | None = None) -> Value:
    """A value as Discord sends it, or as someone types it in a cell."""
    option, text = SHEET_OPTIONS[name], tidy(str(value))
    if name == "weapon":
        return checked(text, "A weapon's name")
    if name == "damage":
        return read_amount(text).text
    word = fold(text)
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


def read_amount(text: str) -> Amount:
    """Damage or healing. Every face is kept in the log, hence the limit."""
    amount = parse_amount(text)
    if sum(dice.count for dice in amount.command.rolls[0].dice) > MOST_DICE:
        raise Refusal(f"Damage and healing roll at most {MOST_DICE} dice. Use fewer.")
    # A trial finds a division by 0 now, and not in the middle of someone's attack.
    amount.with_stats(dict.fromkeys(STATS, 1)).total(SeededDice(0))
    return amount


def new_character(name: str, options: Options, *, pc: bool) -> Character:
    character = Character(name, Sheet())
    revise(character, {"class": "fighter" if pc else "none", "weapon": "sword", **options})
    if "hp" not in options:
        character.sheet.hp = character.sheet.hd
    return character


def revise(character: Character, options: Mapping[str, Any]) -> None:
    """Set what the options name. Whatever is set anew is whole again."""
    sheet, harm = character.sheet, character.harm
    if "class" in options:
        sheet.class_ = options["class"]
        sheet.hd = _HIT_DICE[sheet.class_]
        sheet.save = 15 if sheet.class_ == "fighter" else 16
    for name, value in options.items():
        if name in STATS:
            sheet.stats = {stat: n for stat, n in (sheet.stats | {name: value}).items() if n}
        elif name != "class" and name not in WEAPON_OPTIONS:
            setattr(sheet, name, value)
            if hasattr(harm, name):
                setattr(harm, name, False if name == "shield" else 0)
    if any(name in options for name in WEAPON_OPTIONS):
        _arm(character, options)


def _arm(character: Character, options: Mapping[str, Any]) -> None:
    sheet = character.sheet
    weapons = {weapon.name: weapon for weapon in sheet.weapons}
    typed = options.get("weapon", sheet.weapon)
    weapon = weapons.get(same_as(typed, weapons) or "") or weapon_called(typed)
    traits = {name: options[name] for name in WEAPON_OPTIONS[1:] if name in options}
    weapons[weapon.name] = replace(weapon, **traits)
    if len(weapons) > MOST_WEAPONS:
        raise Refusal(
            f"{character.name} already has {MOST_WEAPONS} weapons, the most that anyone carries. "
            "Change one of those instead."
        )
    sheet.weapons, sheet.weapon = list(weapons.values()), weapon.name
    if "weapon" in options and weapon.name in character.harm.weapons:
        character.harm.weapons.remove(weapon.name)
