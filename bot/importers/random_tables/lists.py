"""Reads numbered lists, and lists of bullets, from lines of text."""

import re
from itertools import pairwise

from bot.importers.random_tables.drafts import Draft, from_items, from_lines
from bot.importers.random_tables.markup import unmarked
from bot.importers.random_tables.numbers import Numbered, at_start
from bot.importers.random_tables.outline import Outline

BULLET = re.compile(r"\s*[-+*•◦▪] +")

_BOLD_NUMBER = re.compile(r"\*\*[^*]{1,12}\*\*")
_NARROWEST_COLUMN = 40
"""A line with fewer characters than this has not been wrapped."""


def read_bullets(lines: list[str], name: str) -> list[Draft]:
    """Return one table if the lines are a list of bullets and nothing else."""
    items: list[str] = []
    for above, line in pairwise(["", *lines]):
        bullet = BULLET.match(line)
        text = unmarked(line[bullet.end() :] if bullet else line)
        if items and line and (_indent(line) > 1 or (above and not bullet)):
            items[-1] += f" {text}"
        elif bullet:
            items.append(text)
        elif text:
            return []
    return [from_lines(items, name)] if items else []


def read_numbered(lines: list[str], outline: Outline) -> None:
    """Tell the outline each numbered list in these lines, and the prose between them."""
    current = _List(outline)
    for above, line in pairwise(["", *lines]):
        if not line:
            continue
        bullet = BULLET.match(line)
        text = unmarked(line[bullet.end() :] if bullet else line)
        item = at_start(text)
        # The bullet `- 2 goblins` has a count, and not a row's number. `- **2** goblins` has one.
        if item and bullet and not item.mark and not _BOLD_NUMBER.match(line, bullet.end()):
            item = None
        if current.items and _indent(line) >= current.indent + 2:
            current.lengthen(text)
        elif item and current.can_take(item):
            if current.starts_again(item) and (current.loose or not above):
                current = current.end(has_caption=bool(above))
            current.take(item, _indent(line), bool(bullet))
        elif current.items and above and not bullet:
            current.loose.append(text)
        else:
            current = current.end()
            outline.prose(text)
    current.end()


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


class _List:
    """The numbered list that is being read."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.items: list[Numbered] = []
        self.loose: list[str] = []
        """The unindented lines after the last item. They may be the rest of it, or prose."""
        self.indent = 0
        self.bulleted = self.wraps = False

    def can_take(self, item: Numbered) -> bool:
        """In a list with marks such as `3.`, a bare number counts only if it is the next one."""
        if item.mark or not self.items or not self.items[0].mark:
            return True
        return item.span.low == self.items[-1].span.high + 1

    def starts_again(self, item: Numbered) -> bool:
        if not self.items or item.span.zeros:
            return False
        first, last = self.items[0].span.low, self.items[-1].span.low
        # Markdown lets every item be numbered 1.
        return item.span.low <= first and first != last

    def take(self, item: Numbered, indent: int, bulleted: bool) -> None:
        self.wraps |= bool(self.loose)
        self.lengthen()
        self.items.append(item)
        self.indent, self.bulleted = indent, bulleted

    def lengthen(self, *more: str) -> None:
        """Add the loose lines, and these, to the last item."""
        if self.loose or more:
            self.items[-1].text = " ".join([self.items[-1].text, *self.loose, *more]).strip()
            self.loose = []

    def end(self, *, has_caption: bool = False) -> "_List":
        """Give this list to the outline, and return a new one.

        With `has_caption`, the last loose line is the title of the next list.
        """
        if not self.items:
            return self
        prose = [self.loose.pop()] if has_caption else []
        if self.loose and self.loose[0][:1].isupper() and not self.wraps:
            width = max(_NARROWEST_COLUMN, len(self.loose[0]))
            if 0 < len(self.items[-1].text) < width:
                prose, self.loose = self.loose + prose, []
        self.lengthen()
        first, count, draft = self.items[0], len(self.items), from_items(self.items)
        draft.doubtful = self.bulleted
        if first.mark in (".", ")") and count > 1 and len(set(draft.spans)) == 1:
            draft.spans = []
        # A sentence may begin with a number too.
        stray = count == 1 or (not first.mark and first.span.low > 3 and count < 4)
        self.outline.add([draft], stray=stray)
        for line in prose:
            self.outline.prose(line)
        return _List(self.outline)
