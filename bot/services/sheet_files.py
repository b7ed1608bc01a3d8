"""Importing and exporting sheets."""

import json
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from bot.refusal import Refusal
from bot.rules.names import fold, tidy
from bot.rules.sheet import Character
from bot.services import spreadsheets
from bot.services.documents import FORMAT
from bot.services.sheet_rows import COLUMNS, column_called, from_row, to_row
from bot.services.spreadsheets import Grid

_Rows = Iterator[tuple[str, list[tuple[str, object]]]]
"""Each row's place, for a refusal to name, and its cells by heading."""

_MOST_ROWS = 1000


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
        character = from_row(known, where, pc=pc)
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
        return _table_rows(spreadsheets.workbook_grids(data))
    text = spreadsheets.decode(data)
    if text.lstrip().startswith(("{", "[{", "[\n", "[\r", "[]")):
        return _json_rows(text)
    return _table_rows(list(spreadsheets.text_grids(text)))


def _json_rows(text: str) -> _Rows:
    try:
        export = msgspec.json.decode(text, type=_Export)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise Refusal(
            f"That JSON is not as this version's export writes it: {error}. Nothing was saved."
        ) from None
    for number, sheet in enumerate(export.sheets, 1):
        yield f"Sheet {number}", [(tidy(key)[:40], cell) for key, cell in sheet.items()]


def _table_rows(grids: list[Grid]) -> _Rows:
    """From the grid, and the row of it, that has the most headings that we know."""
    headers = [
        (sum(column is not None for column in columns), -number, grid, columns)
        for grid in grids
        for number, row in enumerate(grid[:100], 1)
        if "name" in (columns := [column_called(str(cell)) for cell in row[:200]])
    ]
    if not headers:
        raise Refusal(
            "That file has no column headed “name”. The table needs a row of headings, such as "
            "name, hp, ac, weapon. Nothing was saved."
        )
    _, above, grid, columns = max(headers, key=lambda header: header[:2])
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise Refusal(f"Row {-above} has the column {column} twice. Remove one of them.")
    headings = ["" if _blank(cell) else tidy(str(cell))[:40] for cell in grid[-above - 1]]
    for number, row in enumerate(grid[-above:], 1 - above):
        if not all(map(_blank, row)):
            padded = [*row, *[None] * (len(headings) - len(row))]
            yield f"Row {number}", list(zip(headings + [""] * len(row), padded, strict=False))


def _blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not tidy(cell))
