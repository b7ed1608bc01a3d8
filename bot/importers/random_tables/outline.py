"""Collects the tables of a document, and names each after the heading above it."""

import re
from itertools import chain, count, groupby

from msgspec import Struct

from bot.importers.random_tables.drafts import Draft
from bot.importers.random_tables.numbers import named_die
from bot.rules.sheets.names import fold
from bot.rules.tables.table import LONGEST_TITLE

_LONGEST_CAPTION = 80
_COLUMNS = re.compile(
    r"\b(?:each|every|per|both)\b(?: \w+){0,3} columns?\b|\bcolumns? (?:separate|independent)", re.I
)
_NOT_EACH = re.compile(r"(?:\bnot|n't|\bnever) roll|\bacross\b|\bsame roll", re.I)


class _Place(Struct):
    draft: Draft
    section: int
    headings: list[str]
    """The headings above the table, the nearest last."""
    caption: str
    stray: bool


class Outline:
    """A reader tells this each heading, line of prose and table, in the order of the document."""

    def __init__(self, title: str) -> None:
        self.has_prose = False
        self._headings = {0: title}
        self._section = 0
        self._prose: list[str] = []
        self._each_column = False
        self._places: list[_Place] = []

    def heading(self, text: str, level: int) -> None:
        self._headings = {depth: above for depth, above in self._headings.items() if depth < level}
        self._headings[level] = text
        self._section += 1
        self._prose, self._each_column = [], False

    def prose(self, line: str) -> None:
        self.has_prose = True
        self._prose.append(line)

    def add(self, drafts: list[Draft], *, stray: bool = False) -> None:
        """Add the tables of a grid or list. A `stray` list counts only as a part of another."""
        above, caption = " ".join(self._prose), self._caption()
        # What is said above one table also holds for the next, unless more is said about rolling.
        if "roll" in above.lower():
            self._each_column = _says_each_column(above)
        titles = f"{self._headings[max(self._headings)]}. {above}"
        self._prose = []
        for draft in drafts:
            draft.above = above[-300:]
            draft.each_column = self._each_column or _says_each_column(titles)
            if not self._continues(draft, stray):
                headings = list(self._headings.values())
                self._places.append(_Place(draft, self._section, headings, caption, stray))

    def drafts(self) -> list[Draft]:
        """Return every table, each with a name of its own."""
        taken: set[str] = set()
        numbers = count(2)
        self._places = [place for place in self._places if not place.stray]
        likely = [place for place in self._places if place.draft.spans or not place.draft.doubtful]
        for _, section in groupby(likely, lambda place: place.section):
            places = list(section)
            captioned = len(places) > 1 and all(place.caption for place in places)
            for place in places:
                draft, (*outer, heading) = place.draft, place.headings
                if not outer and (place.caption or len(places) > 1):
                    heading = place.caption or draft.name or heading
                name = (place.caption if captioned else heading) or draft.name or "Table"
                draft.die = draft.die or named_die(place.caption) or named_die(name)
                details = [place.caption, draft.name] if place is not places[0] else outer[:0:-1]
                name = name[: LONGEST_TITLE - 5].strip() if len(name) > LONGEST_TITLE else name
                others = (f"{name}: {detail}" for detail in details if detail not in ("", name))
                stem = name[: LONGEST_TITLE - 7]
                numbers = count(2) if fold(f"{stem} 2") not in taken else numbers
                draft.name = next(
                    candidate
                    for candidate in chain([name], others, (f"{stem} {n}" for n in numbers))
                    if fold(candidate) not in taken and len(candidate) <= LONGEST_TITLE
                )
                taken.add(fold(draft.name))
        for place in self._places:
            if place.draft.doubtful and not place.draft.spans:
                place.draft.name = place.headings[-1][:LONGEST_TITLE]
        return [place.draft for place in self._places]

    def _caption(self) -> str:
        """Return the line just above a table, if it is a title and not a sentence."""
        line = self._prose[-1] if self._prose else ""
        is_title = len(line) <= _LONGEST_CAPTION and not re.search(r"[^.][.!]$|^Roll ", line)
        return line.rstrip(": ") if is_title else ""

    def _continues(self, draft: Draft, stray: bool) -> bool:
        """If the numbers go on from the table before, under the same heading, join the two."""
        if not self._places or self._places[-1].section != self._section:
            return False
        last = self._places[-1].draft
        if not (last.spans and draft.spans and draft.spans[0].low == last.spans[-1].high + 1):
            return False
        if last.columns != draft.columns or draft.die not in (None, last.die):
            return False
        last.extend(draft)
        self._places[-1].stray &= stray and last.spans[0].low > 1
        return True


def _says_each_column(prose: str) -> bool:
    sentences = re.split(r"[.!?] ", prose) if "column" in prose.lower() else []
    return any(
        _COLUMNS.search(sentence)
        and (re.search("roll", sentence, re.I) or named_die(sentence))
        and not _NOT_EACH.search(sentence)
        for sentence in sentences
    )
