"""Warn about rolls that are valid but probably do not mean what the user wanted."""

import re
from collections.abc import Iterator

from bot.dice import words
from bot.dice.errors import DiceError
from bot.dice.scanner import fold
from bot.dice.tree import Command, Dice, Roll

_ADVICE = "Put it before the words, or put the words in brackets, as in 1d8[fire]+2."
_IN_SIX = re.compile(r"in[- ][0-9]", re.I)


def cautions(command: Command) -> list[str]:
    """Return the warnings to show beside a result. They are plain text that quotes the user."""
    found = [
        f"“{hidden}” is part of the comment, so it was not counted. {_ADVICE}"
        for roll in command.rolls
        if (hidden := _hidden_modifier(roll))
    ][:1]
    pools = (dice for roll in command.rolls for dice in roll.dice)
    found += [caution for dice in pools for caution in _pointless_count(dice)][:1]
    if any(dice.sides == 66 for roll in command.rolls for dice in roll.dice):
        found.append("d66 is one die of 66 sides. For two d6 read as digits, write d6*10+d6.")
    if factor := next((roll.small_x for roll in command.rolls if roll.small_x), None):
        found.append(f"x{factor} multiplies. To roll several times, write {factor}x in front.")
    if any(not roll.dice and _IN_SIX.match(roll.comment or "") for roll in command.rolls):
        found.append("That rolls no dice. For a chance, write it with hyphens, as in 2-in-6.")
    return found


def refuse_hidden_modifier(command: Command) -> None:
    """Refuse a comment that hides a modifier, as `1d8 fire +2` does.

    Call this on damage, healing or odds that a user has typed. For an `Amount`, pass its `command`.
    Never call it on stored text, which was accepted once and must go on working.
    """
    for roll in command.rolls:
        if hidden := _hidden_modifier(roll):
            raise DiceError(
                f"“{hidden}” is part of the comment, so it would not be counted. {_ADVICE}"
            )


def _hidden_modifier(roll: Roll) -> str:
    if not roll.comment:
        return ""
    comment = fold(roll.comment)
    mentions = words.MENTIONED_ADVANTAGE.finditer(comment)
    unrolled = (it for it in mentions if not _keeps(roll, it[0].startswith("adv") != roll.under))
    found = words.MODIFIER.search(comment) or next(unrolled, None)
    return roll.comment[found.start() : found.end()][:20] if found else ""


def _keeps(roll: Roll, highest: bool) -> bool:
    selections = (selection for dice in roll.dice for selection in dice.selections)
    return roll.has_sets or any((it.keep == it.highest) == highest for it in selections)


def _pointless_count(dice: Dice) -> Iterator[str]:
    if dice.counted is None or dice.counted.comparison == "=":
        return
    matches = {dice.clamp(face) in dice.counted for face in (dice.faces[0], dice.faces[-1])}
    if len(matches) == 1:
        comparison, number = dice.counted.comparison, dice.counted.number
        target = {"<=": "under ", ">=": "vs "}.get(comparison, f"vs {comparison}")
        bare = Dice(dice.count, dice.sides, dice.fate).spell()
        yield (
            f"{dice.spelling[:40]} counts dice, and {'every' if True in matches else 'no'} die "
            f"matches. To compare their total, write {bare} {target}{str(number)[:20]}."
        )
