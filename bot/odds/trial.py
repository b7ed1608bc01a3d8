"""One of several things to compare, each played over the same numbered sets of dice."""

from math import sqrt

from bot.odds.bout import Bouts, Opening, Stalemate
from bot.odds.margin import margin

SECONDS = 8.0
"""For all the trials of one command, which leaves its worker time to start and to draw."""


class Trial:
    def __init__(self, bouts: Bouts, side: str, seed: int, opening: Opening | None = None) -> None:
        self.bouts, self.opening = bouts, opening
        self._side, self._seed = side, seed
        self.fights = 0
        self._won = 0
        """A bit for each fight."""

    def play(self, stops_at: float) -> None:
        """One more fight. A draw or a stalemate is no win."""
        self.bouts.tapes.rewind(f"{self._seed}/{self.fights}")
        try:
            self.bouts.play(stops_at, self.opening)
        except Stalemate:
            pass
        else:
            self._won |= (self._side in self.bouts.sides_up) << self.fights
        self.fights += 1

    @property
    def chance(self) -> float:
        return self._won.bit_count() / self.fights

    def margin(self, among: int = 1) -> float:
        return margin(self._won.bit_count(), self.fights, among)

    def behind(self, other: "Trial") -> float:
        """In standard errors, counting only the dice with which one won and the other did not."""
        differ = (self._won ^ other._won) & ((1 << min(self.fights, other.fights)) - 1)
        lead = (differ & other._won).bit_count() - (differ & self._won).bit_count()
        return lead / sqrt(differ.bit_count()) if differ else 0.0
