"""Finds the dice and the calls of other tables in the text of a row."""

import re
from collections.abc import Iterator

from msgspec import Struct

from bot.dice import Amount, DiceError, parse_amount

_DIE = r"\d*d(?:\d+|%)(?:!|(?:k[hl]?|d[hl])\d*)?"
_NUMBER = r"\d+(?:,\d{3})*"
_ENDS = r"(?=[gscep]p\b|ft\b|\W|$)"
_MARK = re.compile(
    r"\[\[(?:/[a-z]+ )?(?P<inline>[^][]{1,200})\]\](?:\{(?P<label>[^{}]*)\})?"
    r"|\{(?P<braced>[^{}]{1,60})\}"
    # An address is text, and so is a masked link.
    r"|\[[^][]*\]\(<?\w+:[^ ]*\)|https?://\S+"
    r"|\[(?P<call>[^][]{1,100})\]"
    rf"|(?<!\w)(?P<dice>{_DIE}(?:(?: ?[+x×*] ?|[-−])(?:{_DIE}|{_NUMBER}))*){_ENDS}"
    r"|(?P<bracket>[()])",
    re.I,
)
_HAS_DIE = re.compile(r"(?<![a-z])d[\d%]", re.I)


class Throw(Struct):
    amount: Amount
    written: str = ""
    """The dice as they were written, if they are to be shown after their total."""


class Call(Struct):
    name: str


def pieces(text: str) -> Iterator[str | Throw | Call]:
    """Split a row into plain text, dice and calls, from left to right."""
    done = position = depth = 0
    while mark := _MARK.search(text, position):
        position = mark.end()
        piece: Throw | Call | None = None
        if mark["bracket"] == "(":
            # A bracket that is never closed protects nothing.
            depth += ")" in text[position:]
        elif mark["bracket"]:
            depth = max(depth - 1, 0)
        elif mark["call"]:
            piece = Call(mark["call"])
        elif mark["dice"]:
            piece = None if depth else _throw(mark["dice"], shown=True)
        elif inner := mark["inline"] or mark["braced"]:
            piece = _throw(inner.partition("#")[0])
            position = position if piece else mark.start() + 1
        if piece:
            yield text[done : mark.start()]
            yield piece
            # Foundry's label stands for the roll, as in `[[/r 1d6]]{1d6 rats}`.
            yield (
                re.sub(rf"^{_DIE}\S*|^(?=.)", " ", mark["label"] or "").replace("  ", " ").rstrip()
            )
            done = position
    yield text[done:]


def calls(text: str) -> list[str]:
    """Return the names that a row calls. `AC 7 [12]` calls nothing, as a name needs a letter."""
    found = (piece.name for piece in pieces(text) if isinstance(piece, Call)) if "[" in text else ()
    return [name for name in found if any(map(str.isalpha, name))]


def _throw(written: str, *, shown: bool = False) -> Throw | None:
    """Return None for anything that is not plainly dice, so that it stays as text."""
    dice = re.sub(r"(?<=[\d%]) ?[xX×] ?(?=[\ddD])", "*", re.sub(r",(?=\d{3}\b)", "", written))
    try:
        amount = parse_amount(dice)
    except DiceError:
        return None
    if amount.uses_stats or amount.command.rolls[0].comment or not _HAS_DIE.search(dice):
        return None
    return Throw(amount, written if shown else "")
