"""Importing and exporting abilities. A column, or a JSON key, is an option of `/ability save`."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from bot.importers import spreadsheets, workbooks
from bot.importers.spreadsheets import Row
from bot.refusal import Refusal
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.ability_options import ABILITY_OPTIONS, as_options, read_own_ability
from bot.rules.sheets.names import fold, tidy

MOST_SAVED = 200

_Rows = Iterator[tuple[str, list[tuple[str, object]]]]
"""Each row's place, for a refusal to name, and its cells by heading."""

_FENCE = re.compile(r"(?m)^```\w*(?=\r?$)")
_EXAMPLE = '{"format": 2, "abilities": [{"name": "Zap", "damage": "1d6"}]}'


class Imported(Struct):
    abilities: list[Ability]
    unknown_columns: list[str] = []


class _Export(Struct):
    format: Literal[2]
    abilities: list[dict[str, object]]


def write(abilities: Sequence[Ability], kind: str) -> bytes:
    rows = [{"name": it.name, "when": it.when, **as_options(it)} for it in abilities]
    if kind == "csv":
        return spreadsheets.to_csv(ABILITY_OPTIONS, rows)
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f'{{"format": 2, "abilities": [\n{lines}\n]}}\n'.encode()


def read(data: bytes) -> Imported:
    spreadsheets.require_small(len(data))
    found: dict[str, Ability] = {}
    unknown: dict[str, None] = {}
    for where, cells in _rows(data):
        try:
            ability = read_own_ability(_options(cells))
            if fold(ability.name) in found:
                raise Refusal(f"{ability.name} is in the file twice. Rename one.")
        except Refusal as refusal:
            raise Refusal(f"{where}: {str(refusal).splitlines()[0]} Nothing was saved.") from None
        found[fold(ability.name)] = ability
        unknown |= dict.fromkeys(it for it, _ in cells if it and not _option(it))
        if len(found) > MOST_SAVED:
            raise Refusal(f"That file has over {MOST_SAVED} abilities, more than anyone can save.")
    if not found:
        raise Refusal("That file has no abilities in it. Put one in each row under the headings.")
    return Imported(list(found.values()), list(unknown))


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


def _rows(data: bytes) -> _Rows:
    if workbooks.is_workbook(data):
        return _table_rows(workbooks.worksheets(data), each=True)
    text = _FENCE.sub("", spreadsheets.decode(data))
    if text.lstrip().startswith(("{", "[")):
        return _json_rows(text)
    return _table_rows([spreadsheets.all_rows(text, it) for it in ",;\t|"], each=False)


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


def _table_rows(grids: list[list[Row]], *, each: bool) -> _Rows:
    """`each` is for worksheets. Otherwise the grids are readings of one text, and the best wins."""
    tables = []
    for place, grid in enumerate(grids, 1):
        known = [
            {_option(_words(cell)) for cell in row.cells.values()} - {None} for row in grid[:100]
        ]
        counts = [len(options) * ("name" in options) for options in known]
        if (most := max(counts, default=0)) > 1:
            tables.append((most, place, counts.index(most) + 1))
    if not tables:
        raise Refusal(
            "That file has no row of headings such as name, when, damage, save. They are the "
            "options of /ability save. Nothing was saved."
        )
    for _, place, header in tables if each else [max(tables)]:
        grid, within = grids[place - 1], f" of worksheet {place}" * (each and len(tables) > 1)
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
