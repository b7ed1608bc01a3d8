"""What the reading of one monster starts from, and what it gives."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from bot.importers.stat_lines.fields import Fields, plain_signs
from bot.importers.stat_lines.numbers import LONGEST_VALUE, HitDice
from bot.refusal import Refusal
from bot.rules.sheets.sheet import Options

ONE_DIE = re.compile(r"d\d+", re.I)


class Reading(Struct):
    options: Options = {}
    notes: list[str] = []
    """Remarks in plain text that say how the monster was read and what was guessed."""
    filled: set[str] = set()
    """The options that were not given, but were worked out from the hit dice or armor class."""
    doubts: list[str] = []
    """Those of the notes that tell of a guess or a default for armor class or attacks."""
    each_hp: list[int] = []
    """All the numbers of a list such as `hp 8, 8, 7`. The option `hp` is the first of them."""


class Customs(Struct, frozen=True):
    """Holds the conventions of a whole file. Where one is None, each monster is judged alone."""

    descending: bool | None = None
    hd_counts: bool = True
    scores: bool | None = None
    other_morale: bool = False
    in_file: bool = False
    told: bool = False
    """True if the user has said whether armor class ascends or descends."""


class Unreadable(Refusal):
    """Refuses a monster. `problems` holds each field that cannot be read, with the reason."""

    def __init__(self, problems: Sequence[tuple[str, str]]) -> None:
        super().__init__(problems)  # Pickle makes an exception again from these arguments.
        self.problems = problems

    def __str__(self) -> str:
        return " ".join(problem for _, problem in self.problems)


def counts_dice(known: dict[str, str]) -> bool:
    """Tell whether the fields give a number of hit dice, and not only a die such as `d8`."""
    return "hit dice" in known or not ONE_DIE.fullmatch(known.get("hd", "d6"))


class FieldReader:
    """Holds one monster's fields and what has been read from them so far."""

    def __init__(self, fields: Fields, customs: Customs) -> None:
        self.known = {
            field: plain_signs(text[:LONGEST_VALUE]) if field != "notes" else text
            for field, text in fields.known.items()
        }
        self.customs, self.given_attacks = customs, fields.attacks
        self.for_notes = [*filter(None, [fields.before]), *fields.rest]
        self.reading = Reading()
        self.options, self.said = self.reading.options, self.reading.notes
        self.doubts: list[str] = []
        self.dice: HitDice | None = None
        self.descended = False
        self.problems: list[tuple[str, str]] = []
        self.whole = False
        """True for a whole stat line, and false for a few options given by name."""

    def _step(self, read: Callable[[str, str], None], *fields: str) -> None:
        """Call `read` on the first of these fields that is given, and record any refusal."""
        if field := next((field for field in fields if field in self.known), None):
            try:
                read(field, self.known[field])
            except Refusal as refusal:
                self.problems.append((field, str(refusal).splitlines()[0]))

    def _add_to_notes(self, label: str, text: str, rest: str | None = None) -> None:
        """Put a field in the sheet's notes, unless its unread part, `rest`, has no words."""
        if rest is None or re.search(r"[^\W_]", rest):
            self.for_notes.append(f"{label} {text}")

    def _fill(self, option: str, value: int | str) -> bool:
        if option in self.options:
            return False
        self.options[option] = value
        self.reading.filled.add(option)
        return True

    def _say_unless_file(self, remark: str) -> None:
        """Add a remark, except in a file, where it would be repeated for every row."""
        if not self.customs.in_file:
            self.said.append(remark)
