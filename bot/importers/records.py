"""What every format's reader returns: one record for each monster, with its cells as written."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from bot.importers.files.source import Source
from bot.importers.stat_lines.attacks import Attack
from bot.refusal import Refusal

MOST_SHEETS = 1000


class Record(Struct):
    where: str
    """The record's place in the file, such as "Row 3", for a refusal to name."""
    cells: list[tuple[str, object]]
    problem: str = ""
    like_a_heading: bool = False
    """True if the record has only a name, which looks like the heading of a section."""
    attacks: list[Attack] | None = None
    """The attacks, if the format gives them one by one. Their damage is still as written."""
    doubts: list[str] = []
    """Each guess about its name, armor class or attacks."""

    def add_notes(self, notes: Iterable[str]) -> None:
        self.cells += [("", note) for note in notes if note]


class Found(Struct):
    records: list[Record] = []
    headings: list[str] = []
    """Every heading in the file, even those with nothing under them. A stat block adds ""."""
    said: list[str] = []
    unread: list[str] = []
    """A sentence for each stat line that no record was made from. The others are still saved."""
    format: str = ""
    export: bool = False
    """True if the file says that it is one of our exports."""

    def add(self, record: Record) -> None:
        self.records.append(record)
        # Twice the limit is allowed here, because section headings and totals are dropped later.
        if len(self.records) > 2 * MOST_SHEETS:
            raise too_many()


class Format(Struct, frozen=True):
    name: str
    matches: Callable[[Source], bool]
    read: Callable[[Source], Found]
    named: bool = True
    """Whether the reply says the name. It need not tell anyone that their text is text."""


def too_many() -> Refusal:
    return Refusal(f"That file has over {MOST_SHEETS:,} sheets, more than anyone can save.")
