"""Text as people really save it, and CSV that no spreadsheet will take for formulas."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeAlias

from msgspec import Struct

from bot.importers.records import MOST_LINES, one_line, too_long
from bot.refusal import Refusal

LARGEST_FILE = 1024 * 1024

ALIGNED = "  "
"""Stands for a separator where columns are lined up with spaces."""
SEPARATORS = (",", ";", "\t", "|", ALIGNED)

Cells: TypeAlias = dict[int, object]


class Row(Struct):
    number: int
    cells: Cells
    """Those that are filled, by their column's number from 0."""
    banner: bool = False
    """It is merged across the table."""
    problem: str = ""


_FORMULA = re.compile(r"'*[=+\-@]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def require_small(size: int) -> None:
    if size > LARGEST_FILE:
        raise Refusal("That file is over the limit of 1 MB. Split it into smaller ones.")


def decode(data: bytes) -> str:
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    if not marked and 4 * data[:200].count(0) > len(data[:200]):
        marked = ["utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"]
    for encoding in marked[:1] or ["utf-8-sig", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise Refusal("That file is not text. Attach CSV, .xlsx, JSON, Markdown or plain text.")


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
    rows = list(islice(text_rows(text, separator), MOST_LINES + 1))
    if len(rows) > MOST_LINES:
        raise too_long()
    return rows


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
