"""Reads tables from a file or from typed rows. Run `read_file` in the worker, which limits it."""

import json
import re
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from bot.importers.files import spreadsheets
from bot.importers.files.source import Source
from bot.importers.files.text import one_line
from bot.importers.random_tables import documents, exports, foundry, lists, sheets
from bot.importers.random_tables.drafts import Draft, doubt_about_die, finish, from_lines
from bot.importers.random_tables.numbers import at_start, named_die, without_die
from bot.refusal import Refusal
from bot.rules.sheets.names import fold, listed
from bot.rules.tables import marks
from bot.rules.tables.dice import table_die
from bot.rules.tables.table import MOST_TABLES, RandomTable

_OPENING, _CLOSING = "([{", ")]}"


class Found(Struct):
    tables: list[RandomTable] = []
    problems: list[str] = []
    """Each table that cannot be read, with its cause."""
    notes: list[str] = []
    calls: dict[str, None] = {}
    """The names that rows have in square brackets, in order."""

    def add(self, draft: Draft, table: RandomTable) -> None:
        self.tables.append(table)
        notes = (draft.note, doubt_about_die(draft, table))
        self.notes += [f"{table.name} {note}" for note in notes if note]
        cells = (cell for row in table.rows for cell in row.cells)
        self.calls |= {name: None for cell in cells for name in marks.calls(cell)}
        totals = table_die(table.die).totals
        if table.rows[0].high < totals[0] or table.rows[-1].low > totals[-1]:
            self.notes.append(f"{table.name} has rows that {table.die} reaches only with a bonus.")


def read_file(file_name: str, data: bytes) -> Found:
    source = Source(data)
    try:
        found = _finished(_drafts(source, PurePath(file_name)))
    except RecursionError:
        raise Refusal("That file is nested too deeply to read. Nothing was saved.") from None
    if not found.tables and not found.problems:
        raise Refusal(
            "No random table was found in that file, so nothing was saved. A table needs a die or "
            f"ranges in its first column, or is a numbered list. {' '.join(found.notes)}".strip()
        )
    found.notes[:0] = source.encoding_notes(table.name for table in found.tables)
    found.notes += source.hidden_notes()
    return found


def read_typed(name: str, rows: str, die: str | None = None) -> Found:
    """Read the rows of `/table save`. They are lines, or else are parted by semicolons."""
    text = Source(rows).text.strip()
    if re.search(r"(?m)^\s*\|.*\n\s*\||^[-:| ]*-\|[-:| ]+$|^[-:| ]*- \|[-:| ]+$", text):
        drafts = documents.read(text, name)
        if len(drafts) != 1:
            raise Refusal("Save one table at a time. /table import reads a file with several.")
        (draft,) = drafts
        die = die or draft.die
    else:
        lines = [line for part in text.splitlines() if (line := one_line(part))]
        lines = lines if len(lines) > 1 else _split(one_line(text))
        draft = _from_typed_lines(lines, die_named=bool(die or named_die(name)))
    draft.name, draft.die = name, die or draft.die
    found = Found()
    found.add(draft, finish(draft))
    if not draft.spans and any(at_start(row[0]) for row in draft.cells):
        found.notes.append(
            "Each row is one face and keeps its text, since the numbers are not those of a die."
        )
    return found


def read_offered(data: bytes) -> Found:
    """Read the export that a button saves. It may be over the limit for a file."""
    return _finished(exports.read_json(json.loads(data)))


def _from_typed_lines(lines: list[str], *, die_named: bool) -> Draft:
    if all(map(lists.BULLET.match, lines)):
        lines = [line[2:] for line in lines]
    # A table that is copied from a book begins with a line such as `d6 Weather`.
    if len(lines) > 2 and (die := named_die(lines[0])) and (below := from_lines(lines[1:])).spans:
        first = below.spans[0].low
        if not without_die(lines[0]) or first <= 1 or (die[0].isdigit() and first <= int(die[0])):
            below.die = die
            return below
    return from_lines(lines, die_named=die_named)


def _split(text: str) -> list[str]:
    """Split at each semicolon outside brackets. A bracket that is never closed does not count."""
    cuts: list[int] = []
    opened: list[int] = []
    for place, letter in enumerate(text):
        if letter == ";":
            cuts.append(place)
        elif letter in _OPENING:
            opened.append(len(cuts))
        elif letter in _CLOSING and opened:
            del cuts[opened.pop() :]
    parts = (text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, None], strict=True))
    return [part.strip() for part in parts if part.strip()]


def _drafts(source: Source, path: PurePath) -> list[Draft]:
    title, ending = one_line(path.stem.replace("_", " ")), path.suffix.lower()
    if source.is_workbook:
        drafts = []
        for name, rows in zip(source.worksheet_titles, source.worksheets, strict=True):
            drafts += _from_rows(rows, title if re.fullmatch(r"Sheet ?\d*", name) else name)
        return drafts
    if source.json is not None:
        if exports.is_json_export(source.json):
            return exports.read_json(source.json)
        return [replace(draft, name=draft.name or title) for draft in foundry.read(source.json)]
    text, surely_csv = source.text, ending in (".csv", ".tsv")
    if (separator := sheets.separator_of(text, surely_csv=surely_csv)) or surely_csv:
        return _from_rows(spreadsheets.all_rows(text, separator or ","), title)
    # A plain list of names is a table too, but prose has blank lines or headings.
    lines = [one_line(line) for line in text.strip().splitlines()]
    is_list = ending != ".md" and all(line and line[0] != "#" for line in lines)
    return documents.read(text, title) or (_plain_list(lines, title) if is_list else [])


def _from_rows(rows: list[spreadsheets.Row], title: str) -> list[Draft]:
    if any(len(row.cells) != 1 for row in rows):
        return sheets.read(rows, title)
    lines = [str(cell) for row in rows for cell in row.cells.values()]
    return documents.read("\n".join(lines), title) or _plain_list(lines, title)


def _plain_list(lines: list[str], title: str) -> list[Draft]:
    if len(lines) < 2:
        return []
    first = lines[0]
    cells: list[tuple[str, ...]] = [(line,) for line in lines]
    if re.match(rf"d{len(lines) - 1}\b", first, re.I):
        return [Draft(name=first if without_die(first) else title, cells=cells[1:])]
    return [
        Draft(name=title, cells=cells, note=f"has a row for each line, from “{first[:40]}” on.")
    ]


def _finished(drafts: list[Draft]) -> Found:
    found, passed_over, taken = Found(), [], set()
    for draft in drafts:
        try:
            table = finish(draft)
            if fold(table.name) in taken:
                raise Refusal("Another table in the file has that name. Rename one.")
        except Refusal as refusal:
            if draft.is_passed_over:
                passed_over.append(draft.name[:40])
            elif draft.doubtful:
                found.notes.append(f"{draft.name[:100]} seems to be no random table. {refusal}")
            else:
                found.problems.append(f"{draft.name[:100] or 'A table'}: {refusal}")
        else:
            taken.add(fold(table.name))
            found.add(draft, table)
        if len(found.tables) > MOST_TABLES:
            raise Refusal(f"That file has over {MOST_TABLES} tables, more than anyone can save.")
    if passed_over:
        names = listed(list(dict.fromkeys(passed_over)), most=30)
        found.notes.append(f"Passed over, having no die or ranges in the first column: {names}.")
    return found
