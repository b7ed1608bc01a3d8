"""Turns a sheet into one row of our own columns, and back. JSON and spreadsheets share them.

A second weapon takes `weapon 2`, `damage 2` and so on. A row has columns only for harm that exists.
"""

from collections.abc import Mapping
from contextlib import suppress

from bot.dice import STATS, parse_amount
from bot.importers.own_files import extra_columns
from bot.importers.stat_lines.characters import read_as_character, read_scores
from bot.importers.stat_lines.command_options import read_sheet
from bot.importers.stat_lines.labels import letters
from bot.importers.stat_lines.monsters import Unreadable, traits_of
from bot.refusal import Refusal
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.amounts import lists_attacks, require_rollable, was_reworded
from bot.rules.sheets.classes import class_remarks, nearest_class
from bot.rules.sheets.names import fighters_name, same_as
from bot.rules.sheets.options import (
    SHEET_OPTIONS,
    SUFFIXES,
    WEAPON_OPTIONS,
    new_character,
    read_option,
    revise,
)
from bot.rules.sheets.routines import spell_routine
from bot.rules.sheets.sheet import FIELDS, WEAPON_FIELDS, Character, Harm, Options, field_values
from bot.rules.sheets.weapons import KNOWN_WEAPONS

_HARM = {
    "lost hp": "hp",
    "lost wounds": "wounds",
    "broken shield": "shield",
    "broken armor": "armor",
    "broken resilience": "resilience",
}
_HARM_COLUMNS = [
    *_HARM,
    *(f"broken weapon{suffix}" for suffix in SUFFIXES),
    *(f"{stat} debility" for stat in STATS),
]
_WEAPON_COLUMNS = {name + suffix: name for suffix in SUFFIXES for name in WEAPON_FIELDS}
_RARE_TRAITS = [name for name in WEAPON_FIELDS if name not in WEAPON_OPTIONS]
_SHARED_WITH_OTHER_GAMES = ("skills", "scores", "gear", "gp", "sp", "cp")
PLAIN_COLUMNS = {
    "name",
    *SHEET_OPTIONS,
    *(column for column, name in _WEAPON_COLUMNS.items() if name in WEAPON_OPTIONS),
    *_HARM_COLUMNS,
}
"""If a table has only these columns, we assume that it was written for us, not another game."""
SIGNATURE = {"class", "hd", "arts", "reach", "proficient", "resilience", "wounds"}
"""Every export has all of these columns, and no file of another game does."""
COLUMNS = list(
    dict.fromkeys(
        [
            *("name", *SHEET_OPTIONS, "system", "hit_dice", "morale"),
            *(name for name in FIELDS if name not in WEAPON_FIELDS),
            *(*_WEAPON_COLUMNS, *_HARM_COLUMNS, *extra_columns.COLUMNS),
        ]
    )
)
"""Every column, in the order in which an export has them."""
_BY_LETTERS = {letters(column): column for column in COLUMNS} | {
    letters(alias): name for name, field in FIELDS.items() for alias in field.aliases
}


def column_called(heading: str) -> str | None:
    return _BY_LETTERS.get(letters(heading))


def exported(character: Character) -> dict[str, object]:
    """Return the sheet's part of a fighter's JSON. `save` stands for every save not named."""
    sheet = character.sheet
    facts: dict[str, object] = {"ac": character.ac, "attack": sheet.attack, "save": sheet.save}
    for name, field, value in field_values(sheet):
        if field.in_json:
            facts[name] = field.kind.write(value)
    facts |= {save: sheet.saves[save] for save in SAVES if save in sheet.saves}
    if sheet.hit_dice:
        facts["hit_dice"] = sheet.hit_dice
    if sheet.routine:
        facts["routine"] = spell_routine(sheet.routine, sheet.weapons)
    if riders := {weapon.name: weapon.rider for weapon in sheet.weapons if weapon.rider}:
        facts["riders"] = riders
    return facts


def to_row(character: Character) -> dict[str, object]:
    sheet, harm = character.sheet, character.harm
    row = exported(character) | {"name": character.name}
    for name, field, value in field_values(sheet):
        if value or field.option or (name == "skills" and sheet.level):
            row[name] = field.kind.write(value)
    row["class"] = sheet.class_shown
    row |= {stat: sheet.stats.get(stat, 0) for stat in STATS}
    row |= {save: sheet.save_against(save) for save in SAVES if save != "breath"}
    others = [weapon for weapon in sheet.weapons if weapon.name != sheet.weapon]
    for suffix, weapon in zip(SUFFIXES, [sheet.in_hand, *others], strict=False):
        row[f"weapon{suffix}"] = weapon.name
        row |= {option + suffix: getattr(weapon, option) for option in WEAPON_OPTIONS[1:]}
        for name in _RARE_TRAITS:
            if value := getattr(weapon, name.replace(" ", "_")):
                row[name + suffix] = value
        if weapon.name in harm.weapons:
            row[f"broken weapon{suffix}"] = True
    row |= {column: lost for column, name in _HARM.items() if (lost := getattr(harm, name))}
    row |= {f"{stat} debility": count for stat, count in harm.debilities.items()}
    row |= extra_columns.to_cells(character)
    return {column: row[column] for column in COLUMNS if column in row}


def from_row(
    cells: Mapping[str, object], *, pc: bool, over: Options | None = None
) -> tuple[Character, list[str]]:
    """Make a character from a row, and return it with a remark on each guess.

    `cells` holds the filled cells by column. `over` holds the options that were already read from
    the row's other columns, and the cells override them.
    """
    values: Options = dict(over or {})
    remarks: list[str] = []
    problems = [] if "name" in cells else [("name", "it is empty. Give it a name.")]
    is_export = cells.keys() >= SIGNATURE
    typed_stats = {stat: cells[stat] for stat in STATS if stat in cells and pc and not is_export}
    for column, cell in cells.items():
        try:
            if column == "class" and (pc or is_export or nearest_class(str(cell))):
                values[column] = FIELDS[column].read(cell, column)
                remarks += [] if is_export else class_remarks(values[column])
            elif column in typed_stats:
                read_scores({column: cell})
            elif column not in extra_columns.COLUMNS:
                saved = _as_exported(column, cell, remarks) if is_export else None
                values |= saved or _read(column, cell, remarks)
        except Refusal as refusal:
            if column in _SHARED_WITH_OTHER_GAMES and not is_export:
                remarks.append(f"{column} is not written as we write it, so it is left out")
            else:
                problems.append((column, str(refusal).splitlines()[0]))
    problems = problems or _weapon_problems(values)
    if problems:
        raise Unreadable(problems)
    if pc and not is_export:
        remarks += read_as_character(values, typed_stats, "ac" in cells)
    name, routine = str(values.pop("name")), values.pop("routine", "")
    character = new_character(name, values, pc=pc)
    try:
        revise(character, {"routine": routine})
    except Refusal as refusal:
        raise Unreadable([("routine", str(refusal).splitlines()[0])]) from None
    harm = Harm()
    for column, field in _HARM.items():
        setattr(harm, field, values.get(column, getattr(harm, field)))
    harm.debilities = {stat: n for stat in STATS if (n := values.get(f"{stat} debility"))}
    slots = [suffix for suffix in SUFFIXES if not suffix or f"weapon{suffix}" in values]
    for suffix, weapon in zip(slots, character.sheet.weapons, strict=False):
        shown = [trait for trait in ("reach", "damage", "size") if trait + suffix not in values]
        if shown and f"weapon{suffix}" in cells and weapon.name not in KNOWN_WEAPONS:
            remarks.append(traits_of(weapon, shown))
        if values.get(f"broken weapon{suffix}"):
            harm.weapons.append(weapon.name)
    character.bear(harm)
    extra_columns.from_cells(character, cells)
    return character, remarks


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


def _read(column: str, cell: object, remarks: list[str]) -> Options:
    name = _WEAPON_COLUMNS.get(column, column)
    has_items = name in FIELDS and FIELDS[name].kind.has_items
    if not (isinstance(cell, str | int | float) or (has_items and isinstance(cell, list | dict))):
        raise Refusal("it holds a date, a list or the like. Give plain text or a number.")
    if column == "name":
        return {column: fighters_name(str(cell)[:200])}
    if column.startswith(("broken weapon", "broken shield")):
        return {column: read_option("shield", cell, called=column)}
    if column in _HARM_COLUMNS:
        is_zero = str(cell).strip() in ("0", "0.0")
        return {column: 0 if is_zero else read_option("hp", cell, called=column)}
    if name == "damage":
        return _damage(column, str(cell), remarks)
    return {column: read_option(name, cell)}


def _damage(column: str, text: str, remarks: list[str]) -> Options:
    if column == "damage" and lists_attacks(text):
        reading = read_sheet({"damage": text})
        remarks.append(f"damage {text} is a routine")
        return {key: value for key, value in reading.options.items() if key not in reading.filled}
    dice = str(read_option("damage", text))
    if was_reworded(text):
        remarks.append(f"damage {text} is {dice}")
    return {column: dice}


def _as_exported(column: str, cell: object, remarks: list[str]) -> Options | None:
    """Keep an exported damage unchanged if typing it today would be refused or read differently.

    Older versions saved such damage. Return None for every other cell.
    """
    if not (column.startswith("damage") and isinstance(cell, str)):
        return None
    with suppress(Refusal):
        if read_option("damage", cell) == cell:
            return None
    with suppress(Refusal):
        amount = parse_amount(cell)
        if amount.text == cell:
            require_rollable(amount)
            remarks.append(f"damage {cell} is kept as saved, but may not roll what was meant")
            return {column: cell}
    return None
