"""Collects the tables of a document, and names each after the heading above it."""

import re
from collections import Counter
from itertools import groupby

from msgspec import Struct

from bot.importers.random_tables.drafts import Draft
from bot.importers.random_tables.numbers import named_die
from bot.rules.sheets.names import fold
from bot.rules.tables.table import LONGEST_TITLE

_LONGEST_CAPTION = 80
_COLUMN_HEADINGS = re.compile(r"\d*d[\d%]+(?: \w+){0,2}", re.I)
_EACH_COLUMN = re.compile(
    r"\b(?:each|every|per|both)\b(?: \w+){0,3} columns?\b|\bcolumns? (?:separate|independent)", re.I
)
_NOT_EACH = re.compile(r"(?:\bnot|n't|\bnever) roll|\bacross\b|\bsame roll", re.I)


class _Place(Struct):
    """A table, and where it stands in the document."""

    draft: Draft
    section: int
    headings: list[str]
    """The file's title and then the headings above the table, with the nearest last."""
    caption: str
    stray: bool


class Outline:
    """A reader tells this each heading, line of prose and table, in the order of the document."""

    def __init__(self, title: str) -> None:
        self._headings = {0: title}
        self._section = 0
        self._prose: list[str] = []
        self._each_column = False
        self._places: list[_Place] = []

    @property
    def nearest_heading(self) -> str:
        return self._headings[max(self._headings)]

    def heading(self, text: str, level: int) -> None:
        self._headings = {depth: above for depth, above in self._headings.items() if depth < level}
        self._headings[level] = text
        self._section += 1
        self._prose, self._each_column = [], False

    def prose(self, line: str) -> None:
        if line:
            self._prose.append(line)

    def add(self, drafts: list[Draft], *, stray: bool = False) -> None:
        """Add the tables of a grid or list. A `stray` list counts only as a part of another."""
        above, (caption, die) = " ".join(self._prose), _caption(self._prose)
        self._prose = []
        # What is said above one table also holds for the next, unless more is said about rolling.
        if "roll" in above.lower():
            self._each_column = _says_each_column(above)
        each_column = self._each_column or _says_each_column(f"{self.nearest_heading}. {above}")
        for draft in drafts:
            draft.above, draft.each_column = above[-300:], each_column
            if self._continues(draft):
                last = self._places[-1]
                last.draft.extend(draft)
                last.stray &= stray and last.draft.spans[0].low > 1
            else:
                draft.die = draft.die or die
                headings = list(self._headings.values())
                self._places.append(_Place(draft, self._section, headings, caption, stray))

    def _continues(self, draft: Draft) -> bool:
        """Say whether the numbers go on from the table before, under the same heading."""
        if not self._places or self._places[-1].section != self._section:
            return False
        last = self._places[-1].draft
        if not (last.spans and draft.spans and draft.spans[0].low == last.spans[-1].high + 1):
            return False
        same_columns = draft.columns in (last.columns, ("",) * len(last.columns))
        return same_columns and draft.die in (None, last.die)

    def drafts(self) -> list[Draft]:
        """Return every table, each with a name of its own."""
        places = [place for place in self._places if not place.stray]
        taken = Counter[str]()
        likely = [place for place in places if not place.draft.is_passed_over]
        for _, run in groupby(likely, lambda place: place.section):
            section = list(run)
            captioned = len(section) > 1 and all(place.caption for place in section)
            for place in section:
                draft, (*outer, name) = place.draft, place.headings
                if captioned or (not outer and (place.caption or len(section) > 1)):
                    name = place.caption or draft.name or name
                draft.die = draft.die or named_die(name)
                details = outer[:0:-1] if place is section[0] else [place.caption, draft.name]
                draft.name = _unused(name or draft.name or "Table", details, taken)
        for place in places:
            if place.draft.is_passed_over:
                place.draft.name = place.headings[-1]
        return [place.draft for place in places]


def _unused(name: str, details: list[str], taken: Counter[str]) -> str:
    """Return the name if it is free, or else the name with a detail or a number after it."""
    if len(name) > LONGEST_TITLE:
        name = name[: LONGEST_TITLE - 5].strip()
    choices = [name, *(f"{name}: {detail}" for detail in details if detail not in ("", name))]
    free = [
        choice for choice in choices if len(choice) <= LONGEST_TITLE and not taken[fold(choice)]
    ]
    chosen = free[0] if free else name
    while taken[fold(chosen)]:
        taken[fold(name)] += 1
        chosen = f"{name[: LONGEST_TITLE - 7]} {taken[fold(name)]}"
    taken[fold(chosen)] = 1
    return chosen


def _caption(prose: list[str]) -> tuple[str, str | None]:
    """Return the title just above a table, if there is one, and the die that it names."""
    above, line = ["", "", *prose[-2:]][-2:]
    if not _is_title(line):
        return "", None
    # A book has the title, and under it the headings of the columns, such as `d6 Result`.
    title = above if _COLUMN_HEADINGS.fullmatch(line) and _is_title(above) else line
    return title.rstrip(": "), named_die(line)


def _is_title(line: str) -> bool:
    return 0 < len(line) <= _LONGEST_CAPTION and not re.search(r"[^.][.!]$|^Roll ", line)


def _says_each_column(prose: str) -> bool:
    sentences = re.split(r"[.!?] ", prose) if "column" in prose.lower() else []
    return any(
        _EACH_COLUMN.search(sentence)
        and (re.search("roll", sentence, re.I) or named_die(sentence))
        and not _NOT_EACH.search(sentence)
        for sentence in sentences
    )
