"""Average damage, for choosing a move without running a simulation."""

from functools import lru_cache

from bot.dice import SeededDice, parse_amount

_SAMPLES = 400


@lru_cache(maxsize=1024)
def average(damage: str, reduction: int = 0) -> float:
    """Estimate the average damage after a reduction. It uses a fixed sample, so any dice work."""
    amount, dice = parse_amount(damage), SeededDice(0)
    if amount.lone_die:
        totals = list(range(1, amount.lone_die + 1, 1 + amount.lone_die // _SAMPLES))
    else:
        thrown = sum(pool.count for pool in amount.command.rolls[0].dice)
        samples = max(4, _SAMPLES // max(1, thrown) ** 2)
        totals = [amount.total(dice) for _ in range(samples)]
    return sum(max(0, total - reduction) for total in totals) / len(totals)
