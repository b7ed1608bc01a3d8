"""Finds the tables in CSV text or in a worksheet. Several may stand below each other."""

from itertools import islice

from bot.importers.files import spreadsheets
from bot.importers.files.spreadsheets import Row
from bot.importers.files.text import as_typed
from bot.importers.random_tables import exports, grids
from bot.importers.random_tables.drafts import Draft
from bot.importers.random_tables.numbers import in_cell
from bot.importers.random_tables.outline import Outline
from bot.refusal import Refusal


def separator_of(text: str, *, surely_csv: bool) -> str | None:
    """Return the separator that best parts numbers from results, or None if this is not CSV."""
    scores = {}
    for separator in ",;\t|" if surely_csv else ",;\t":
        rows = list(islice(spreadsheets.text_rows(text[:20_000], separator), 200))
        parted = [_texts(row, min(row.cells)) for row in rows if len(row.cells) > 1]
        numbered = sum(bool(in_cell(cells[0])) or grids.is_header(cells) for cells in parted)
        if (surely_csv and parted) or 2 * numbered > len(rows):
            scores[separator] = numbered, len(parted)
    return max(scores, key=scores.__getitem__, default=None)


def read(rows: list[Row], title: str) -> list[Draft]:
    """Return the tables in these rows. `title` names those that have no heading."""
    if drafts := exports.read_grid(rows):
        return drafts
    outline = Outline(title)
    grid: grids.Grid = []
    left = min((min(row.cells) for row in rows if len(row.cells) > 1), default=0)
    above = 0
    for row in rows:
        if row.problem:
            raise Refusal(f"Row {row.number} {row.problem}")
        cells = _texts(row, min(left, *row.cells))
        # Words after an empty row belong to the next table.
        if row.number > above + 1 and cells[0] and not in_cell(cells[0]):
            grids.read(grid, outline)
            grid = []
        if len(row.cells) > 1 or (grid and not row.banner) or in_cell(cells[0]):
            grid.append(cells)
        elif not cells[-1].startswith("sep="):
            grids.read(grid, outline)
            outline.prose(cells[-1].removeprefix("# "))
            grid = []
        above = row.number
    grids.read(grid, outline)
    return outline.drafts()


def _texts(row: Row, left: int) -> list[str]:
    right = min(max(row.cells), left + grids.WIDEST)
    return [str(as_typed(row.cells.get(column, ""))) for column in range(left, right + 1)]
