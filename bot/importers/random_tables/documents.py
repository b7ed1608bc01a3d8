"""Finds the tables and the numbered lists in Markdown or plain text.

A Markdown parser is not used, because plain text has rows such as `1-2 Goblins` and no blank lines.
"""

import re
from itertools import zip_longest

from bot.importers.random_tables import grids
from bot.importers.random_tables.drafts import Draft, from_lines
from bot.importers.random_tables.markup import unmarked
from bot.importers.random_tables.numbers import Numbered, at_start
from bot.importers.random_tables.outline import Outline

BULLET = re.compile(r"[-+*•◦▪] +")

_FRONT_MATTER = re.compile(r"\A\s*---\n(?:[\w -]+:.*\n)(?:.*\n){0,100}?---\n")
_TITLE = re.compile(r"(?m)^title: *['\"]?(.+?)['\"]? *$")
_COMMENT = re.compile(r"<!--(?:(?!<!--).){0,5000}?-->", re.S)
_HTML_ROW = re.compile(r"(?:\n\s{0,40})?<tr\b[^<>]*>((?:(?!<tr\b).)*?)</tr>", re.S | re.I)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*>", re.I)
_HEADING = re.compile(r"(#{1,6})(?:\s+|(?=[A-Z][a-z]+ ))(.+)|<h([1-6])[^<>]*>(.+)", re.I)
_RULE = re.compile(r"[-=_*|:+ ]{3,}|\|[-:| ]+")
_BOLD_NUMBER = re.compile(r"\*\*[^*]{1,12}\*\*")
_QUOTE = re.compile(r"^(?: {0,3}>(?!=|\d+(?:\s|:)) ?)+")
# A bar that is escaped, or is inside a link of a wiki, parts no cells.
_BAR = re.compile(r"(?<!\\)\|(?![^][|]{0,100}\]\])")


def read(text: str, title: str) -> list[Draft]:
    """Return the tables in a document. `title` names those that have no heading."""
    text = re.sub(r"\r\n?", "\n", text)
    if front := _FRONT_MATTER.match(text):
        named = _TITLE.search(front[0])
        text, title = text[front.end() :], unmarked(named[1]) if named else title
    text = _HTML_ROW.sub(_as_markdown_row, _COMMENT.sub("", text))
    scanner = _Scanner(Outline(title))
    lines = [_QUOTE.sub("", line).rstrip() for line in text.split("\n")]
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        scanner.take(line, below.strip())
    return scanner.finish()


def _as_markdown_row(row: re.Match[str]) -> str:
    cells = _HTML_CELL.split(" ".join(row[1].replace("|", "\\|").split()))[1:]
    return f"\n|{'|'.join(cells)}|"


class _Scanner:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._grid: grids.Grid = []
        self._boxed = self._row_is_open = False
        """A grid that is drawn with `+--+` may wrap a row over several lines."""
        self._items: list[Numbered] = []
        self._bulleted = False
        self._indent = 0
        self._after_blank = True
        self._loose: list[str] = []
        """Unindented lines after an item. They go on with it, unless they head the next list."""
        self._bullets: list[str] = []
        self._bullet_sections: set[int] = set()
        self._headings = 0

    def take(self, raw: str, below: str) -> None:
        line = raw.strip()
        indent = len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))
        if _RULE.fullmatch(line) and ("|" in line or line.startswith("+")):
            self._boxed, self._row_is_open = line.startswith("+"), False
            return
        opens_grid = line.startswith("|") or ("|" in below and _RULE.fullmatch(below))
        if "|" in line and (self._grid or opens_grid):
            self._end_list()
            self._row([unmarked(cell) for cell in _BAR.split(line.removeprefix("|"))])
            return
        self._end_grid()
        if not line or _RULE.fullmatch(line) or line.startswith("```"):
            self._after_blank = True
            return
        if heading := _HEADING.fullmatch(line):
            level = int(heading[3]) if heading[3] else len(heading[1])
            self._heading((heading[2] or heading[4]).rstrip("# "), level)
        elif self._after_blank and re.fullmatch("===+|---+", below) and not at_start(line):
            self._heading(line, 1 if "=" in below else 2)
        else:
            self._text(line, indent)
        self._after_blank = False

    def finish(self) -> list[Draft]:
        self._end_grid()
        self._end_list()
        drafts = self._outline.drafts()
        if drafts or self._outline.has_prose or len(self._bullet_sections) != 1:
            return drafts
        self._outline.add([from_lines(self._bullets)])
        return self._outline.drafts()

    def _row(self, cells: list[str]) -> None:
        if self._boxed and self._row_is_open and self._grid and not cells[0]:
            pairs = zip_longest(self._grid.pop(), cells, fillvalue="")
            cells = [f"{above} {below}".strip() for above, below in pairs]
        self._grid.append(cells)
        self._row_is_open = True

    def _heading(self, text: str, level: int) -> None:
        self._end_list()
        self._headings += 1
        self._outline.heading(unmarked(text), level)

    def _text(self, line: str, indent: int) -> None:
        bullet = BULLET.match(line)
        text = unmarked(line[bullet.end() :] if bullet else line)
        item = at_start(text)
        nested = bool(self._items) and indent >= self._indent + 2
        # The bullet `- 2 goblins` has a count, and not a row's number. `- **2** goblins` has one.
        if item and bullet and not item.mark and not _BOLD_NUMBER.match(line, bullet.end()):
            item = None
        if item and not nested and self._takes(item):
            self._indent, self._bulleted = indent, bool(bullet)
        elif nested:
            self._join([*self._loose, text])
        elif self._items and not self._after_blank and not bullet:
            self._loose.append(text)
        else:
            self._end_list()
            if self._bullets and (indent > 1 or not (bullet or self._after_blank)):
                self._bullets[-1] += f" {text}"
            elif bullet:
                self._bullets.append(text)
                self._bullet_sections.add(self._headings)
            elif text:
                self._outline.prose(text)

    def _takes(self, item: Numbered) -> bool:
        """Add an item to the list, or begin a new list with it. Return False if it is prose."""
        if self._items:
            first, last = self._items[0], self._items[-1]
            if first.mark and not item.mark and item.span.low != last.span.high + 1:
                return False
            # Markdown lets every item be numbered 1.
            restarts = item.span.low <= first.span.low != last.span.low and not item.span.zeros
            if restarts and (self._loose or self._after_blank):
                caption = self._loose.pop() if self._loose and not self._after_blank else ""
                self._end_list()
                if caption:
                    self._outline.prose(caption)
            self._join(self._loose)
        self._items.append(item)
        return True

    def _join(self, lines: list[str]) -> None:
        if lines and self._items:
            self._items[-1].text = " ".join([self._items[-1].text, *lines]).strip()
        self._loose = []

    def _end_list(self) -> None:
        self._join(self._loose)
        items, self._items = self._items, []
        if not items:
            return
        spans = [item.span for item in items]
        draft = Draft(spans=spans, cells=[(item.text,) for item in items], doubtful=self._bulleted)
        if items[0].mark in (".", ")") and len(set(spans)) == 1 and len(spans) > 1:
            draft.spans = []
        # A sentence may begin with a number too.
        stray = len(items) == 1 or (not items[0].mark and spans[0].low > 3 and len(items) < 4)
        self._outline.add([draft], stray=stray)

    def _end_grid(self) -> None:
        grid, self._grid = self._grid, []
        if grid:
            self._outline.add(grids.read(grid))
