"""The die of a table. It is a sum such as `2d6` or `1d8+1d12`, or dice read as digits."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import prod

from msgspec import Struct

from bot.dice import DiceSource
from bot.refusal import Refusal

DIGIT_DICE = ("d44", "d66", "d88", "d666")
"""These are read as digits. A die with 66 sides is spelled `1d66`."""
FROM_ZERO = {"d0-9": 10, "d00-99": 100}
"""On these dice the highest face is read as 0."""

_MOST_DICE, _MOST_SIDES, _MOST_SIDES_IN_A_SUM = 10, 10_000, 100
_MOST_THROWS = 10_000
"""Up to this many throws are counted one by one. Dice that keep some faces must stay within it."""
_KEEPING = re.compile(r"([2-9])d([1-9]\d?)k([hl]?)([1-9]?)([+-]\d{1,4})?")
_TERM = r"(?:[1-9]\d?d[1-9]\d{0,4}|\d{1,4})"
_SUM = re.compile(rf"[1-9]\d?d[1-9]\d{{0,4}}(?:\+{_TERM}|-\d{{1,4}}){{0,9}}")


class TableDie(Struct, frozen=True):
    text: str
    sides: tuple[int, ...]
    bonus: int = 0
    kept: slice | None = None
    """Which of the sorted faces count, for a die such as `2d6kh1`."""

    def total(self, faces: Sequence[int]) -> int:
        if self.text in DIGIT_DICE:
            return int("".join(map(str, faces)))
        if self.text in FROM_ZERO:
            return faces[0] % self.sides[0]
        return sum(sorted(faces)[self.kept] if self.kept else faces) + self.bonus

    def throw(self, dice: DiceSource) -> list[int]:
        return [dice.roll(sides) if sides > 1 else 1 for sides in self.sides]

    @property
    def totals(self) -> Sequence[int]:
        """Every total that the die can give, in order."""
        if self.text in DIGIT_DICE or self.text in FROM_ZERO:
            return sorted(self.ways())
        return range(self.total([1] * len(self.sides)), self.total(self.sides) + 1)

    def ways(self) -> Counter[int]:
        """Count the throws that give each total."""
        if prod(self.sides) <= _MOST_THROWS:
            return Counter(map(self.total, product(*(range(1, top + 1) for top in self.sides))))
        ways = Counter([self.bonus])
        for sides in self.sides:
            before, ways = ways, Counter[int]()
            for (total, count), face in product(before.items(), range(1, sides + 1)):
                ways[total + face] += count
        return ways


@lru_cache(maxsize=256)
def table_die(text: str) -> TableDie:
    """Read a die in its stored spelling, which has no spaces and always gives a count."""
    if text in DIGIT_DICE:
        return TableDie(text, tuple(map(int, text[1:])))
    if text in FROM_ZERO:
        return TableDie(text, (FROM_ZERO[text],))
    if (keeping := _KEEPING.fullmatch(text)) and int(keeping[2]) ** int(keeping[1]) <= _MOST_THROWS:
        keep = int(keeping[4] or 1)
        kept = slice(keep) if keeping[3] == "l" else slice(-keep, None)
        return TableDie(text, (int(keeping[2]),) * int(keeping[1]), int(keeping[5] or 0), kept)
    if not _SUM.fullmatch(text):
        raise Refusal(
            f"“{text[:40]}” cannot be a table's die. Use one such as d20, 2d6+1, d8+d12, 2d6kh1 "
            "or d66."
        )
    sides: list[int] = []
    bonus = 0
    for term in re.findall(r"[+-]?[^+-]+", text):
        count, _, size = term.partition("d")
        if size:
            sides += [int(size)] * int(count)
        else:
            bonus += int(count)
    largest = _MOST_SIDES if len(sides) == 1 else _MOST_SIDES_IN_A_SUM
    if len(sides) > _MOST_DICE or max(sides) > largest:
        raise Refusal(
            f"{text} is too large. A table has one die of up to {_MOST_SIDES:,} sides, or up to "
            f"{_MOST_DICE} dice of up to {_MOST_SIDES_IN_A_SUM} sides."
        )
    return TableDie(text, tuple(sides), bonus)
