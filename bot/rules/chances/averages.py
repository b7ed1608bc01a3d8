"""Average damage, for choosing a move without running a simulation."""

from contextlib import suppress
from functools import lru_cache

from bot.dice import Amount, SeededDice, parse_amount
from bot.rules.chances import totals
from bot.rules.chances.weights import TooLarge, Weights, gather
from bot.rules.referee import bounded

# A table waits while these are worked out, so larger rolls are sampled.
_MOST_FACES, _MOST_TO_KEEP_FROM = 600, 12
_DICE_SAMPLED = 2000


@lru_cache(maxsize=1024)
def average(damage: str, reduction: int = 0, added: int = 0) -> float:
    """Return the mean of the dice and `added`, which are at least 1, after a reduction."""
    weights = _weights(damage).of
    dealt = (
        max(0, max(1, bounded(total) + added) - reduction) * ways for total, ways in weights.items()
    )
    return sum(dealt) / sum(weights.values())


@lru_cache(maxsize=256)
def _weights(damage: str) -> Weights:
    amount = parse_amount(damage)
    (roll,) = amount.command.rolls
    kept_from = sum(pool.count for pool in roll.dice if pool.selections)
    faces = sum(pool.count * len(pool.faces) for pool in roll.dice)
    if faces <= _MOST_FACES and kept_from <= _MOST_TO_KEEP_FROM and not amount.may_divide_by_zero:
        with suppress(TooLarge):
            return totals.solve(roll.root)[0]
    return _sampled(amount, max(2, _DICE_SAMPLED // max(1, sum(pool.count for pool in roll.dice))))


def _sampled(amount: Amount, pairs: int) -> Weights:
    """Roll in pairs with opposite faces, so that the mean of any plain sum is still exact."""
    sources = SeededDice(0), _OppositeDice(0)
    return gather(((amount.total(dice), 1) for dice in sources for _ in range(pairs)), 2 * pairs)


class _OppositeDice(SeededDice):
    def roll(self, sides: int) -> int:
        return sides + 1 - super().roll(sides)
