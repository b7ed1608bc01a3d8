"""The practice table's dice show queued faces first, and record every face that is rolled."""

from collections import deque
from collections.abc import Callable

from bot.dice import DiceSource, GivenDice, SeededDice, SystemDice
from bot.refusal import Refusal


class LoadedDice(DiceSource):
    def __init__(self, seed: int | None) -> None:
        self._source = GivenDice((), SystemDice() if seed is None else SeededDice(seed))
        self._queued_before: list[int] = []
        self.rolled: list[int] = []

    @property
    def queue(self) -> deque[int]:
        return self._source.spare

    def begin_line(self) -> None:
        self.rolled, self._queued_before = [], list(self.queue)

    def take_back_line(self) -> None:
        self.rolled, self._source.spare = [], deque(self._queued_before)

    def roll(self, sides: int) -> int:
        return self._noted(lambda: self._source.roll(sides))

    def roll_fate(self) -> int:
        return self._noted(self._source.roll_fate)

    def _noted(self, roll: Callable[[], int]) -> int:
        try:
            self.rolled.append(roll())
        except Refusal as refusal:
            # This die cannot show the queued face. If it stayed, later rolls would fail too.
            self.queue.clear()
            self._queued_before = []
            raise Refusal(f"{refusal} The queued dice are cleared.") from None
        return self.rolled[-1]
