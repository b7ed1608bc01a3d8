"""An amount is one roll that gives a quantity, such as damage or healing."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from bot.dice.bounds import bounds, may_divide_by_zero
from bot.dice.errors import DiceError
from bot.dice.parser import parse
from bot.dice.render import Style, working
from bot.dice.roller import roll
from bot.dice.sources import DiceSource, GivenDice
from bot.dice.tree import Command, Dice, Roll, Stat

_MOST_CHARACTERS = 60
_SHOWN = 20


class Amount(Struct):
    text: str
    """This is the roll as it was understood. Parsing it gives the same amount again."""
    command: Command
    uses_stats: bool
    lone_die: int
    """If the amount is one plain die, this is its number of sides. Otherwise it is 0."""

    @property
    def highest(self) -> int:
        """Return the highest total with any stats, assuming that no die explodes twice."""
        return bounds(self.command.rolls[0].root)[1]

    @property
    def may_divide_by_zero(self) -> bool:
        return may_divide_by_zero(self.command.rolls[0].root)

    def with_stats(self, stats: Mapping[str, int]) -> "Amount":
        if not self.uses_stats:
            return self
        (only,) = self.command.rolls
        filled = Roll(0, [str(stats[p.name]) if isinstance(p, Stat) else p for p in only.pieces])
        return _amount(parse(filled.spell()))

    def total(self, source: DiceSource) -> int:
        if self.lone_die:
            return source.roll(self.lone_die)
        return roll(self.command, source).results[0].total

    def describe(self, faces: Sequence[int], style: Style) -> str:
        """Write out the roll with these faces, as in `2d6 (3 4) + 1`."""
        return working(roll(self.command, GivenDice(faces)).results[0], None, style, _SHOWN)


@lru_cache(maxsize=512)
def parse_amount(text: str) -> Amount:
    """Parse one roll or a number.

    This also reads stored text. For text that a user has just typed, call `refuse_hidden_modifier`
    as well.
    """
    command = parse(text)
    first = command.rolls[0]
    if len(command.rolls) > 1 or first.repeats > 1 or first.target is not None:
        raise DiceError("Give one roll or a number here, as in 2d6+1: no repeats, ; or target.")
    amount = _amount(command)
    if len(amount.text.replace(" ", "")) > _MOST_CHARACTERS:
        raise DiceError(f"Dice here have at most {_MOST_CHARACTERS} characters. Shorten them.")
    return amount


def _amount(command: Command) -> Amount:
    (only,) = command.rolls
    root = only.root
    sides = root.sides if isinstance(root, Dice) and root.spelling == f"1d{root.sides}" else 0
    text = only.spell() + (f" # {only.comment}" if only.comment else "")
    return Amount(text, command, only.uses_stats, sides)
