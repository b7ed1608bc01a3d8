"""The reply to a roll on a table."""

from bot.services.tables.rolling import Result, Rolled
from bot.ui.kit.message import Control, File, Message
from bot.ui.kit.text import CONTENT, bold, escape, length, paginate, plain, signed

REVEAL = Control("table-reveal")
WHOLE = "rolls.txt"
"""The file that has all of a result that is too long for a message."""

# This leaves room for a line that says whose roll it is.
_ROOM = CONTENT - 150


def rolled(roll: Rolled, *, private: bool, before: str = "") -> Message:
    """Word a roll. `before` is Markdown that goes above it."""
    die = roll.table.die + (signed(roll.bonus) if roll.bonus else "")
    title = f"🎲 {bold(roll.table.name)} · {die}{' (given)' if roll.given else ''}"
    if len(roll.results) == 1:
        (result,) = roll.results
        lines = [f"{title} → {_totals(result)}", *_cells(result)]
    else:
        lines = [title, *(f"{_totals(one)} → {' · '.join(_cells(one))}" for one in roll.results)]
    if roll.spare:
        lines.append(f"-# Faces not used: {' '.join(map(str, roll.spare[:20]))}")
    text = "\n".join([*before.splitlines(), *lines])
    if length(text) <= _ROOM:
        return Message(text, private=private)
    first = paginate(text.splitlines(), _ROOM // 2 - 40)[:2]
    shown = "\n".join(line for page in first for line in page)
    files = [File(WHOLE, plain(text).encode())]
    return Message(f"{shown}\n-# … All of it is in the file.", files=files, private=private)


def _totals(result: Result) -> str:
    return f"**{', '.join(map(str, result.totals))}**"


def _cells(result: Result) -> list[str]:
    return [
        f"{bold(cell.heading)}: {escape(cell.shown)}" if cell.heading else escape(cell.shown)
        for cell in result.cells
    ] or ["(The row is empty.)"]
