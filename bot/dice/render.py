"""Write a result as text: the roll as it was understood, every die, and the total."""

from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import cast

from msgspec import Struct

from bot.dice.roller import Die, Outcome, Result
from bot.dice.tree import MOST_DICE, Dice, Label, Stat


class Style(Struct, frozen=True):
    """`bold` and `struck` are format strings. `escape` stops users' words from becoming markup."""

    bold: str
    struck: str
    escape: Callable[[str], str] = str


MARKDOWN = Style("**{}**", "~~{}~~")

_FATE = {-1: "−", 0: "0", 1: "+"}


def render(outcome: Outcome, style: Style = MARKDOWN, limit: int = 2000) -> str:
    """Write the outcome. To fit in `limit` characters, show fewer dice, or only the totals."""
    for shown in (MOST_DICE, 200, 50, 12, 3):
        text = _in_full(outcome, style, shown)
        if len(text) <= limit:
            return text
    totals = f"Totals: {', '.join(map(str, outcome.totals))}"
    return totals if len(totals) <= limit else f"{totals[: limit - 1].rpartition(' ')[0]}…"


def _in_full(outcome: Outcome, style: Style, shown: int) -> str:
    lines, last = [], None
    for result in outcome.results:
        roll = result.roll
        line = f"{working(result, outcome.stats, style, shown)} = {style.bold.format(result.total)}"
        if roll.target is not None:
            verdict = "success" if roll.succeeds(result.total) else "failure"
            line += f" vs {roll.target}{' or under' if roll.under else ''}: {verdict}"
        if roll.comment and roll.repeats == 1:
            line += f" · {style.escape(roll.comment)}"
        elif roll.comment and roll is not last:
            lines.append(style.escape(roll.comment))
        lines.append(line)
        last = roll
    return "\n".join(lines)


def working(result: Result, stats: Mapping[str, int] | None, style: Style, shown: int) -> str:
    """Write the part before the equals sign, showing at most `shown` dice of each group."""
    pieces, pools = result.roll.pieces, iter(result.pools)
    if not result.dropped:
        return _spelled(pieces, pools, stats, style, shown)
    # Markup cannot be nested, so a part that is struck out gets no other markup inside it.
    text, bare = "", Style("{}", "{}", style.escape)
    dropped = {index for span in result.dropped for index in span}
    for struck, run in groupby(range(len(pieces)), dropped.__contains__):
        part = _spelled([pieces[i] for i in run], pools, stats, bare if struck else style, shown)
        text += style.struck.format(part) if struck else part
    return text


def _spelled(
    pieces: list[str | Dice | Stat | Label],
    pools: Iterator[list[int] | list[Die]],
    stats: Mapping[str, int] | None,
    style: Style,
    shown: int,
) -> str:
    text = ""
    for piece in pieces:
        if isinstance(piece, Dice):
            pool = next(pools)
            rest = f" … {len(pool) - shown} more" if len(pool) > shown else ""
            text += f"{piece.spelling} ({_faces(piece, pool[:shown], style)}{rest})"
        elif isinstance(piece, Stat):
            text += f"{(stats or {})[piece.name]} {piece.name.upper()}"
        elif isinstance(piece, Label):
            text += f" {style.escape(f'[{piece.text}]')}"
        else:
            text += piece
    return text


def _faces(dice: Dice, pool: list[int] | list[Die], style: Style) -> str:
    if dice.plain:
        return " ".join(map(_FATE.__getitem__ if dice.fate else str, cast("list[int]", pool)))
    words = []
    for die in cast("list[Die]", pool):
        word = _FATE[die.face] if dice.fate else str(die.face)
        if die.exploded:
            word += "!"
        if die.value != die.face:
            word += f"→{die.value}"
        if die.struck:
            word = style.struck.format(word)
        elif dice.counted is not None and dice.worth(die.value):
            word = style.bold.format(word)
        words.append(word)
    return " ".join(words)
