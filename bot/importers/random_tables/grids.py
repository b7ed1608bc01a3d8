"""Reads a grid of cells, which may come from Markdown, CSV or a worksheet."""

import re
from itertools import pairwise

from bot.importers.random_tables.drafts import Draft
from bot.importers.random_tables.numbers import Span, in_cell, named_die, without_die
from bot.importers.random_tables.outline import Outline
from bot.rules.tables.table import MOST_COLUMNS, OPEN

Grid = list[list[str]]

WIDEST = 4 * MOST_COLUMNS
"""No more columns than this are read. Several tables may stand side by side in them."""

_ROLL = re.compile(r"(?:rolls?|dice|die|d|range|total|result|#|no\.?|number|%|\W)*", re.I)
# A table for `d6 + level` need not have a row for the lowest faces.
_MODIFIED = re.compile(r"d\d+ ?\+ ?(?:$|(?!d\d)[a-z])", re.I)
_FROM_TO = re.compile(
    r"(?:\w+[ _])?(?:from|min|low|start).*\|(?:\w+[ _])?(?:to|max|high|end)", re.I
)
# A column with such a heading has numbers, but nobody rolls them.
_NOT_ROLLED = re.compile(
    r"\b(?:level|lvl|hd|hit dice|score|xp|rank|tier|weight|cost|price)\b", re.I
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d{{4}}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d{{2,4}}|\d\d?[-. ]+{_MONTH}|{_MONTH}[- ]\d\d?", re.I
)


def is_header(row: list[str]) -> bool:
    """Say whether a row begins with a die or a word such as "Roll", and has more after it."""
    first = row[0]
    return any(row[1:]) and bool(first) and not in_cell(first) and _means_roll(first)


def read(grid: Grid, outline: Outline) -> None:
    """Tell the outline each table in a grid. A title or a header below numbers begins another."""
    part: Grid = []
    has_columns = any(any(row[1:]) for row in grid)
    for row in filter(any, grid):
        is_title = has_columns and not any(row[1:]) and not in_cell(row[0])
        if part and in_cell(part[-1][0]) and (is_title or is_header(row)):
            outline.add(_tables(part))
            part = []
        if is_title and not part:
            outline.prose(row[0])
        else:
            part.append(row)
    if part:
        outline.add(_tables(part))


def _tables(grid: Grid) -> list[Draft]:
    """Return the tables that stand side by side. Each is named after its first result column."""
    width = min(max(map(len, grid)), WIDEST)
    padded = ((row + [""] * width)[:width] for row in grid)
    columns = [list(column) for column in zip(*padded, strict=True) if any(column)]
    rows = [list(row) for row in zip(*_with_die_first(columns), strict=True)]
    if len(columns) < 2:
        return _lone_column([row[0] for row in rows])
    header, rows = _split_header(columns if _runs_sideways(rows) else rows)
    if len(header) > 2 and _FROM_TO.match(f"{header[0]}|{header[1]}"):
        header = ["", *header[2:]]
        rows = [[f"{low}-{high or low}", *cells] for low, high, *cells in rows]
    starts = [0]
    for place in range(2, len(header) - 1):
        if place > starts[-1] + 1 and _folds(header, rows, place):
            starts.append(place)
    parts = [
        _draft(header[start:end], [row[start:end] for row in rows if any(row[start:end])])
        for start, end in pairwise([*starts, len(header)])
    ]
    return _unfolded(parts)


def _split_header(rows: Grid) -> tuple[list[str], Grid]:
    """Return the header and the rows below it. Of several header rows, the lowest counts."""
    header = [""] * len(rows[0])
    if not in_cell(rows[0][0]) and not _DATE.fullmatch(rows[0][0]):
        header = rows.pop(0)
    while rows and is_header(rows[0]) and not named_die(header[0]):
        header = rows.pop(0)
    is_title = any(header) and not (header[0] and any(header[1:]))
    if is_title and rows and rows[0][0] and not in_cell(rows[0][0]):
        header = rows.pop(0)
    return header, [row for row in rows if row != header]


def _runs_sideways(rows: Grid) -> bool:
    """Recognize a row of ranges above one row of results."""
    if len(rows) != 2 or len(rows[0]) < 3 or in_cell(rows[1][0]):
        return False
    return (bool(in_cell(rows[0][0])) or is_header(rows[0])) and all(map(in_cell, rows[0][1:]))


def _with_die_first(columns: Grid) -> Grid:
    """If the first column has only words, and a later one has the die, move that to the front."""
    if columns and not any(map(in_cell, columns[0])):
        for place, (heading, *cells) in enumerate(columns):
            is_die = heading.lower() == "roll" or named_die(heading) == heading
            if is_die and cells and all(map(in_cell, cells)):
                return [columns[place], *columns[:place], *columns[place + 1 :]]
    return columns


def _means_roll(heading: str) -> bool:
    """Say whether a cell heads a column of numbers. `d6 Ideal` does, but `Axe (d6)` does not."""
    die = named_die(heading)
    return bool((die and heading.startswith(die)) or _ROLL.fullmatch(without_die(heading)))


def _lone_column(cells: list[str]) -> list[Draft]:
    """A single column counts if a die is at its top."""
    if cells and (die := named_die(cells[0])) and _means_roll(cells[0]):
        return [Draft(name=without_die(cells[0]), die=die, cells=[(cell,) for cell in cells[1:]])]
    return []


def _folds(header: list[str], rows: Grid, place: int) -> bool:
    """Say whether a second run of numbers begins in this column."""
    heading, cells = header[place], [row[place] for row in rows if row[place]]
    if heading not in ("", header[0]) and not (named_die(heading) and not without_die(heading)):
        return False
    spans = [span for cell in cells if (span := in_cell(cell))]
    if heading:
        return bool(spans) or not cells
    # With no heading, numbers may be results too, so they must ascend and be new.
    firsts = {span.low for row in rows if (span := in_cell(row[0]))}
    rising = all(one.high < two.low or two.zeros for one, two in pairwise(spans))
    follows = bool(spans) and any(
        (span := in_cell(cell)) and span.high + 1 == spans[0].low
        for row in rows
        for cell in row[:place]
    )
    words_follow = not any(in_cell(row[place + 1]) for row in rows)
    is_new = follows and spans[0].low not in firsts
    return len(spans) == len(cells) and rising and is_new and words_follow


def _draft(header: list[str], rows: Grid) -> Draft:
    used = [n for n in range(1, len(header)) if any(row[n] for row in rows)] or [1]
    draft = Draft(
        name=header[used[0]],
        die=named_die(header[0]),
        columns=tuple(header[n] for n in used) if len(used) > 1 else (),
        cells=[tuple(row[n] for n in used) for row in rows],
    )
    spans = [in_cell(row[0]) for row in rows]
    draft.spans = [span for span in spans if span]
    ranged = any(span.low != span.high for span in draft.spans)
    dates = [row[0] for row in rows if _DATE.fullmatch(row[0])]
    if _NOT_ROLLED.search(header[0]) and not (draft.die or "roll" in header[0].lower()):
        return Draft(doubtful=True)
    if 2 * (len(draft.spans) + len(dates)) > len(rows):
        draft.doubtful = not (draft.die or ranged or _means_roll(header[0]))
    else:
        draft.doubtful = not (draft.die and _means_roll(header[0]))
    if draft.spans and _MODIFIED.search(header[0]):
        draft.spans[0] = Span(-OPEN, draft.spans[0].high)
    if draft.doubtful and draft.spans != sorted(draft.spans, key=_low):
        draft.problem = "Its first column is not a die or ranges."
    elif dates:
        draft.problem = (
            f"A spreadsheet has turned a range into the date {dates[0]}. Format that column as "
            "text, and type the range again."
        )
    elif len(draft.spans) < len(rows) and not (draft.die and not any(row[0] for row in rows)):
        row = rows[spans.index(None)]
        draft.problem = f"The row “{' '.join(row).strip()[:40]}” has no number or range."
    return draft


def _low(span: Span) -> int:
    return 10**span.zeros if span.zeros else span.low


def _unfolded(parts: list[Draft]) -> list[Draft]:
    """Join the parts that stand side by side, unless their numbers start again."""
    tables = parts[:1]
    for part in parts[1:]:
        last = tables[-1]
        again = part.spans[:1] == last.spans[:1] or part.die != last.die
        if again or (
            part.name != last.name and {*map(_low, part.spans)} & {*map(_low, last.spans)}
        ):
            tables.append(part)
        elif part.cells:
            last.extend(part)
    return tables
