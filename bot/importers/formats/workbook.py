"""Reads each worksheet of an .xlsx workbook that holds a table of monsters."""

from bot.importers import tables
from bot.importers.files.source import Source
from bot.importers.files.spreadsheets import Row
from bot.importers.own_files.sheet_rows import column_called
from bot.importers.records import Format, Found
from bot.importers.stat_lines.labels import ESSENTIAL, field_called


def _read(source: Source) -> Found:
    scored = [(place, rows, _score(rows)) for place, rows in enumerate(source.worksheets, 1)]
    # A worksheet with only names is probably some other list, so it is read only as a last resort.
    chosen = [(place, rows) for place, rows, score in scored if score > 1]
    chosen = chosen or [(place, rows) for place, rows, score in scored if score][:1]
    found = Found()
    for place, rows in chosen:
        tables.read_table(found, rows, f" of worksheet {place}" if len(chosen) > 1 else "")
    return found


def _score(rows: list[Row]) -> int:
    """Return 0 if a worksheet has no known headings, 1 if it has only names, and otherwise more."""
    if tables.is_turned(rows):
        return 2
    return max(map(_score_headings, rows[: tables.FIRST_ROWS]), default=0)


def _score_headings(row: Row) -> int:
    cells = [cell for cell in row.cells.values() if isinstance(cell, str)]
    ours = {column_called(cell) for cell in cells} - {None, "notes", "spells"}
    essential = {field_called(cell) for cell in cells} & ESSENTIAL
    return max(len(ours), 1 + len(essential)) if tables.known_headings(row) else 0


FORMAT = Format("an .xlsx workbook", lambda source: source.is_workbook, _read, named=False)
