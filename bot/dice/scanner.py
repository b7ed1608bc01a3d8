"""A cursor over a roll, blind to the ways of typing that make no difference."""

import re

from bot.dice.errors import DiceError

# One character for one, so that a position in the folded text is a position in the typed one.
_FOLD = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
    | {code: code - 0xFEE0 + 32 for code in range(0xFF21, 0xFF3B)}
    | dict(zip(map(ord, "−–—‐‑×÷"), map(ord, "-----*/"), strict=True))
)
_PASTED = re.compile(r"[/!]r(?:oll)?(?:\s+dice:|(?![a-z]))\s*", re.IGNORECASE)
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\u2060\ufeff\ud800-\udfff]")


class Scanner:
    def __init__(self, typed: str) -> None:
        text = _unwrap(" ".join(_UNSEEN.sub("", typed).split()))
        if pasted := _PASTED.match(text):
            text = _unwrap(text[pasted.end() :])
        self.text = text.replace("≥", ">=").replace("≤", "<=")
        self.folded = self.text.translate(_FOLD)
        self.at = 0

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
