"""Text as people really save it, and CSV that no spreadsheet will take for formulas."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from bot.importers.files.text import one_line

ALIGNED = "  "
"""Stands for a separator where columns are lined up with spaces."""
SEPARATORS = (",", ";", "\t", "|", ALIGNED)


class Row(Struct):
    number: int
    cells: dict[int, object]
    """Those that are filled, by their column's number from 0."""
    banner: bool = False
    """It is merged across the table."""
    problem: str = ""


_FORMULA = re.compile(r"'*[=+\-@]")


def text_rows(text: str, separator: str) -> Iterator[Row]:
    """Those that are not blank."""
    text = text.replace("\0", "").rstrip("\x1a")
    if separator == ALIGNED:
        text, separator = re.sub("  +", "\t", text), "\t"
    # Only an open quote swallows this last line.
    lines = io.StringIO(f"{text}\n\0", newline=None)
    number = 0
    try:
        for number, row in enumerate(
            csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
        ):
            if row and "\0" in row[-1]:
                if row != ["\0"]:
                    yield Row(number, {}, problem='opens a " and never closes it.')
            elif any(row):
                filled = ((column, one_line(cell)) for column, cell in enumerate(row) if cell)
                if cells := {column: _unguarded(cell) for column, cell in filled if cell}:
                    yield Row(number, dict(cells))
    except csv.Error:
        yield Row(number + 1, {}, problem='opens a " and never closes it, or has a huge cell.')


def all_rows(text: str, separator: str) -> list[Row]:
    return list(text_rows(text, separator))


def to_csv(columns: Sequence[str], rows: Sequence[Mapping[str, object]]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(columns)
    writer.writerows([_guarded(row.get(column, "")) for column in columns] for row in rows)
    # Without the mark, Excel reads accents in the local code page.
    return out.getvalue().encode("utf-8-sig")


def _guarded(cell: object) -> object:
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
