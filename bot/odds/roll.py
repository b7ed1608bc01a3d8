"""Find the chance of every total of a roll. If the roll is too large, make an estimate."""

import time
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from bot.dice import Command, SeededDice, parse, refuse_hidden_modifier, roll
from bot.dice.scores import aim
from bot.dice.tree import Roll
from bot.odds.margin import widest_margin
from bot.refusal import Refusal
from bot.rules.chances import totals
from bot.rules.chances.weights import TooLarge, Weights

_SAMPLES = 200_000
_SECONDS = 2.0


class Distribution(Struct):
    dice: str
    weights: Weights
    target: int | None = None
    cut_off: int = 0
    """This many explosions in a row were counted. Longer chains are left out."""
    samples: int = 0
    """An estimate was made from this many rolls. It is 0 if the chances are exact."""
    under: int | None = None
    """The roll succeeds at this total or below. It is used instead of `target`."""

    @property
    def chances(self) -> dict[int, Fraction]:
        total = self.weights.total
        return {value: Fraction(weight, total) for value, weight in sorted(self.weights.of.items())}

    @property
    def beyond(self) -> Fraction:
        """Return the chance of the totals that the cut-off left out."""
        return 1 - Fraction(sum(self.weights.of.values()), self.weights.total)

    @property
    def mean(self) -> Fraction:
        return self._moment(1)

    @property
    def variance(self) -> Fraction:
        return self._moment(2) - self.mean**2

    @property
    def margin(self) -> float:
        return widest_margin(self.samples) if self.samples else 0.0

    def at_least(self, target: int) -> Fraction:
        reaching = (weight for value, weight in self.weights.of.items() if value >= target)
        return Fraction(sum(reaching), self.weights.total)

    def at_most(self, target: int) -> Fraction:
        return 1 - self.beyond - self.at_least(target + 1)

    def between(self, tail: Fraction) -> tuple[int, int]:
        """Return the range of totals that leaves a chance of at most `tail` on each side."""
        values, ends = sorted(self.weights.of), []
        allowed = sum(self.weights.of.values()) * tail.numerator // tail.denominator
        for order in (values, values[::-1]):
            passed = 0
            for value in order:
                passed += self.weights.of[value]
                if passed > allowed:
                    ends.append(value)
                    break
        return ends[0], ends[1]

    def bars(self, most: int) -> list[tuple[int, int, float]]:
        """Group the totals into at most `most` equal ranges, each as (low, high, chance).

        If there are many totals, the very unlikely ones at both ends are left out.
        """
        low, high = min(self.weights.of), max(self.weights.of)
        if high - low >= most or self.cut_off:
            low, high = self.between(Fraction(1, 2000))
        step = (high - low) // most + 1
        sums = [0] * ((high - low) // step + 1)
        for value, weight in self.weights.of.items():
            if 0 <= (index := (value - low) // step) < len(sums):
                sums[index] += weight
        total = self.weights.total
        return [(low + i * step, low + (i + 1) * step - 1, w / total) for i, w in enumerate(sums)]

    def _moment(self, power: int) -> Fraction:
        weights = self.weights.of
        return Fraction(sum(v**power * w for v, w in weights.items()), sum(weights.values()))


def solve(
    dice: str, stats: Mapping[str, int] | None = None, target: int | None = None
) -> list[Distribution]:
    """Parse what a user typed, and return the distribution of each roll in it."""
    command = parse(dice)
    refuse_hidden_modifier(command)
    return distributions(command, stats, target)


def distributions(
    command: Command, stats: Mapping[str, int] | None = None, target: int | None = None
) -> list[Distribution]:
    """Return one distribution for each different roll in the command."""
    aimed = [aim(each, stats) for each in command.rolls]
    rolls = {(each.spell(), each.target, each.under): each for each in aimed}.values()
    found = [_solve(each, stats, _SECONDS / len(rolls)) for each in rolls]
    for distribution, each in zip(found, rolls, strict=True):
        if each.under and target is None:
            distribution.under = each.target
        else:
            distribution.target = each.target if target is None else target
        if max(map(abs, (min(distribution.weights.of), max(distribution.weights.of)))) > 10**100:
            raise Refusal("That roll's totals run to over 100 digits. Use smaller numbers.")
    return found


def _solve(each: Roll, stats: Mapping[str, int] | None, seconds: float) -> Distribution:
    try:
        weights, cut_off = totals.solve(each.root, stats, time.monotonic() + 2 * seconds)
    except TooLarge:
        return _estimate(each, stats, seconds)
    exact = Distribution(each.spell(), weights, cut_off=cut_off)
    return _estimate(each, stats, seconds) if cut_off and exact.beyond > 0.001 else exact


def _estimate(each: Roll, stats: Mapping[str, int] | None, seconds: float) -> Distribution:
    once, dice = Command("", [Roll(each.root, each.pieces)]), SeededDice(0)
    seen: Counter[int] = Counter()
    samples, stops_at = 0, time.monotonic() + seconds
    while samples < _SAMPLES and (samples < 10 or time.monotonic() < stops_at):
        seen[roll(once, dice, stats).results[0].total] += 1
        samples += 1
    return Distribution(each.spell(), Weights(dict(seen), samples), samples=samples)
