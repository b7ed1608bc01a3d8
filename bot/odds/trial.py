"""A trial is one of several options to compare. All are played with the same sets of dice."""

from math import sqrt

from bot.odds.bout import Bouts, Opening, Stalemate
from bot.odds.margin import margin

SECONDS = 8.0
"""The time for all the trials of one command. It leaves the worker time to draw a chart."""


class Trial:
    def __init__(self, bouts: Bouts, side: str, seed: int, opening: Opening | None = None) -> None:
        self.bouts, self.opening = bouts, opening
        self._side, self._seed = side, seed
        self.fights = 0
        self._won = 0
        """Bit N of this number is set if fight N was won."""

    def play(self, stops_at: float) -> None:
        """Play one more fight, and record its result."""
        self.record(self.wins(self.fights, stops_at))

    def wins(self, number: int, stops_at: float) -> bool:
        """Play with the dice of this number. A draw or a stalemate does not count as a win."""
        self.bouts.tapes.rewind(f"{self._seed}/{number}")
        try:
            self.bouts.play(stops_at, self.opening)
        except Stalemate:
            return False
        return self._side in self.bouts.sides_up

    def record(self, won: bool) -> None:
        self._won |= won << self.fights
        self.fights += 1

    @property
    def chance(self) -> float:
        return self._won.bit_count() / self.fights

    def margin(self, among: int = 1) -> float:
        return margin(self._won.bit_count(), self.fights, among)

    def behind(self, other: "Trial") -> float:
        """Return how far this trial is behind the other, in standard errors.

        Only the sets of dice with which one of them won and the other lost are counted.
        """
        differ = (self._won ^ other._won) & ((1 << min(self.fights, other.fights)) - 1)
        lead = (differ & other._won).bit_count() - (differ & self._won).bit_count()
        return lead / sqrt(differ.bit_count()) if differ else 0.0
