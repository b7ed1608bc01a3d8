"""Writes tables to JSON and CSV, and reads those files back."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from bot.importers.files import spreadsheets
from bot.importers.files.text import as_typed, one_line
from bot.importers.random_tables.drafts import Draft
from bot.importers.random_tables.numbers import Span
from bot.refusal import Refusal
from bot.rules.tables.table import OPEN, RandomTable

# A range has two columns, because a spreadsheet would turn `1-2` into a date.
_COLUMNS = ("table", "die", "shared", "each column", "headings", "from", "to")


def write(tables: Sequence[RandomTable], kind: str) -> bytes:
    if kind == "json":
        lines = b",\n".join(map(msgspec.json.encode, tables))
        return b'{"format": 1, "tables": [\n' + lines + b"\n]}\n"
    results = _result_columns(max(len(table.rows[0].cells) for table in tables))
    lines_of_csv = []
    for table in tables:
        about = [table.name, table.die, bool(table.shared), table.each_column]
        about.append(json.dumps(table.columns, ensure_ascii=False) if table.columns else "")
        for row in table.rows:
            ends = ["" if abs(end) == OPEN else end for end in (row.low, row.high)]
            cells = [*about, *ends, *row.cells]
            lines_of_csv.append(dict(zip((*_COLUMNS, *results), cells, strict=False)))
            about = [table.name, "", "", "", ""]
    return spreadsheets.to_csv((*_COLUMNS, *results), lines_of_csv)


def is_json_export(document: Any) -> bool:
    return isinstance(document, dict) and {"format", "tables"} <= document.keys()


def read_json(document: Any) -> list[Draft]:
    try:
        tables = msgspec.convert(document["tables"], list[RandomTable])
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refusal(f"That is not a whole export of tables: {error}.") from None
    return [
        Draft(
            name=table.name,
            die=table.die,
            spans=[Span(row.low, row.high) for row in table.rows],
            cells=[tuple(map(one_line, row.cells)) for row in table.rows],
            columns=tuple(map(one_line, table.columns)),
            each_column=table.each_column,
            shared=table.shared,
        )
        for table in tables
    ]


def read_grid(grid: list[spreadsheets.Row]) -> list[Draft]:
    """Read the rows of an exported CSV file. Return nothing if they are not one."""
    drafts: dict[str, Draft] = {}
    headings: dict[int, str] = {}
    for line in grid:
        if not headings:
            if len(line.cells) > len(_COLUMNS):
                names = {column: str(cell).lower() for column, cell in line.cells.items()}
                headings = names if set(_COLUMNS) <= set(names.values()) else {}
            continue
        if line.problem:
            raise Refusal(f"Row {line.number} {line.problem}")
        cells = {headings.get(column, ""): str(cell) for column, cell in line.cells.items()}
        draft = drafts.setdefault(name := cells.get("table", ""), Draft(name=name))
        try:
            _add_row(draft, cells)
        except ValueError:
            draft.problem = f"Row {line.number} has a range or headings that cannot be read."
    return list(drafts.values())


def _add_row(draft: Draft, cells: dict[str, str]) -> None:
    if "die" in cells:
        draft.die = cells["die"]
        draft.shared, draft.each_column = (
            cells.get(key, "").lower() in ("yes", "true", "1") for key in ("shared", "each column")
        )
        headings = msgspec.json.decode(cells.get("headings", "[]"), type=list[str])
        draft.columns = tuple(map(one_line, headings))
    low, high = cells.get("from", -OPEN), cells.get("to", OPEN)
    draft.spans.append(Span(int(str(as_typed(low))), int(str(as_typed(high)))))
    draft.cells.append(tuple(cells.get(key, "") for key in _result_columns(len(draft.columns))))


def _result_columns(count: int) -> list[str]:
    return ["result", *(f"result {number}" for number in range(2, count + 1))]
