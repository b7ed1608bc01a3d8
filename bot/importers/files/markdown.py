"""Splits Markdown or plain text into lines, and marks the headings and the paragraphs.

A Markdown parser is not used, because this also reads text from PDFs and web pages. There an indent
is not code, a table needs no rule under its headings, and `# AT 2` is not a heading.
"""

import html
import re

from msgspec import Struct

from bot.importers.files.spreadsheets import Row
from bot.importers.files.text import one_line

# "# AT 2" and "# of Attacks" are labels of a stat block, and not headings.
_HEADING = re.compile(r"#{1,6} +(?!at\b|of\b)(.*)", re.I)
_RULE = re.compile(r"[-=_*|:+ ]+")
_LINK = re.compile(r"!\[\[?[^][]*\]\]?(?:\([^()]*\))?|\[([^][]*)\]\([^() ]*[/.#][^() ]*\)")
_HEADING_TAG = re.compile(r"<h[1-6][^<>]{0,99}>", re.I)
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>")
_BULLET = re.compile(r"^(?:> ?)*(?:[-+*•] )?")
_TABLE_RULE = re.compile(r"(?m)^[ >]{0,8}\|? ?:?-{2,}:? ?\|")


class Line(Struct):
    number: int
    text: str
    """The line without its bullet, links and tags. Bold and italic marks are still there."""
    apart: bool
    """True if a blank line comes before this one."""
    heading: bool = False
    listed: bool = False
    """True if the line had a bullet."""
    lead: str | None = None
    """If this is a stat line that was cut out of a longer line, the words that came before it."""
    whole: bool = False
    """True if this is a stat line that the lines below cannot continue."""


def has_table(text: str) -> bool:
    return _TABLE_RULE.search(text) is not None


def lines(text: str) -> list[Line]:
    """Return the lines that hold words. Blank lines and horizontal rules are left out."""
    found: list[Line] = []
    last = -1
    for number, raw in enumerate(text.splitlines(), 1):
        if not raw.strip():
            continue
        line = _TAG.sub(" ", _HEADING_TAG.sub("# ", raw.replace("\t", " | ")))
        line = one_line(_LINK.sub(r"\1", html.unescape(re.sub(r"&#\d{8,}", "", line))))
        line = line if line.startswith("|") else line.strip("| ")
        if found and number == last + 1 and re.fullmatch("===+", line):
            found[-1].heading = True
        if not line or _RULE.fullmatch(line):
            last = number if "|" in line else last
            continue
        heading = _HEADING.fullmatch(line.lstrip("> "))
        words = heading[1].strip("# ") if heading else _BULLET.sub("", line)
        listed = _BULLET.sub("", line) != line.lstrip("> ") and not line.startswith("+")
        found.append(Line(number, words, number > last + 1, bool(heading), listed))
        last = number
    return found


def table_row(line: Line) -> Row:
    cells = (plain(cell) for cell in line.text.removeprefix("|").split("|"))
    return Row(line.number, {column: cell for column, cell in enumerate(cells) if cell})


def plain(text: str) -> str:
    """Remove the bold, italic or code marks around a name or a cell, and a colon after it."""
    text = text.strip().replace("\\", "")
    bare = text.removesuffix(":")
    for mark in ("***", "**", "__", "*", "_", "`"):
        if text.startswith(mark) and bare.endswith(mark) and len(text) > 2 * len(mark):
            return bare[len(mark) : -len(mark)].strip(": ")
    return bare
