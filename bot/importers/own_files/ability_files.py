"""Imports and exports abilities. Each column or JSON key is an option of `/ability save`."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from bot.importers.files import spreadsheets
from bot.importers.files.source import Source
from bot.importers.files.spreadsheets import Row
from bot.refusal import Refusal
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.ability_options import ABILITY_OPTIONS, as_options, read_own_ability
from bot.rules.sheets.names import fold, tidy

MOST_SAVED = 200

_Rows = Iterator[tuple[str, list[tuple[str, object]]]]
"""For each row, its place in the file as a refusal names it, and its cells with their headings."""

_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|sum|count|averages?)(?: abilities| spells)?:?")
_EXAMPLE = '{"format": 2, "abilities": [{"name": "Zap", "damage": "1d6"}]}'


class Imported(Struct):
    abilities: list[Ability]
    unknown_columns: list[str] = []
    encoding_notes: list[str] = []
    passed_over: list[str] = []
    """The places of the rows that are headings or totals."""


class _Export(Struct):
    format: Literal[2]
    abilities: list[dict[str, object]]


def write(abilities: Sequence[Ability], kind: str) -> bytes:
    rows = [
        {"name": ability.name, "when": ability.when, **as_options(ability)} for ability in abilities
    ]
    if kind == "csv":
        return spreadsheets.to_csv(ABILITY_OPTIONS, rows)
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f'{{"format": 2, "abilities": [\n{lines}\n]}}\n'.encode()


def read(data: bytes) -> Imported:
    source = Source(data)
    found: dict[str, Ability] = {}
    unknown: dict[str, None] = {}
    passed_over: list[str] = []
    for where, cells in _rows(source):
        if where.startswith("Row") and _is_no_ability(cells):
            passed_over.append(where)
            continue
        try:
            ability = read_own_ability(_options(cells))
            if fold(ability.name) in found:
                raise Refusal(f"{ability.name} is in the file twice. Rename one.")
        except Refusal as refusal:
            raise Refusal(f"{where}: {str(refusal).splitlines()[0]} Nothing was saved.") from None
        found[fold(ability.name)] = ability
        unknown |= dict.fromkeys(
            heading for heading, _ in cells if heading and not _option(heading)
        )
        if len(found) > MOST_SAVED:
            raise Refusal(f"That file has over {MOST_SAVED} abilities, more than anyone can save.")
    if not found:
        raise Refusal("That file has no abilities in it. Put one in each row under the headings.")
    notes = source.encoding_notes(ability.name for ability in found.values())
    return Imported(list(found.values()), list(unknown), notes + source.hidden_notes(), passed_over)


def _is_no_ability(cells: list[tuple[str, object]]) -> bool:
    """Return whether a row holds totals, or repeats the headings."""
    filled = {heading: fold(_words(cell)) for heading, cell in cells if _words(cell)}
    if all(fold(heading) == word for heading, word in filled.items()):
        return len(filled) > 1
    names = [word for heading, word in filled.items() if _option(heading) in ("name", None)]
    # An export gives `when` in each row, so an ability that is called Total is still read.
    has_when = any(
        _option(heading) == "when" and word.isalpha() for heading, word in filled.items()
    )
    return not has_when and any(map(_TOTAL.fullmatch, names[:2]))


def _options(cells: list[tuple[str, object]]) -> dict[str, object]:
    options: dict[str, object] = {}
    for heading, cell in cells:
        option = _option(heading)
        if not heading and _words(cell):
            raise Refusal(f"“{_words(cell)}” is in a column with no heading. Give it one.")
        if option in options:
            raise Refusal(f"The column {option} is there twice. Remove one.")
        if option and not isinstance(cell, str | int | float | None):
            raise Refusal(f"{option} holds a date, a list or the like. Give text or a number.")
        if option:
            options[option] = cell
    return options


def _rows(source: Source) -> _Rows:
    if source.is_workbook:
        return _table_rows(source.worksheets, are_worksheets=True)
    if source.text.lstrip().startswith(("{", "[")):
        return _json_rows(source.text)
    readings = [spreadsheets.all_rows(source.text, separator) for separator in ",;\t|"]
    return _table_rows(readings, are_worksheets=False)


def _json_rows(text: str) -> _Rows:
    try:
        export = msgspec.json.decode(text, type=_Export | list[dict[str, object]])
    except (msgspec.MsgspecError, RecursionError) as error:
        raise Refusal(
            f"That JSON cannot be read as abilities: {error}. It should look like {_EXAMPLE}. "
            "Nothing was saved."
        ) from None
    for number, row in enumerate(export if isinstance(export, list) else export.abilities, 1):
        yield f"Ability {number}", [(_words(key), cell) for key, cell in row.items()]


def _table_rows(grids: list[list[Row]], *, are_worksheets: bool) -> _Rows:
    """Yield the rows under the headings of every worksheet.

    If the grids are not worksheets, they are one text split by different separators. Then only
    the grid with the most known headings is read.
    """
    tables = []
    for place, grid in enumerate(grids, 1):
        known = [
            {_option(_words(cell)) for cell in row.cells.values()} - {None} for row in grid[:100]
        ]
        counts = [len(options) if "name" in options else 0 for options in known]
        if (most := max(counts, default=0)) > 1:
            tables.append((most, place, counts.index(most) + 1))
    if not tables:
        raise Refusal(
            "That file has no row of headings such as name, when, damage, save. They are the "
            "options of /ability save. Nothing was saved."
        )
    tables = tables if are_worksheets else [max(tables)]
    for _, place, header in tables:
        grid, within = grids[place - 1], f" of worksheet {place}" if len(tables) > 1 else ""
        headings = {column: _words(cell) for column, cell in grid[header - 1].cells.items()}
        for row in grid[header:]:
            if row.problem:
                raise Refusal(f"Row {row.number} {row.problem} Nothing was saved.")
            cells = [(headings.get(column, ""), cell) for column, cell in row.cells.items()]
            yield f"Row {row.number}{within}", cells


def _option(heading: str) -> str | None:
    return word if (word := fold(heading)) in ABILITY_OPTIONS else None


def _words(cell: object) -> str:
    return "" if cell is None else tidy(str(cell))[:40]
