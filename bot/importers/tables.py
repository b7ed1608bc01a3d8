"""Finds the monsters in rows of cells. The formats for CSV, workbooks and Markdown share this."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from bot.importers import prose
from bot.importers.files import spreadsheets
from bot.importers.files.spreadsheets import Row
from bot.importers.files.text import as_typed
from bot.importers.own_files.sheet_rows import column_called
from bot.importers.records import Found, Record
from bot.importers.stat_lines.labels import ESSENTIAL, field_called
from bot.refusal import Refusal

FIRST_ROWS = 100
"""The headings of a table are looked for in this many rows from its top."""
_SAVES = dict(zip("dwpbs", ("death", "wands", "paralysis", "breath", "spells"), strict=True))
_STATS = dict(zip("sdciw", ("str", "dex", "con", "int", "wis"), strict=True))
_SECTION = re.compile(
    r"^[-=#*~\[(]|[-=:*]$|^(?:level|floor|dungeon|area|room|section|chapter|part|tier)\b"
    r"|\b(?:undead|animals|beasts|humanoids|monsters|npcs|bosses|vermin|encounters|creatures)$",
    re.I,
)


def _meaning(cell: object) -> str | None:
    if not isinstance(cell, str) or len(cell) > 60:
        return None
    return field_called(cell) or column_called(cell)


def known_headings(row: Row) -> int:
    """Count the headings that we know in a row. Return 0 if it is not a row of headings."""
    meanings = [_meaning(cell) for cell in row.cells.values()]
    known = set(filter(None, meanings))
    if known and len(prose.anchors(" ".join(map(str, row.cells.values()))[:2000])) > 1:
        return 0
    if "name" in known:
        return len(known)
    return len(known) if len(known & ESSENTIAL) > 1 else 0


def in_text(text: str) -> list[Row]:
    """Split text with the separator that gives the most known headings. Return [] if none does."""

    def likelihood(separator: str) -> int:
        rows = list(islice(spreadsheets.text_rows(text[:200_000], separator), FIRST_ROWS))
        return len(rows) if is_turned(rows) else max(map(known_headings, rows), default=0)

    best = max(spreadsheets.SEPARATORS, key=likelihood)
    return spreadsheets.all_rows(text, best) if likelihood(best) else []


def is_plainly_table(rows: Sequence[Row]) -> bool:
    """Tell whether the rows are surely a table, and not stat blocks with a tab after each label."""
    if is_turned(rows):
        return max(len(row.cells) for row in rows) > 2
    return any(known_headings(row) > 1 for row in rows[:FIRST_ROWS])


def is_turned(rows: Sequence[Row]) -> bool:
    """Tell whether the headings run down the first column."""
    down = {_meaning(row.cells.get(0)) for row in rows[:FIRST_ROWS] if len(row.cells) > 1}
    return len(down & ESSENTIAL) > 1 and max(map(known_headings, rows[:FIRST_ROWS])) < 2


def turned(rows: Sequence[Row], family: str = "") -> list[Row]:
    """Turn a table so that each monster has a row. `family` is put before each name."""
    rows = [row for row in rows[:FIRST_ROWS] if len(row.cells) > 1 or 0 not in row.cells]
    columns: dict[int, Row] = {}
    for place, row in enumerate(rows):
        for column, cell in row.cells.items():
            columns.setdefault(column, Row(column + 1, {})).cells[place] = cell
    if rows and _meaning(rows[0].cells.get(0)) in (None, "name"):
        for row in columns.values():
            name = str(row.cells.get(0, ""))
            if family.lower() not in name.lower():
                name = f"{family}, {name}".strip(", ")
            row.cells[0] = name
        columns[0].cells[0] = "name"
    return [columns[column] for column in sorted(columns)]


def read_table(found: Found, rows: Sequence[Row], within: str = "", called: str = "Row") -> None:
    """Add a record for each row. Messages name one as in "{called} 3{within}"."""
    if is_turned(rows):
        rows, called = turned(rows), "Column"
    counts = [known_headings(row) for row in rows[:FIRST_ROWS]]
    if not any(counts):
        return
    # Three known headings are enough to start, because a wider table may follow further down.
    start = next(place for place, count in enumerate(counts) if count == max(counts) or count > 2)
    body = rows[start + 1 :]
    headings = _headings(found, rows[start], body, within)
    previous = rows[start]
    for place, row in enumerate(body):
        where = f"{called} {row.number}{within}"
        if row.problem:
            found.add(Record(where, [], f"{where} {row.problem}"))
        elif _is_new_heading_row(row, headings):
            headings = _headings(found, row, body[place + 1 : place + 9], within)
        else:
            apart = row.number > previous.number + 1 or not place
            found.add(_record(where, row, headings, apart=apart))
        previous = row


def _is_new_heading_row(row: Row, headings: dict[int, str]) -> bool:
    known = [cell for cell in islice(row.cells.values(), 4) if _meaning(cell)]
    return len(known) > 1 and known_headings(row) * 2 > min(len(row.cells), len(headings))


def _headings(found: Found, row: Row, body: Sequence[Row], within: str) -> dict[int, str]:
    headings = {column: str(as_typed(cell))[:40] for column, cell in sorted(row.cells.items())}
    spelled = {heading.lower() for heading in headings.values()}
    for initials in (_SAVES, _STATS):
        if initials.keys() <= spelled:
            headings = {
                n: initials.get(heading.lower(), heading) for n, heading in headings.items()
            }
    if "name" not in map(_meaning, headings.values()):
        column = _names_column(headings, body)
        if column is not None:
            under = f"“{headings[column]}”" if column in headings else "no heading"
            found.said.append(f"Names are taken from the column with {under}.")
            headings[column] = "monster"
    if all(map(column_called, headings.values())):
        for name, times in Counter(map(column_called, headings.values())).items():
            if times > 1:
                raise Refusal(f"Row {row.number}{within} has the column {name} twice. Remove one.")
    found.headings += headings.values()
    return headings


def _names_column(headings: dict[int, str], body: Sequence[Row]) -> int | None:
    """Guess which column has the names: the first with words in it and no known heading."""
    fullest = max(body[:8], key=lambda row: len(row.cells), default=Row(0, {}))
    for column, cell in sorted(fullest.cells.items())[:3]:
        if _meaning(headings.get(column)) is None and re.search(r"[^\W\d_]{2}", str(cell)):
            return column
    return None


def _record(where: str, row: Row, headings: dict[int, str], *, apart: bool) -> Record:
    """Make the record of one row. `apart` means that it is first, or follows a blank row."""
    record = Record(where, [])
    for column, cell in sorted(row.cells.items()):
        if column in headings:
            keep = isinstance(cell, str) and _meaning(headings[column]) in ("name", "notes")
            record.cells.append((headings[column], cell if keep else as_typed(cell)))
        elif not record.problem:
            record.problem = (
                f"{where} has “{str(as_typed(cell))[:40]}” in a column with no heading. Give the "
                "column one, or clear the cell."
            )
    if len(row.cells) == 1 and len(headings) > 1:
        text = str(next(iter(row.cells.values())))
        set_off = text.isupper() or _SECTION.search(text) or (apart and text.endswith("s"))
        record.like_a_heading = row.banner or bool(set_off)
        if record.like_a_heading and record.problem:
            record.cells, record.problem = [("name", text)], ""
    return record
