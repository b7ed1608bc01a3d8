"""Reads the numbers that begin a row, and the die that a heading names."""

import re
from functools import lru_cache

from msgspec import Struct

from bot.rules.tables.table import OPEN

_NUMBER = r"[-−]?\d{1,5}"
_RANGE = (
    rf"(?:(?P<sign><=?|>=?|[≤≥]|up to) ?(?P<bound>{_NUMBER})"
    rf"|(?P<low>{_NUMBER})"
    rf"(?: ?(?:--?|[‐‑‒–—−~…]|\.\.\.?|to) ?(?P<high>{_NUMBER})"
    r"|(?P<up> ?\+| or (?:more|higher|above|greater|over)| and (?:up|above|over))"
    r"|(?P<down>[-–−](?=[ :]|$)| or (?:less|lower|below|fewer|under)| and (?:below|under))"
    r")?)"
)
_CELL = re.compile(rf"[(\[]?{_RANGE} ?%?[.:)\]*†]*", re.I)
_LISTED = re.compile(r"\d{1,5}(?:(?:, ?| or | ?/ ?)\d{1,2})+")
# A comma or a point between digits belongs to a longer number, as in `1,200 gp`.
_START = re.compile(
    rf"\(?{_RANGE}(?![,.]\d|[-–]\d)(?P<mark>[.:),;|=]+ *| +[-–—:=|] +| +|[-–—](?=\D)|$)", re.I
)
_ONE_DIE = r"\d{0,2}[dD](?:\d{1,5}|%)(?:k[hl]?\d?|d[hl]\d?)?"
_DIE = re.compile(rf"(?<![^\W_]){_ONE_DIE}(?: ?\+ ?{_ONE_DIE}|(?: ?\+ ?|-)\d{{1,3}}\b)*(?![^\W_])")


class Span(Struct, frozen=True, gc=False):
    low: int
    high: int
    zeros: int = 0
    """How many zeros a lone `0` or `00` has. As the last row, it stands for 10 or 100."""


class Numbered(Struct, gc=False):
    span: Span
    mark: str
    """The punctuation after the number, if any."""
    text: str


@lru_cache(maxsize=4096)
def in_cell(cell: str) -> Span | None:
    """Read a cell that holds only a row's numbers."""
    if _LISTED.fullmatch(cell):
        first, *others = map(int, re.findall(r"\d+", cell))
        in_a_run = others == list(range(first + 1, others[-1] + 1))
        return Span(first, others[-1]) if in_a_run else None
    found = _CELL.fullmatch(cell)
    return _span(found) if found else None


def at_start(line: str) -> Numbered | None:
    """Split a line into the numbers that begin it and the rest."""
    found = _START.match(line)
    return Numbered(_span(found), found["mark"].strip(), line[found.end() :]) if found else None


def named_die(heading: str) -> str | None:
    """Return the first die in a heading, as it is written."""
    found = _DIE.search(heading)
    return found[0] if found else None


def dice_to_roll(prose: str) -> list[str]:
    """Return each die that the prose says to roll."""
    return re.findall(rf"\b[Rr]oll (?:an? |the )?({_DIE.pattern})", prose)


def without_die(heading: str) -> str:
    return re.sub(r"\( *\)|\[ *\]", "", _DIE.sub("", heading)).strip(" :-–—,")


def _span(found: re.Match[str]) -> Span:
    if sign := found["sign"]:
        bound = _whole(found["bound"])
        if sign[0] in ">≥":
            return Span(bound + (sign == ">"), OPEN)
        return Span(-OPEN, bound - (sign == "<"))
    low, high = _whole(found["low"]), found["high"]
    if found["up"]:
        return Span(low, OPEN)
    if found["down"]:
        return Span(-OPEN, low)
    if high is None:
        return Span(low, low, 0 if low else len(found["low"]))
    return Span(low, 10 ** len(high) if low > 0 and not _whole(high) else _whole(high))


def _whole(number: str) -> int:
    return int(number.replace("−", "-"))
