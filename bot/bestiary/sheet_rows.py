"""A sheet as one row of named columns, the same in JSON and in a spreadsheet.

A second weapon takes `weapon 2`, `damage 2` and so on. Harm has columns only where there is some.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from bot.dice import STATS
from bot.refusal import Refusal
from bot.rules.sheets.names import fighters_name, fold, same_as
from bot.rules.sheets.options import (
    MOST_WEAPONS,
    SHEET_OPTIONS,
    WEAPON_OPTIONS,
    new_character,
    read_option,
    revise,
)
from bot.rules.sheets.sheet import Character, Harm, Options

_HARM = {
    "lost hp": "hp",
    "lost wounds": "wounds",
    "broken shield": "shield",
    "broken armor": "armor",
    "broken resilience": "resilience",
}
_SUFFIXES = ["", *(f" {number}" for number in range(2, MOST_WEAPONS + 1))]
COLUMNS = list(
    dict.fromkeys(
        [
            "name",
            *SHEET_OPTIONS,
            *(option + suffix for suffix in _SUFFIXES for option in WEAPON_OPTIONS),
            *_HARM,
            *(f"broken weapon{suffix}" for suffix in _SUFFIXES),
            *(f"{stat} debility" for stat in STATS),
        ]
    )
)
_BY_LETTERS = {column.replace(" ", ""): column for column in COLUMNS} | {
    "hitpoints": "hp",
    "hitdie": "hd",
    "armorclass": "ac",
    "strength": "str",
    "dexterity": "dex",
    "constitution": "con",
    "intelligence": "int",
    "wisdom": "wis",
    "charisma": "cha",
}


def column_called(heading: str) -> str | None:
    return _BY_LETTERS.get(re.sub(r"[\W_]", "", fold(heading)).replace("armour", "armor"))


def to_row(character: Character) -> Options:
    sheet, harm = character.sheet, character.harm
    row: Options = {"name": character.name, "class": sheet.class_, "hd": f"d{sheet.hd}"}
    for option in SHEET_OPTIONS:
        if option not in row and option not in WEAPON_OPTIONS:
            row[option] = sheet.stats.get(option, 0) if option in STATS else getattr(sheet, option)
    for suffix, weapon in zip(_SUFFIXES, sheet.weapons, strict=False):
        row[f"weapon{suffix}"] = weapon.name
        row |= {option + suffix: getattr(weapon, option) for option in WEAPON_OPTIONS[1:]}
        if weapon.name in harm.weapons:
            row[f"broken weapon{suffix}"] = True
    row |= {column: lost for column, field in _HARM.items() if (lost := getattr(harm, field))}
    row |= {f"{stat} debility": count for stat, count in harm.debilities.items()}
    return {column: row[column] for column in COLUMNS if column in row}


def from_row(cells: Mapping[str, object], where: str, *, pc: bool) -> Character:
    """`cells` has no blank ones. `where` names the row in a refusal."""
    values: Options = {}
    for column, cell in cells.items():
        with _blaming(where, column):
            values[column] = _read(column, cell)
    if "name" not in values:
        raise Refusal(f"{where}, column name: it is empty. Give it a name. Nothing was saved.")
    options = {column: value for column, value in values.items() if column in SHEET_OPTIONS}
    character = new_character(str(values["name"]), options, pc=pc)
    in_hand, harm = character.sheet.weapon, Harm()
    for suffix in _SUFFIXES:
        traits = {o: values[o + suffix] for o in WEAPON_OPTIONS if o + suffix in values}
        if suffix and traits:
            with _blaming(where, f"weapon{suffix}"):
                if "weapon" not in traits:
                    raise Refusal(f"it is empty, though {next(iter(traits))}{suffix} is not.")
                if twin := same_as(
                    str(traits["weapon"]), [w.name for w in character.sheet.weapons]
                ):
                    raise Refusal(f"they already have a weapon called {twin}. Rename one.")
                revise(character, traits)
        if values.get(f"broken weapon{suffix}") and (traits or not suffix):
            harm.weapons.append(character.sheet.weapon)
    character.sheet.weapon = in_hand
    for column, field in _HARM.items():
        setattr(harm, field, values.get(column, getattr(harm, field)))
    harm.debilities = {s: int(n) for s in STATS if (n := values.get(f"{s} debility"))}
    character.bear(harm)
    return character


def _read(column: str, cell: object) -> bool | int | str:
    if not isinstance(cell, str | int | float):
        raise Refusal("it holds a date, a list or the like. Give plain text or a number.")
    if column == "name":
        return fighters_name(str(cell))
    if column.startswith(("broken weapon", "broken shield")):
        return read_option("shield", cell, called=column)
    if column in _HARM or column.endswith("debility"):
        return 0 if str(cell).strip() in ("0", "0.0") else read_option("hp", cell, called=column)
    return read_option(column.split()[0], cell)


@contextmanager
def _blaming(where: str, column: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        problem = str(refusal).splitlines()[0]
        raise Refusal(f"{where}, column {column}: {problem} Nothing was saved.") from None
