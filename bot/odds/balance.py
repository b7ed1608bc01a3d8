"""Finds the number of foes that gives the party a wanted chance of winning."""

import math
import time
from typing import Literal

from msgspec import Struct

from bot.dice import SeededDice
from bot.odds.bout import Bouts, OutOfTime
from bot.odds.opposition import Opposition
from bot.odds.simulation import MARGIN, require_roller, too_long
from bot.odds.trial import SECONDS, Trial
from bot.rules.fight import Fight, freeze
from bot.rules.tactics.plans import Plan

USUAL_CHANCE = 70

# These are numbers of fights at one count of foes: in one step, to choose the direction of the
# search, for a point on the chart, and at most for a count that is nearly as good as the best.
_STEP, _SEARCHING, _CHARTED, _RIVAL = 20, 200, 240, 1200
_BUDGET = 6000


class Point(Struct):
    count: int
    wins: float
    margin: float
    fallen: float
    """The average number of PCs who are up now and down at the end."""
    fights: int


class Balance(Struct):
    chosen: Point
    curve: list[Point]
    """The results for the counts around the chosen one, in order."""
    limit: Literal["too many", "too few"] | None
    """Set if even one foe is too many, or if the most that can be added are too few."""
    fights: int
    out_of_time: bool
    without: Point | None = None
    """The result with none of this foe. It is set only if the other foes are already too many."""


class _WatchedDice(SeededDice):
    used = False

    def roll(self, sides: int) -> int:
        self.used = True
        return super().roll(sides)


class _Count(Trial):
    def __init__(self, foes: Opposition, count: int, plan: Plan, seed: int) -> None:
        self.foes, self.count, self.fallen = foes, count, 0
        self._dice = _WatchedDice(seed)
        super().__init__(Bouts(self._start(), str(seed), plan), foes.party, seed)
        up = [
            fighter
            for fighter in foes.fight.fighters.values()
            if fighter.side == foes.party and fighter.status == "up"
        ]
        self._pcs = [fighter.id for fighter in up if fighter.owner is not None] or [
            fighter.id for fighter in up
        ]

    def _start(self) -> Fight:
        return self.foes.with_count(self.count, self._dice)

    def play(self, stops_at: float) -> None:
        # Adding or removing foes may roll hit points or morale. Each fight needs its own rolls.
        if self._dice.used:
            self.bouts.start = freeze(self._start())
        super().play(stops_at)
        fighters = self.bouts.fight.fighters
        self.fallen += sum([fighters[pc].status != "up" for pc in self._pcs])

    @property
    def point(self) -> Point:
        return Point(self.count, self.chance, self.margin(), self.fallen / self.fights, self.fights)


class _Search:
    def __init__(
        self,
        foes: Opposition,
        wanted: float,
        plan: Plan,
        fights: int | None,
        seed: int,
        ends: float,
    ) -> None:
        self.foes, self.wanted, self.plan, self.seed = foes, wanted, plan, seed
        self.fights, self.stops_at = fights, ends
        self.tried: dict[int, _Count] = {}

    @property
    def spent(self) -> int:
        return sum(trial.fights for trial in self.tried.values())

    def at(self, count: int, fights: int = _STEP) -> _Count:
        if count not in self.tried:
            self.tried[count] = _Count(self.foes, count, self.plan, self.seed)
        trial = self.tried[count]
        while trial.fights < (self.fights or fights):
            trial.play(self.stops_at)
        return trial

    def off(self, trial: Trial) -> float:
        return abs(trial.chance - self.wanted)

    def is_too_hard(self, trial: Trial) -> bool:
        return trial.chance + trial.margin() < self.wanted

    def is_easy(self, count: int) -> bool:
        trial = self.at(count)
        while not self.fights and trial.fights < _SEARCHING and self.off(trial) < trial.margin(4):
            self.at(count, trial.fights + _STEP)
        return trial.chance >= self.wanted

    def last_easy(self) -> int:
        """Return the highest count that is easy enough, or 0. It doubles a guess, then bisects."""
        most, easy = self.foes.most, 0
        party = sum(
            fighter.side == self.foes.party for fighter in self.foes.fight.fighters.values()
        )
        hard = min(most, len(self.foes.present) or party)
        while self.is_easy(hard):
            if hard == most:
                return most
            easy, hard = hard, min(most, hard * 2)
        while hard - easy > 1:
            middle = (easy + hard) // 2
            easy, hard = (middle, hard) if self.is_easy(middle) else (easy, middle)
        return easy

    def nearest(self, count: int) -> int:
        """Move to the next count while that is nearer the wanted chance.

        Close calls get more fights.
        """
        fights = _SEARCHING
        while True:
            own = self.at(count, fights)
            other = count + (1 if own.chance >= self.wanted else -1)
            rival = self.at(other, _CHARTED) if 1 <= other <= self.foes.most else own
            lead = self.off(rival) - self.off(own)
            more = not self.fights and self.spent < _BUDGET
            if more and abs(lead) < rival.margin() and rival.fights < min(own.fights, _RIVAL):
                self.at(other, rival.fights + _SEARCHING)
            elif lead < 0:
                count = other
            elif more and own.margin() > MARGIN:
                fights = own.fights + _SEARCHING
            else:
                return count


def balance(
    foes: Opposition,
    chance: float = USUAL_CHANCE,
    plan: Plan = "attack",
    *,
    fights: int | None = None,
    seed: int = 0,
    seconds: float = SECONDS,
) -> Balance:
    """Find the count of foes that is nearest to `chance`, which is in per cent.

    If `fights` is given, each count that is tried gets that many fights, with no time limit.
    """
    require_roller(foes.fight)
    ends = math.inf if fights else time.perf_counter() + seconds
    search, count, out_of_time = _Search(foes, chance / 100, plan, fights, seed, ends), 0, False
    try:
        count = search.nearest(max(1, search.last_easy()))
        for other in _around(count, foes.most):
            search.at(other, _CHARTED)
        if count == 1 and foes.has_company and search.is_too_hard(search.at(1)):
            search.at(0, _CHARTED)
    except OutOfTime:
        out_of_time = True
    without = search.tried.pop(0, None)
    played = {count: trial for count, trial in sorted(search.tried.items()) if trial.fights}
    if not played:
        raise too_long(seconds)
    chosen = played.get(count) or min(
        played.values(),
        key=lambda trial: (
            search.off(trial),
            -trial.count if trial.chance >= search.wanted else trial.count,
        ),
    )
    limit: Literal["too many", "too few"] | None = None
    if chosen.count == 1 and search.is_too_hard(chosen):
        limit = "too many"
    elif chosen.count == foes.most and chosen.chance - chosen.margin() > search.wanted:
        limit = "too few"
    shown = played if out_of_time else _around(count, foes.most)
    curve = [played[number].point for number in shown]
    found = Balance(chosen.point, curve, limit, search.spent, out_of_time)
    if without and without.fights and without.chance < search.wanted:
        found.without = without.point
    return found


def _around(count: int, most: int) -> list[int]:
    step = max(1, count // 6)
    return [
        other for other in range(count - 3 * step, count + 3 * step, step) if 1 <= other <= most
    ]
