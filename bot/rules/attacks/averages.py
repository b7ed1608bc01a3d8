"""Rough values, for choosing with no time to simulate."""

from functools import lru_cache

from bot.dice import SeededDice, parse_amount

_SAMPLES = 400


@lru_cache(maxsize=1024)
def average(damage: str, reduction: int = 0) -> float:
    """From a fixed sample, which any dice allow."""
    amount, dice = parse_amount(damage), SeededDice(0)
    if amount.lone_die:
        totals = list(range(1, amount.lone_die + 1, 1 + amount.lone_die // _SAMPLES))
    else:
        thrown = sum(it.count for it in amount.command.rolls[0].dice)
        samples = max(4, _SAMPLES // max(1, thrown) ** 2)
        totals = [amount.total(dice) for _ in range(samples)]
    return sum(max(0, total - reduction) for total in totals) / len(totals)
