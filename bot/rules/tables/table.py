"""A random table, and the checks that every saved one has passed."""

from bisect import bisect_left, bisect_right
from collections import Counter
from fractions import Fraction
from itertools import pairwise

from msgspec import Struct

from bot.refusal import Refusal
from bot.rules.tables.dice import DIGIT_DICE, table_die

MOST_TABLES = 500
MOST_ROWS = 1000
LONGEST_ROW = 1000
MOST_COLUMNS = 30
LONGEST_TITLE = 100
"""The most characters in a table's name or in a column's heading."""

OPEN = 1_000_000
"""`12+` is stored as 12 to `OPEN`, and `2 or less` as `-OPEN` to 2."""


class Row(Struct, array_like=True, frozen=True, gc=False):
    low: int
    high: int
    cells: tuple[str, ...]

    @property
    def numbers(self) -> str:
        return spell_range(self.low, self.high)


class RandomTable(Struct, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    name: str
    die: str
    shared: bool | None = None
    """None means that saving the table leaves its sharing as it was."""
    columns: tuple[str, ...] = ()
    """The headings, if the rows have several cells."""
    each_column: bool = False
    """Whether each column has a roll of its own."""
    rows: list[Row]

    def place_of(self, total: int) -> int:
        """Return the index of a total's row. A total past either end gives that end's row."""
        return max(bisect_right(self.rows, total, key=lambda row: row.low) - 1, 0)

    def chances(self) -> list[Fraction]:
        """Return the exact chance of each row, with no bonus."""
        ways, by_place = table_die(self.die).ways(), Counter[int]()
        for total, count in ways.items():
            by_place[self.place_of(total)] += count
        throws = ways.total()
        return [Fraction(by_place[place], throws) for place in range(len(self.rows))]


def spell_range(low: int, high: int) -> str:
    if low == -OPEN:
        return f"{high} or less"
    if high == OPEN:
        return f"{low}+"
    return str(low) if low == high else f"{low}–{high}"


def check_rows(table: RandomTable) -> None:
    """Refuse a table that is over a limit, or that lacks exactly one row for each total."""
    if not table.rows:
        raise Refusal("It has no rows.")
    if len(table.rows) > MOST_ROWS:
        raise Refusal(f"It has {len(table.rows):,} rows, and the limit is {MOST_ROWS:,}.")
    if len(table.columns) > MOST_COLUMNS:
        raise Refusal(f"It has {len(table.columns):,} columns, and the limit is {MOST_COLUMNS}.")
    for row in table.rows:
        if (size := sum(map(len, row.cells))) > LONGEST_ROW:
            raise Refusal(
                f"Row {row.numbers} has {size:,} characters, and the limit is {LONGEST_ROW:,}."
            )
        if not -OPEN <= row.low <= row.high <= OPEN:
            raise Refusal(f"The range {row.numbers} runs backwards, or is too large.")
        if len(row.cells) != max(len(table.columns), 1):
            raise Refusal(f"Row {row.numbers} does not have one cell for each column.")
    _check_coverage(table)


def _check_coverage(table: RandomTable) -> None:
    totals, rows = table_die(table.die).totals, table.rows
    for above, below in pairwise(rows):
        if below.low <= above.high:
            both = spell_range(below.low, min(above.high, below.high))
            raise Refusal(f"The rows {above.numbers} and {below.numbers} overlap at {both}.")
    inner = [(above.high + 1, below.low - 1) for above, below in pairwise(rows)]
    for low, high in [(totals[0], rows[0].low - 1), *inner, (rows[-1].high + 1, totals[-1])]:
        if low <= high and table.die in DIGIT_DICE:
            missing = totals[bisect_left(totals, low) : bisect_right(totals, high)]
            low, high = (missing[0], missing[-1]) if missing else (1, 0)
        if low <= high:
            raise Refusal(f"There is a gap: no row has {spell_range(low, high)} on {table.die}.")
