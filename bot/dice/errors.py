"""A dice error is a refusal that points at the place in the roll where the problem is."""

from bot.refusal import Refusal

_BEFORE, _AFTER = 22, 10


class DiceError(Refusal):
    def __init__(self, problem: str, text: str = "", position: int = 0) -> None:
        super().__init__(problem, text, position)
        self.problem = problem
        self.text = text
        self.position = position

    @property
    def pointer(self) -> str:
        """Show the roll with a ^ under the problem. It fits a phone, in a fixed-width font."""
        if not self.text:
            return ""
        start, end = max(0, self.position - _BEFORE), self.position + _AFTER
        left = ("…" if start else "") + self.text[start : self.position]
        right = self.text[self.position : end] + ("…" if end < len(self.text) else "")
        return f"{left}{right}\n{' ' * len(left)}^"

    def __str__(self) -> str:
        return f"{self.problem}\n{self.pointer}".rstrip()
