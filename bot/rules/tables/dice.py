"""The die of a table. It is a sum such as `2d6` or `1d8+1d12`, or dice read as digits."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from msgspec import Struct

from bot.dice import DiceSource
from bot.refusal import Refusal

DIGIT_DICE = ("d44", "d66", "d88", "d666")
"""These are read as digits. A die with 66 sides is spelled `1d66`."""
FROM_ZERO = {"d0-9": 10, "d00-99": 100}
"""On these dice the highest face is read as 0."""

_MOST_DICE, _MOST_SIDES, _MOST_SIDES_IN_A_SUM = 10, 10_000, 100
_TERM = r"(?:[1-9]\d?d[1-9]\d{0,4}|\d{1,4})"
_SUM = re.compile(rf"[1-9]\d?d[1-9]\d{{0,4}}(?:\+{_TERM}|-\d{{1,4}}){{0,9}}")


class TableDie(Struct, frozen=True):
    text: str
    sides: tuple[int, ...]
    bonus: int = 0

    def total(self, faces: Sequence[int]) -> int:
        if self.text in DIGIT_DICE:
            return int("".join(map(str, faces)))
        if self.text in FROM_ZERO:
            return faces[0] % self.sides[0]
        return sum(faces) + self.bonus

    def throw(self, dice: DiceSource) -> list[int]:
        return [dice.roll(sides) if sides > 1 else 1 for sides in self.sides]

    @property
    def totals(self) -> Sequence[int]:
        """Every total that the die can give, in order."""
        if self.text in DIGIT_DICE or self.text in FROM_ZERO:
            throws = product(*(range(1, sides + 1) for sides in self.sides))
            return sorted(map(self.total, throws))
        return range(len(self.sides) + self.bonus, sum(self.sides) + self.bonus + 1)

    def ways(self) -> Counter[int]:
        """Count the throws that give each total."""
        if self.text in DIGIT_DICE or self.text in FROM_ZERO:
            return Counter(self.totals)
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
    if not _SUM.fullmatch(text):
        raise Refusal(
            f"“{text[:40]}” cannot be a table's die. Use one such as d20, 2d6+1, d8+d12 or d66."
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
