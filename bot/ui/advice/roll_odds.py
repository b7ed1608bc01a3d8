"""The odds of a roll in words and a chart."""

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
    """Never rounds to certain or impossible what is neither."""
    if 0 < chance < 0.0001 or 0.9999 < chance < 1:
        return "under 0.01%" if chance < 0.5 else "over 99.99%"
    return f"{float(chance):.2%}".replace(".00", "")


def exactly(chance: Fraction) -> str:
    return f" ({chance})" if 1 < chance.denominator < 10**7 else ""


def describe(it: Distribution) -> str:
    low, high = it.between(Fraction(1, 20))
    lines = [
        f"{bold(clip(it.dice, 200))}: mean **{float(it.mean):,.2f}**, standard deviation "
        f"{math.sqrt(it.variance):,.2f}. At least nine rolls in ten come to {low:,} to {high:,}."
    ]
    for target, way, chance_of in (
        (it.target, "more", it.at_least),
        (it.under, "under", it.at_most),
    ):
        if target is not None:
            chance = chance_of(target)
            fraction = "" if it.samples or it.cut_off else exactly(chance)
            lines.append(f"{target:,} or {way}: **{percent(chance)}**{fraction}.")
    if it.samples:
        lines.append(
            f"-# An estimate from {it.samples:,} rolls, as it is too large to solve exactly. "
            f"Chances are within {it.margin * 100:.1f} points at 95% confidence."
        )
    elif it.cut_off:
        lines.append(
            f"-# Exact up to a cut-off of {counted(it.cut_off, 'explosion')} in a row. The chance "
            f"left beyond it is {float(it.beyond):.1e}."
        )
    else:
        lines.append(f"-# Exact. From {min(it.weights.of):,} to {max(it.weights.of):,}.")
    return "\n".join(lines)


def roll_odds(dice: str, found: list[Distribution]) -> Message:
    text = "\n".join(map(describe, found)) + warnings(parse(dice))
    alt = clip(f"A bar chart of the chance of each total. {plain(text)}", 1000)
    return fitted(
        text, Message(files=[File("odds.png", charts.distribution_chart(found[:4]), alt)])
    )
