"""Turns the rows that a reader found into a table: it settles the die and checks the ranges."""

import re
from contextlib import suppress
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from bot.importers.random_tables.numbers import Numbered, Span, at_start, dice_to_roll, named_die
from bot.refusal import Refusal
from bot.rules.sheets.names import checked
from bot.rules.tables.dice import DIGIT_DICE, FROM_ZERO, table_die
from bot.rules.tables.table import LONGEST_TITLE, OPEN, RandomTable, Row, check_rows

_USUAL_SIDES = (4, 6, 8, 10, 12, 20)


class Draft(Struct, kw_only=True):
    """A table as it was found. It has not been checked."""

    name: str = ""
    die: str | None = None
    """The die as it was written above the numbers. Without it, the name may have one."""
    spans: list[Span] = []
    """The numbers of each row. Without any, each row is one face."""
    cells: list[tuple[str, ...]] = []
    columns: tuple[str, ...] = ()
    each_column: bool = False
    shared: bool | None = None
    above: str = ""
    """The prose above the table. A die in it is used only if it suits the rows."""
    problem: str = ""
    note: str = ""
    doubtful: bool = False
    """True if this may be no random table at all, so that a fault in it is not an error."""

    @property
    def is_passed_over(self) -> bool:
        return self.doubtful and not self.spans

    def extend(self, rest: "Draft") -> None:
        self.spans += rest.spans
        self.cells += rest.cells
        self.problem = self.problem or rest.problem


def from_lines(lines: list[str], name: str = "", *, die_named: bool = False) -> Draft:
    """Use the rows' own numbers if every row has some and they ascend."""
    numbered = [row for line in lines if (row := at_start(line)) and row.text]
    spans = _with_last_zero([row.span for row in numbered])
    ascend = len(numbered) == len(lines) and all(a.low < b.low for a, b in pairwise(spans))
    if ascend and (die_named or not _are_counts(numbered)):
        return replace(from_items(numbered), name=name)
    return Draft(name=name, cells=[(line,) for line in lines])


def from_items(items: list[Numbered]) -> Draft:
    """Make a table of numbered lines. Copied from a book, each may hold rows of several columns."""
    rows, column = list(items), items
    while len(column) > 2:
        # In `1 Rain 4 Snow`, the second column begins with the number after the first one's last.
        splits = []
        for number, item in enumerate(column, column[-1].span.high + 1):
            left, _, right = item.text.partition(f" {number}{item.mark} ")
            if right[:1].isupper():
                splits.append((item, left, Numbered(Span(number, number), item.mark, right)))
        if len(splits) < max(len(column) - 1, 3):
            break
        for item, left, _ in splits:
            item.text = left
        column = [right for _, _, right in splits]
        rows += column
    note = "is read as columns that stand side by side." if len(rows) > len(items) else ""
    return Draft(spans=[row.span for row in rows], cells=[(row.text,) for row in rows], note=note)


def _are_counts(rows: list[Numbered]) -> bool:
    """Recognize rows such as `2 ghouls; 3 orcs`, which have no gap but fit no die."""
    lows = [row.span.low for row in rows if not row.mark and row.span.low == row.span.high]
    if not lows or lows != list(range(lows[0], lows[0] + len(rows))):
        return False
    return lows[0] > 1 and not _sum_of_dice(lows[0], lows[-1])


def _sum_of_dice(low: int, high: int) -> str | None:
    fits = 1 < low <= 5 and high % low == 0 and high // low in _USUAL_SIDES
    return f"{low}d{high // low}" if fits else None


def finish(draft: Draft) -> RandomTable:
    """Return the table, or refuse with the cause."""
    if draft.problem or not draft.cells:
        raise Refusal(draft.problem or "It has no rows.")
    spans = _with_last_zero(draft.spans)
    written = draft.die or named_die(draft.name)
    if spans:
        die = _spelled(written, spans) if written else _implied(spans, draft.above)
    else:
        die = _spelled(written, []) if written else f"1d{min(len(draft.cells), 10_000)}"
        spans = [Span(total, total) for total in table_die(die).totals]
        if written and len(spans) != len(draft.cells):
            raise Refusal(
                f"{written} needs {len(spans):,} rows, and there are {len(draft.cells):,}. "
                "Number the rows, or leave out the die."
            )
    rows = [Row(span.low, span.high, row) for span, row in zip(spans, draft.cells, strict=False)]
    table = RandomTable(
        name=checked(draft.name, "A table's name", LONGEST_TITLE),
        die=die,
        shared=draft.shared,
        columns=tuple(column[:LONGEST_TITLE] for column in draft.columns),
        each_column=draft.each_column and len(draft.columns) > 1,
        rows=sorted(rows, key=lambda row: row.low),
    )
    check_rows(table)
    return table


def doubt_about_die(draft: Draft, table: RandomTable) -> str:
    """Return a warning if no heading named the table's die, and it may be the wrong one."""
    if draft.die or named_die(draft.name):
        return ""
    told = [_spelled(die, draft.spans) for die in dice_to_roll(draft.above)]
    is_odd = table.rows[-1].high == OPEN and table_die(table.die).sides[0] not in _USUAL_SIDES
    if table.die in told or not (is_odd or told):
        return ""
    return (
        f"is rolled with {table.die}, as its rows suggest. For another die, put it in the heading."
    )


def unusual_die(table: RandomTable) -> str:
    """Return the table's die, or "" if its rows imply that die anyway."""
    with suppress(Refusal):
        if _implied([Span(row.low, row.high) for row in table.rows], "") == table.die:
            return ""
    return table.die


def _with_last_zero(spans: list[Span]) -> list[Span]:
    """Read a last row of `00` as 100, and one of `0` as the number after 9 or 99."""
    if len(spans) > 1 and spans[-1].zeros:
        top = 100 if spans[-2].high == 99 else 10 ** spans[-1].zeros
        if top > 10 or spans[-2].high == 9:
            return [*spans[:-1], Span(top, top)]
    return spans


def _ends(spans: list[Span]) -> tuple[int, int]:
    """Return the lowest and the highest number that is written."""
    numbers = [end for span in spans for end in (span.low, span.high) if abs(end) != OPEN]
    return min(numbers, default=0), max(numbers, default=0)


def _spelled(written: str, spans: list[Span]) -> str:
    """Return the stored spelling of a die that was named."""
    text, (low, high) = "".join(written.lower().split()), _ends(spans)
    if text in FROM_ZERO:
        return text
    text = re.sub(r"(?<!\d)d", "1d", re.sub(r"d(%|00\b)", "d100", text))
    if re.fullmatch(r"1d6[*x]10\+1d6|\(1d6\*10\)\+1d6|10\*1d6\+1d6", text):
        return "d66"
    if text[1:] in DIGIT_DICE and (low > 10 or not spans):
        return text[1:]
    # Two d6 with rows from 11 to 66 are meant as digits, and two d10 from 1 to 100 as a d100.
    if (text, low, high) in (("2d6", 11, 66), ("2d10", 1, 100), ("1d10", 0, 9), ("1d100", 0, 99)):
        return _implied(spans, "")
    return text


def _implied(spans: list[Span], above: str) -> str:
    """Return the die that follows from the rows, with the help of the prose above them."""
    low, high = _ends(spans)
    for told in reversed(dice_to_roll(above)):
        with suppress(Refusal):
            die = _spelled(told, spans)
            totals = table_die(die).totals
            if (low, high) == (totals[0], totals[-1]):
                return die
    for die in (*DIGIT_DICE, *FROM_ZERO) if low != 1 else ():
        totals = table_die(die).totals
        if (low, high) == (totals[0], totals[-1]) and all(
            end in totals for span in spans for end in (span.low, span.high) if abs(end) != OPEN
        ):
            return die
    # A last row such as `5+` does not say how high the die goes, but the prose may.
    is_open, written = spans[-1].high == OPEN, named_die(above)
    if low == 1 and not (is_open and written):
        return f"1d{high}"
    if several := _sum_of_dice(low, high):
        return several
    if written:
        return _spelled(written, spans)
    if is_open and low == 6 and high in (10, 12):
        return "2d6"  # These are the rows of a move: 6 or less, 7-9, and 10+.
    for one, two in pairwise(spans):
        if two.low > one.high + 1 and low < 11:
            raise Refusal(f"There is a gap: no row has {one.high + 1}.")
    raise Refusal(
        f"No die runs from {low} to {high}. Put the die in its name, as in Reaction (2d6)."
    )
