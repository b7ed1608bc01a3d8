"""Reads the `damage` option of `/attack`, which changes the damage of each hit."""

import re
from contextlib import suppress

from bot.refusal import Refusal
from bot.rules.sheets.amounts import read_amount
from bot.rules.sheets.fields import wrong_value
from bot.rules.sheets.names import fold, tidy

_WORDS = {"double": "x2", "triple": "x3", "halved": "half", "/2": "half", "1/2": "half"}
_TIMES = re.compile(r"[x×*] ?([2-9]|10)|([2-9]|10) ?[x×]")


def read_change(typed: str) -> str:
    """Return `half`, a factor such as `x2`, or an amount with its sign, such as `+1d6`."""
    text = re.sub("[−–]", "-", tidy(typed))
    word = _WORDS.get(fold(text), fold(text))
    if word == "half":
        return word
    if times := _TIMES.fullmatch(word):
        return f"x{times[1] or times[2]}"
    if text.startswith(("+", "-")):
        with suppress(Refusal):
            amount = read_amount(text[1:] if text[0] == "+" else text)
            if not amount.may_divide_by_zero:
                return amount.text if amount.text[0] == "-" else f"+{amount.text}"
    raise wrong_value(typed, "damage", "x2, half, or an amount with its sign, such as +1d6 or -1")
