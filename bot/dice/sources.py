"""A dice source decides which face each die shows."""

import os
import random
import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from bot.refusal import Refusal


class DiceSource(ABC):
    @abstractmethod
    def roll(self, sides: int) -> int:
        """Return a face from 1 to `sides`."""

    def roll_fate(self) -> int:
        return self.roll(3) - 2


class SystemDice(DiceSource):
    """These dice use the operating system's random bytes.

    A random number above the last whole multiple of the sides is thrown away, because it would make
    the low faces more likely.
    """

    def __init__(self, read: Callable[[int], bytes] = os.urandom) -> None:
        self._read = read
        self._bytes: Iterator[int] = iter(())

    def roll(self, sides: int) -> int:
        if sides > 256:
            return self._roll_large(sides)
        fair = 256 - 256 % sides
        while True:
            for byte in self._bytes:
                if byte < fair:
                    return byte % sides + 1
            self._bytes = iter(self._read(1024))

    def _roll_large(self, sides: int) -> int:
        width = ((sides - 1).bit_length() + 7) // 8
        fair = 256**width - 256**width % sides
        while (draw := int.from_bytes(self._read(width))) >= fair:
            pass
        return draw % sides + 1


class SeededDice(DiceSource):
    """These dice always roll the same for the same seed. Practice and simulations use them."""

    def __init__(self, seed: int | str | None) -> None:
        self._random = random.Random(seed).random

    def roll(self, sides: int) -> int:
        return int(self._random() * sides) + 1


class GivenDice(DiceSource):
    """These dice show faces that someone has already rolled. When those run out, `then` rolls."""

    def __init__(self, faces: Iterable[int], then: DiceSource | None = None) -> None:
        self.spare = deque(faces)
        self._then = then

    def roll(self, sides: int) -> int:
        if not self.spare:
            return self._fallback().roll(sides)
        return self._take(1, sides, f"A d{sides}")

    def roll_fate(self) -> int:
        if not self.spare:
            return self._fallback().roll_fate()
        return self._take(-1, 1, "A Fate die")

    def _take(self, low: int, high: int, die: str) -> int:
        if not low <= self.spare[0] <= high:
            raise Refusal(
                f"{die} has no face {self.spare[0]}: it runs from {low} to {high}. "
                "Give the faces in the order in which the dice are rolled."
            )
        return self.spare.popleft()

    def _fallback(self) -> DiceSource:
        if self._then is None:
            raise Refusal("More dice were rolled than faces given.")
        return self._then


def parse_faces(text: str) -> tuple[int, ...]:
    words = text.replace("−", "-").replace(",", " ").split()
    for word in words:
        if not re.fullmatch(r"[+-]?\d{1,9}", word):
            raise Refusal(
                f"“{word[:40]}” is not a face of a die. Give whole numbers with spaces between, "
                "as in 15 5 6."
            )
    # Percentile dice show 00 for 100.
    return tuple(100 if word == "00" else int(word) for word in words)
