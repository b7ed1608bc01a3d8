"""What a file holds, whatever its layout: one record for each monster, not yet understood."""

import re
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec import Struct, field

from bot.refusal import Refusal
from bot.rules.sheets.names import tidy

MOST_SHEETS = 1000
MOST_LINES = 50_000
"""That are not blank."""

T = TypeVar("T")

_MOST_SECONDS = 4
_LONGEST_CELL = 20_000
_DECIMAL = re.compile(r"[-+]?\d{1,9}(?:[.,]0{1,2}|(?:[.,]\d{1,15})?e[-+]?0?\d)", re.I | re.A)


class Record(Struct):
    where: str
    """Its place in the file, for a refusal to name."""
    cells: list[tuple[str, object]]
    """Each that is filled, under its heading."""
    problem: str = ""
    like_a_heading: bool = False
    """It has only a name, and that is set off as a section's would be."""


class Found(Struct):
    records: list[Record] = []
    headings: list[str] = []
    """Also those with nothing under them."""
    said: list[str] = []
    export: bool = False
    """It says that it is ours."""
    deadline: float = field(default_factory=lambda: time.thread_time() + _MOST_SECONDS)

    def in_time(self, items: Iterable[T]) -> Iterator[T]:
        """The work on each item is bounded, and this bounds the sum."""
        for item in items:
            if time.thread_time() > self.deadline:
                raise Refusal("That file takes too long to read. Split it into smaller ones.")
            yield item

    def add(self, record: Record) -> None:
        self.records.append(record)
        # Section headings and totals are among them still.
        if len(self.records) > 2 * MOST_SHEETS:
            raise too_many()


def too_many() -> Refusal:
    return Refusal(f"That file has over {MOST_SHEETS:,} sheets, more than anyone can save.")


def too_long() -> Refusal:
    return Refusal(f"That file has over {MOST_LINES:,} rows. Copy the monsters to a new one.")


def one_line(text: str) -> str:
    text = text[:_LONGEST_CELL]
    return " ".join(text.split()) if text.isascii() and text.isprintable() else tidy(text)


def as_typed(cell: object) -> object:
    """`16`, where a spreadsheet has written `16.0` or `1.6E+01`."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    if isinstance(cell, str) and _DECIMAL.fullmatch(cell):
        number = float(cell.replace(",", "."))
        return f"{'+' * cell.startswith('+')}{int(number) if number.is_integer() else number}"
    return cell
