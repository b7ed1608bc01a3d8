"""A sheet as one row of our own columns, the same in JSON and in a spreadsheet.

A second weapon takes `weapon 2`, `damage 2` and so on. Harm has columns only where there is some.
"""

from collections.abc import Mapping
from contextlib import suppress

from bot.dice import STATS, parse_amount
from bot.importers.own_files import extra_columns
from bot.importers.stat_lines.command_options import read_sheet
from bot.importers.stat_lines.labels import letters
from bot.importers.stat_lines.monsters import Unreadable, traits_of
from bot.refusal import Refusal
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.amounts import lists_attacks, require_rollable, was_reworded
from bot.rules.sheets.names import fighters_name, same_as
from bot.rules.sheets.options import (
    SHEET_OPTIONS,
    SUFFIXES,
    WEAPON_FIELDS,
    WEAPON_OPTIONS,
    new_character,
    read_option,
    revise,
)
from bot.rules.sheets.routines import spell_routine
from bot.rules.sheets.sheet import Character, Harm, Options, Value
from bot.rules.sheets.weapons import KNOWN_WEAPONS

_HARM = {
    "lost hp": "hp",
    "lost wounds": "wounds",
    "broken shield": "shield",
    "broken armor": "armor",
    "broken resilience": "resilience",
}
_FURTHER = ("system", "hit_dice", "morale", *SAVES, "routine", "notes")
_BROKEN = [f"broken weapon{suffix}" for suffix in SUFFIXES]
_DEBILITIES = [f"{stat} debility" for stat in STATS]
PLAIN_COLUMNS = {
    "name",
    *SHEET_OPTIONS,
    *(option + suffix for suffix in SUFFIXES for option in WEAPON_OPTIONS),
    *_HARM,
    *_BROKEN,
    *_DEBILITIES,
}
"""A table with no others is taken to be written for us, and not for some other game."""
SIGNATURE = {"class", "hd", "arts", "reach", "proficient", "resilience", "wounds"}
"""Every export has these, and no other game's file."""
COLUMNS = list(
    dict.fromkeys(
        [
            *("name", *SHEET_OPTIONS, *_FURTHER),
            *(option + suffix for suffix in SUFFIXES for option in WEAPON_FIELDS),
            *(*_HARM, *_BROKEN, *_DEBILITIES, *extra_columns.COLUMNS),
        ]
    )
)
_BY_LETTERS = {letters(column): column for column in COLUMNS} | {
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
    return _BY_LETTERS.get(letters(heading))


def exported(character: Character) -> dict[str, object]:
    """The numbers that a stat line gives. `save` is against breath, and any save not named."""
    sheet = character.sheet
    facts: dict[str, object] = {"ac": character.ac, "attack": sheet.attack, "save": sheet.save}
    facts |= {"hd": f"d{sheet.hd}", "morale": sheet.morale}
    facts |= {save: sheet.saves[save] for save in SAVES if save in sheet.saves}
    if sheet.hit_dice:
        facts["hit_dice"] = sheet.hit_dice
    if sheet.routine:
        facts["routine"] = spell_routine(sheet.routine, sheet.weapons)
    return facts


def to_row(character: Character) -> dict[str, object]:
    sheet, harm = character.sheet, character.harm
    row = exported(character) | {"name": character.name, "class": sheet.class_, "ac": sheet.ac}
    for option in SHEET_OPTIONS:
        if option not in row and option not in WEAPON_OPTIONS:
            row[option] = sheet.stats.get(option, 0) if option in STATS else getattr(sheet, option)
    row |= {save: sheet.save_against(save) for save in SAVES if save != "breath"}
    row |= {option: value for option in ("system", "notes") if (value := getattr(sheet, option))}
    weapons = [sheet.in_hand, *(it for it in sheet.weapons if it.name != sheet.weapon)]
    for suffix, weapon in zip(SUFFIXES, weapons, strict=False):
        row[f"weapon{suffix}"] = weapon.name
        row |= {option + suffix: getattr(weapon, option) for option in WEAPON_OPTIONS[1:]}
        if weapon.bonus:
            row[f"bonus{suffix}"] = weapon.bonus
        if weapon.name in harm.weapons:
            row[f"broken weapon{suffix}"] = True
    row |= {column: lost for column, field in _HARM.items() if (lost := getattr(harm, field))}
    row |= {f"{stat} debility": count for stat, count in harm.debilities.items()}
    row |= extra_columns.to_cells(character)
    return {column: row[column] for column in COLUMNS if column in row}


def from_row(
    cells: Mapping[str, object], *, pc: bool, over: Options | None = None
) -> tuple[Character, list[str]]:
    """`cells` has no blank ones, and `over` is what the row's other columns have given.

    Also returns whatever was not taken as it stood.
    """
    values: Options = dict(over or {})
    said: list[str] = []
    problems = [] if "name" in cells else [("name", "it is empty. Give it a name.")]
    for column, cell in cells.items():
        try:
            if column not in extra_columns.COLUMNS:
                saved = _as_exported(column, cell, said) if cells.keys() >= SIGNATURE else None
                values |= saved or _read(column, cell, said)
        except Refusal as refusal:
            problems.append((column, str(refusal).splitlines()[0]))
    problems = problems or _weapon_problems(values)
    if problems:
        raise Unreadable(problems)
    name, routine = str(values.pop("name")), values.pop("routine", "")
    character = new_character(name, values, pc=pc)
    try:
        revise(character, {"routine": routine})
    except Refusal as refusal:
        raise Unreadable([("routine", str(refusal).splitlines()[0])]) from None
    harm = Harm()
    for column, field in _HARM.items():
        setattr(harm, field, values.get(column, getattr(harm, field)))
    harm.debilities = {s: int(n) for s in STATS if (n := values.get(f"{s} debility"))}
    slots = [suffix for suffix in SUFFIXES if not suffix or f"weapon{suffix}" in values]
    for suffix, weapon in zip(slots, character.sheet.weapons, strict=False):
        shown = [it for it in ("reach", "damage", "size") if it + suffix not in values]
        if shown and f"weapon{suffix}" in cells and weapon.name not in KNOWN_WEAPONS:
            said.append(traits_of(weapon, shown))
        if values.get(f"broken weapon{suffix}"):
            harm.weapons.append(weapon.name)
    character.bear(harm)
    extra_columns.from_cells(character, cells)
    return character, said


def _weapon_problems(values: Options) -> list[tuple[str, str]]:
    names = [str(values.get("weapon", "sword"))]
    for suffix in SUFFIXES[1:]:
        column = f"weapon{suffix}"
        if column in values:
            if twin := same_as(str(values[column]), names):
                return [(column, f"they already have a weapon called {twin}. Rename one.")]
            names.append(str(values[column]))
        elif given := [field for field in WEAPON_FIELDS if field + suffix in values]:
            return [(column, f"it is empty, though {given[0]}{suffix} is not.")]
    return []


def _read(column: str, cell: object, said: list[str]) -> dict[str, Value]:
    if not isinstance(cell, str | int | float):
        raise Refusal("it holds a date, a list or the like. Give plain text or a number.")
    if column == "name":
        return {column: fighters_name(str(cell)[:200])}
    if column.startswith(("broken weapon", "broken shield")):
        return {column: read_option("shield", cell, called=column)}
    if column in _HARM or column in _DEBILITIES:
        none = str(cell).strip() in ("0", "0.0")
        return {column: 0 if none else read_option("hp", cell, called=column)}
    if column.startswith("damage"):
        return _damage(column, str(cell), said)
    return {column: read_option(column.split()[0], cell)}


def _damage(column: str, text: str, said: list[str]) -> Options:
    if column == "damage" and lists_attacks(text):
        reading = read_sheet({"damage": text})
        said.append(f"damage {text} is a routine")
        return {key: it for key, it in reading.options.items() if key not in reading.filled}
    dice = str(read_option("damage", text))
    if was_reworded(text):
        said.append(f"damage {text} is {dice}")
    return {column: dice}


def _as_exported(column: str, cell: object, said: list[str]) -> Options | None:
    """Sheets have been saved with damage that would not be taken so today. They stay as saved."""
    if not (column.startswith("damage") and isinstance(cell, str)):
        return None
    with suppress(Refusal):
        if read_option("damage", cell) == cell:
            return None
    with suppress(Refusal):
        amount = parse_amount(cell)
        if amount.text == cell:
            require_rollable(amount)
            said.append(f"damage {cell} is kept as saved, but may not roll what was meant")
            return {column: cell}
    return None
