"""Splits text into rows, and writes CSV that no spreadsheet will run as formulas."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from bot.importers.files.text import one_line

ALIGNED = "  "
"""This takes the place of a separator when the columns are lined up with spaces."""
SEPARATORS = (",", ";", "\t", "|", ALIGNED)


class Row(Struct):
    number: int
    cells: dict[int, object]
    """The filled cells by column number. The first column is 0."""
    banner: bool = False
    """True if the row's only cell is merged across several columns."""
    problem: str = ""


class Worksheet(Struct):
    title: str
    rows: list[Row]
    hidden: bool


_FORMULA = re.compile(r"'*[=+\-@]")


def text_rows(text: str, separator: str) -> Iterator[Row]:
    """Yield the rows that are not blank. An unclosed quote gives a row with a problem."""
    text = text.replace("\0", "").rstrip("\x1a")
    if separator == ALIGNED:
        text, separator = re.sub("  +", "\t", text), "\t"
    # An extra last line reveals a quote that is never closed, because it ends up in that cell.
    lines = io.StringIO(f"{text}\n\0", newline=None)
    number, reader = 0, csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for number, row in enumerate(reader, 1):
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
    # Without the byte order mark, Excel reads accents in the local code page.
    return out.getvalue().encode("utf-8-sig")


def _guarded(cell: object) -> object:
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
