"""Tables as people really save them, and CSV that no spreadsheet will take for formulas."""

import codecs
import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from bot.refusal import Refusal

LARGEST_FILE = 1024 * 1024
_MOST_ROWS, _MOST_COLUMNS = 50_000, 200

Grid = list[Sequence[object]]

UNCLOSED_QUOTE = object()

_FORMULA = re.compile(r"'*[=+\-@]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def require_small(size: int, state: str = "") -> None:
    if size > LARGEST_FILE:
        raise Refusal(f"That file is over the limit of 1 MB{state}. Split it into smaller ones.")


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("That is an old .xls or a locked workbook. Save it as plain .xlsx or CSV.")
    return data.startswith(b"PK\x03\x04")


def decode(data: bytes) -> str:
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    if not marked and b"\0" in data[:200]:
        marked = ["utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"]
    for encoding in marked[:1] or ["utf-8-sig", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise Refusal("That file is not text. Attach JSON, CSV or .xlsx.")


def text_grids(text: str) -> Iterator[Grid]:
    """The text as each usual separator would split it."""
    for separator in ",;\t|":
        lines = io.StringIO(text.replace("\0", "").rstrip("\x1a") + "\n\n", newline=None)
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            continue
        grid: Grid = [[_unguarded(cell) for cell in row] for row in rows]
        # Only an open quote swallows the empty line that was added at the end.
        yield [*grid[:-1], [UNCLOSED_QUOTE]] if rows[-1] else grid


def workbook_grids(data: bytes) -> list[Grid]:
    """Each worksheet. A formula gives its saved result, or else its own text."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            require_small(sum(part.file_size for part in archive.infolist()), " once unpacked")
        readings: list[list[Grid]] = []
        for data_only in (True, False):
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
                readings.append([_cells(worksheet) for worksheet in book.worksheets])
    except Refusal:
        raise
    except Exception:  # openpyxl has no error class of its own for a damaged file.
        raise Refusal("That workbook cannot be read. Save it again as .xlsx or CSV.") from None
    return [
        [
            [formula if value is None else value for value, formula in zip(*rows, strict=True)]
            for rows in zip(*grids, strict=True)
        ]
        for grids in zip(*readings, strict=True)
    ]


def _cells(worksheet: object) -> Grid:
    # Programs write wrong dimensions, which would cut the table short.
    worksheet.reset_dimensions()  # type: ignore[attr-defined]
    rows = islice(worksheet.iter_rows(values_only=True), _MOST_ROWS + 1)  # type: ignore[attr-defined]
    grid: Grid = [row[:_MOST_COLUMNS] for row in rows]
    if len(grid) > _MOST_ROWS:
        raise Refusal(f"That worksheet has over {_MOST_ROWS:,} rows. Copy the table to a new one.")
    return grid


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
