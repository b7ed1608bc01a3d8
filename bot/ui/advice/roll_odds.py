"""Show the odds of a roll in words and a chart."""

import math
from fractions import Fraction

from bot.dice import parse
from bot.odds.roll import Distribution
from bot.ui.advice import charts
from bot.ui.fight.replies import fitted
from bot.ui.kit.message import File, Message
from bot.ui.kit.text import bold, clip, counted, plain
from bot.ui.rolls.results import warnings


def percent(chance: Fraction | float) -> str:
    """Write a chance as a percentage. It is never rounded to 0% or to 100%."""
    if 0 < chance < 0.0001 or 0.9999 < chance < 1:
        return "under 0.01%" if chance < 0.5 else "over 99.99%"
    return f"{float(chance):.2%}".replace(".00", "")


def exactly(chance: Fraction) -> str:
    """Write the chance as a fraction in brackets, unless the fraction is too long to be useful."""
    return f" ({chance})" if 1 < chance.denominator < 10**7 else ""


def describe(roll: Distribution) -> str:
    low, high = roll.between(Fraction(1, 20))
    lines = [
        f"{bold(clip(roll.dice, 200))}: mean **{float(roll.mean):,.2f}**, standard deviation "
        f"{math.sqrt(roll.variance):,.2f}. At least nine rolls in ten come to {low:,} to {high:,}."
    ]
    for target, direction, chance_of in (
        (roll.target, "more", roll.at_least),
        (roll.under, "under", roll.at_most),
    ):
        if target is not None:
            chance = chance_of(target)
            fraction = "" if roll.samples or roll.cut_off else exactly(chance)
            lines.append(f"{target:,} or {direction}: **{percent(chance)}**{fraction}.")
    if roll.samples:
        lines.append(
            f"-# An estimate from {roll.samples:,} rolls, as it is too large to solve exactly. "
            f"Chances are within {roll.margin * 100:.1f} points at 95% confidence."
        )
    elif roll.cut_off:
        lines.append(
            f"-# Exact up to a cut-off of {counted(roll.cut_off, 'explosion')} in a row. The "
            f"chance left beyond it is {float(roll.beyond):.1e}."
        )
    else:
        lines.append(f"-# Exact. From {min(roll.weights.of):,} to {max(roll.weights.of):,}.")
    return "\n".join(lines)


def roll_odds(dice: str, found: list[Distribution]) -> Message:
    text = "\n".join(map(describe, found)) + warnings(parse(dice))
    alt = clip(f"A bar chart of the chance of each total. {plain(text)}", 1000)
    return fitted(
        text, Message(files=[File("odds.png", charts.distribution_chart(found[:4]), alt)])
    )
