"""Move through the text of a roll, ignoring case, extra spaces and look-alike characters."""

import re

from bot.dice.errors import DiceError

# Each character maps to exactly one, so positions in the folded and the typed text are the same.
_FOLD = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
    | {code: code - 0xFEE0 + 32 for code in range(0xFF21, 0xFF3B)}
    | dict(zip(map(ord, "−–—‐‑×÷"), map(ord, "-----*/"), strict=True))
)
_PASTED = re.compile(r"[/!]r(?:oll)?(?:\s+dice:|(?![a-z]))\s*", re.IGNORECASE)
# Invisible characters are removed. Those that change the direction of text could make a comment
# look like a part of the result.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\u200b\u2060\ufeff\ud800-\udfff"
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"
)


def fold(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_FOLD)


class Scanner:
    def __init__(self, typed: str) -> None:
        text = _unwrap(" ".join(_UNSEEN.sub("", typed).split()))
        if pasted := _PASTED.match(text):
            text = _unwrap(text[pasted.end() :])
        self.text = text.replace("≥", ">=").replace("≤", "<=")
        self.folded = fold(self.text)
        self.at = 0

    @property
    def done(self) -> bool:
        return self.at == len(self.folded)

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.folded, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.folded, self.at):
            self.at = found.end()
        return found

    def error(self, problem: str, at: int | None = None) -> DiceError:
        at = self.at if at is None else at
        return DiceError(problem, self.text, at + self.text.startswith(" ", at))


def _unwrap(text: str) -> str:
    return text.strip("` ") if text.startswith("`") and text.endswith("`") else text
