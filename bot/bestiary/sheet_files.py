"""Importing and exporting sheets."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal

import msgspec
from msgspec import Struct

from bot.bestiary import spreadsheets
from bot.bestiary.monsters import Unreadable
from bot.bestiary.sheet_rows import COLUMNS, column_called, from_row, to_row
from bot.bestiary.spreadsheets import Grid
from bot.refusal import Refusal
from bot.rules.sheets.names import fold, tidy
from bot.rules.sheets.sheet import Character

_Rows = Iterator[tuple[str, list[tuple[str, object]]]]
"""Each row's place, for a refusal to name, and its cells by heading."""

FORMAT = 1
_MOST_ROWS = 1000
# Text copied from a chat keeps its code fence.
_FENCE = re.compile(r"(?m)^```\w*(?=\r?$)")
_JSON_OPENINGS = ("{", "[{", "[ {", "[\n", "[\r", "[]")


class Imported(Struct):
    characters: list[Character]
    unknown_columns: list[str]


class _Export(Struct):
    format: Literal[1]
    sheets: list[dict[str, object]]


def write(characters: Sequence[Character], kind: str) -> bytes:
    rows = [to_row(character) for character in characters]
    if kind == "csv":
        used = {column for row in rows for column in row}
        return spreadsheets.to_csv([column for column in COLUMNS if column in used], rows)
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f'{{"format": {FORMAT}, "sheets": [\n{lines}\n]}}\n'.encode()


def read(data: bytes, *, pc: bool) -> Imported:
    spreadsheets.require_small(len(data))
    imported = Imported([], [])
    places: dict[str, str] = {}
    for where, cells in _rows(data):
        known: dict[str, object] = {}
        for heading, cell in cells:
            column = column_called(heading)
            if column is None:
                if heading and heading not in imported.unknown_columns:
                    imported.unknown_columns.append(heading)
                elif not heading and not _blank(cell):
                    raise Refusal(
                        f"{where} has “{tidy(str(cell))[:40]}” in a column with no heading. Give "
                        "the column one, or clear the cell. Nothing was saved."
                    )
            elif not _blank(cell):
                known[column] = cell
        try:
            character, _ = from_row(known, pc=pc)
        except Unreadable as error:
            column, problem = error.problems[0]
            raise Refusal(f"{where}, column {column}: {problem} Nothing was saved.") from None
        if (first := places.setdefault(fold(character.name), where)) != where:
            raise Refusal(
                f"{where}, column name: {character.name} is also in {first.lower()}. Rename one. "
                "Nothing was saved."
            )
        if len(places) > _MOST_ROWS:
            raise Refusal(f"That file has over {_MOST_ROWS:,} sheets, more than anyone can save.")
        imported.characters.append(character)
    if not imported.characters:
        raise Refusal("That file has no sheets in it. Put one in each row under the headings.")
    return imported


def _rows(data: bytes) -> _Rows:
    if spreadsheets.is_workbook(data):
        tables = _tables(spreadsheets.workbook_grids(data))
        # A worksheet with names and nothing else that we know is some other list.
        tables = [table for table in tables if table.known > 1] or tables[:1]
    elif (text := _FENCE.sub("", spreadsheets.decode(data))).lstrip().startswith(_JSON_OPENINGS):
        yield from _json_rows(text)
        return
    else:
        tables = _tables(list(spreadsheets.text_grids(text)))
        tables = sorted(tables, key=lambda table: -table.known)[:1]
    if not tables:
        raise Refusal(
            "That file has no column headed “name”. The table needs a row of headings, such as "
            "name, hp, ac, weapon. Nothing was saved."
        )
    for table in tables:
        yield from _table_rows(table, f" of worksheet {table.place}" * (len(tables) > 1))


def _json_rows(text: str) -> _Rows:
    try:
        export = msgspec.json.decode(text, type=_Export | list[dict[str, object]], strict=False)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise Refusal(
            f"That JSON cannot be read: {error}. It should look like "
            '{"format": 1, "sheets": [{"name": "Ogre", "hp": 20}]}. Nothing was saved.'
        ) from None
    for number, sheet in enumerate(export if isinstance(export, list) else export.sheets, 1):
        yield f"Sheet {number}", [(tidy(key)[:40], cell) for key, cell in sheet.items()]


class _Table(Struct):
    grid: Grid
    place: int
    header: int
    """The number of the row of headings."""
    known: int


def _tables(grids: list[Grid]) -> list[_Table]:
    """Each grid that has a `name` heading, under the row with the most headings that we know."""
    tables = []
    for place, grid in enumerate(grids, 1):
        headers = [
            _Table(grid, place, number, sum(column is not None for column in columns))
            for number, row in enumerate(grid[:100], 1)
            if "name" in (columns := [column_called(str(cell)) for cell in row[:200]])
        ]
        tables += sorted(headers, key=lambda table: -table.known)[:1]
    return tables


def _table_rows(table: _Table, within: str) -> _Rows:
    headings = ["" if _blank(it) else tidy(str(it))[:40] for it in table.grid[table.header - 1]]
    for column, times in Counter(filter(None, map(column_called, headings))).items():
        if times > 1:
            raise Refusal(f"Row {table.header}{within} has the column {column} twice. Remove one.")
    for number, row in enumerate(table.grid[table.header :], table.header + 1):
        if spreadsheets.UNCLOSED_QUOTE in row:
            raise Refusal(f'Row {number} opens a " and never closes it. Nothing was saved.')
        if not all(map(_blank, row)):
            yield f"Row {number}{within}", [(h or "", it) for h, it in zip_longest(headings, row)]


def _blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not tidy(cell))
