"""Splits Markdown or plain text into headings, grids and other text, and reads the tables in them.

A Markdown parser is not used, because plain text has rows such as `1-2 Goblins` and no blank lines.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, zip_longest

from bot.importers.random_tables import grids, lists
from bot.importers.random_tables.drafts import Draft
from bot.importers.random_tables.markup import unmarked
from bot.importers.random_tables.outline import Outline

_FRONT_MATTER = re.compile(r"\A\s*---\n(?:[\w -]+:.*\n)(?:.*\n){0,100}?---\n")
_TITLE = re.compile(r"(?m)^title: *['\"]?(.+?)['\"]? *$")
_COMMENT = re.compile(r"<!--(?:(?!<!--).){0,5000}?-->", re.S)
_HTML_ROW = re.compile(r"(?:\n\s{0,40})?<tr\b[^<>]*>((?:(?!<tr\b).)*?)</tr>", re.S | re.I)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*>", re.I)
_HTML_HEADING = re.compile(r"(?im)^ *<h([1-6])[^<>\n]*>")
_UNDERLINED = re.compile(r"(?m)(?:\A\n?|\n\n)([^\d#|\n][^|\n]*)\n *(=|-)\2\2+$")
_QUOTE = re.compile(r"^(?: {0,3}>(?!=|\d+(?:\s|:)) ?)+")

_HEADING = re.compile(r"\s*(#{1,6})(?:\s+|(?=[A-Z][a-z]+ ))(.+)")
_RULE = re.compile(r"[-=_*|:+ ]{3,}|\|[-:| ]+|```.*")
# A bar that is escaped, or is inside a link of a wiki, does not part two cells.
_BAR = re.compile(r"(?<!\\)\|(?![^][|]{0,100}\]\])")


def read(text: str, title: str) -> list[Draft]:
    """Return the tables in a document. `title` names those that have no heading."""
    text = re.sub(r"\r\n?", "\n", text)
    if front := _FRONT_MATTER.match(text):
        named = _TITLE.search(front[0])
        text, title = text[front.end() :], unmarked(named[1]) if named else title
    outline, texts = Outline(title), []
    for kind, lines in _blocks(_as_markdown(text).split("\n")):
        if kind == "grid":
            grids.read(_cells(lines), outline)
        elif kind == "heading":
            for heading in filter(None, map(_HEADING.fullmatch, lines)):
                outline.heading(unmarked(heading[2].rstrip("# ")), len(heading[1]))
        elif any(lines := ["" if _RULE.fullmatch(line.strip()) else line for line in lines]):
            lists.read_numbered(lines, outline)
            texts.append((lines, outline.nearest_heading))
    if (drafts := outline.drafts()) or len(texts) != 1:
        return drafts
    return lists.read_bullets(*texts[0])


def _as_markdown(text: str) -> str:
    """Give every heading its `#` marks and every row its bars, and remove the marks of quotes."""
    text = _HTML_ROW.sub(_as_markdown_row, _COMMENT.sub("", text))
    text = "\n".join(_QUOTE.sub("", line).rstrip() for line in text.split("\n"))
    text = _HTML_HEADING.sub(lambda tag: "#" * int(tag[1]) + " ", text)
    return _UNDERLINED.sub(lambda line: f"\n\n{'#' if line[2] == '=' else '##'} {line[1]}\n", text)


def _as_markdown_row(row: re.Match[str]) -> str:
    cells = _HTML_CELL.split(" ".join(row[1].replace("|", "\\|").split()))[1:]
    return f"\n|{'|'.join(cells)}|"


def _blocks(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield each run of lines of one kind: "grid", "heading" or "text"."""
    kinds, in_grid = [], False
    for line, below in pairwise(line.strip() for line in [*lines, ""]):
        goes_on = in_grid or line.startswith("|") or _is_border(below)
        in_grid = _is_border(line) or ("|" in line and goes_on)
        kinds.append("grid" if in_grid else "heading" if _HEADING.fullmatch(line) else "text")
    for kind, run in groupby(zip(kinds, lines, strict=True), lambda pair: pair[0]):
        yield kind, [line for _, line in run]


def _is_border(line: str) -> bool:
    return ("|" in line or line.startswith("+")) and bool(_RULE.fullmatch(line))


def _cells(lines: list[str]) -> grids.Grid:
    """Split a grid's lines into cells. One that is drawn with `+--+` may wrap a row."""
    grid: grids.Grid = []
    boxed = lines[0].lstrip().startswith("+")
    for above, line in pairwise(line.strip() for line in ["", *lines]):
        if _is_border(line):
            continue
        cells = [unmarked(cell) for cell in _BAR.split(line.removeprefix("|"))]
        if boxed and grid and not cells[0] and not _is_border(above):
            pairs = zip_longest(grid.pop(), cells, fillvalue="")
            cells = [f"{first} {rest}".strip() for first, rest in pairs]
        grid.append(cells)
    return grid
