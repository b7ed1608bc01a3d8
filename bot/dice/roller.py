"""Roll a parsed tree. The result records every die."""

import operator
from collections.abc import Callable, Mapping

from msgspec import Struct

from bot.dice.errors import DiceError
from bot.dice.scores import aim
from bot.dice.sources import DiceSource
from bot.dice.tree import MOST_DICE, Chain, Command, Dice, Node, Roll, Set, Stat

OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}
DIVIDES_BY_ZERO = "That roll divides by 0. Use a divisor that cannot come to 0."


class Die(Struct):
    face: int
    value: int
    struck: bool = False
    exploded: bool = False


class Result(Struct):
    roll: Roll
    total: int
    pools: list[list[int] | list[Die]]
    """Each group of dice in the roll has a list here. Without modifiers, it holds only faces."""
    dropped: tuple[range, ...] = ()
    """These are the positions, in `roll.pieces`, of the members of sets that were dropped."""


class Outcome(Struct):
    results: list[Result]
    stats: Mapping[str, int] | None

    @property
    def totals(self) -> list[int]:
        return [result.total for result in self.results]


def roll(command: Command, source: DiceSource, stats: Mapping[str, int] | None = None) -> Outcome:
    thrower = _Thrower(source, stats)
    results = []
    for each in command.rolls:
        each = aim(each, stats) if each.score else each
        for _ in range(each.repeats):
            thrower.pools, thrower.dropped = [], ()
            results.append(Result(each, thrower.value(each.root), thrower.pools, thrower.dropped))
    return Outcome(results, stats)


def stat_value(stat: Stat, stats: Mapping[str, int] | None) -> int:
    if stats is None:
        raise DiceError(
            f"{stat.name.upper()} needs a character. Make one with /character create, or write "
            "the number instead."
        )
    return stats[stat.name]


class _Thrower(Struct):
    source: DiceSource
    stats: Mapping[str, int] | None
    pools: list[list[int] | list[Die]] = []
    dropped: tuple[range, ...] = ()
    budget: int = MOST_DICE

    def value(self, node: Node) -> int:
        if isinstance(node, Dice):
            if not node.plain:
                return self.modified(node)
            faces = self.throw(node, node.count)
            self.pools.append(faces)
            return sum(faces)
        if isinstance(node, int):
            return node
        if isinstance(node, Chain):
            total = self.value(node.first)
            for sign, term in node.rest:
                value = self.value(term)
                if not value and sign in "/%":
                    raise DiceError(DIVIDES_BY_ZERO)
                total = OPERATORS[sign](total, value)
            return total
        if isinstance(node, Set):
            return self.chosen(node)
        return stat_value(node, self.stats)

    def chosen(self, group: Set) -> int:
        totals = [self.value(member) for member in group.members]
        order = sorted(range(len(totals)), key=totals.__getitem__)
        start, end = group.kept
        self.dropped += tuple(group.spans[index] for index in order[:start] + order[end:])
        return sum(totals[index] for index in order[start:end])

    def throw(self, dice: Dice, count: int) -> list[int]:
        self.budget -= count
        if self.budget < 0:
            raise DiceError(
                f"With its explosions and rerolls that came to over {MOST_DICE:,} dice, the most "
                "that one command rolls. Roll fewer."
            )
        if dice.fate:
            return [self.source.roll_fate() for _ in range(count)]
        if count == 1:
            return [self.source.roll(dice.sides)]
        return list(map(self.source.roll, [dice.sides] * count))

    def modified(self, dice: Dice) -> int:
        pool: list[Die] = []
        wanted = dice.count
        while wanted:
            fresh = [Die(face, face) for face in self.throw(dice, wanted)]
            if dice.reroll:
                fresh = [die for first in fresh for die in self.rerolled(dice, first)]
            pool += fresh
            wanted = 0
            if dice.explode:
                for die in fresh:
                    die.exploded = not die.struck and dice.explodes(die.face)
                    wanted += die.exploded
        self.pools.append(pool)
        live = [die for die in pool if not die.struck] if dice.reroll else pool
        if dice.floor is not None or dice.ceiling is not None:
            for die in live:
                die.value = dice.clamp(die.face)
        if dice.selections:
            live = sorted(live, key=_VALUE)
            start, end = dice.kept(len(live))
            for die in live[:start] + live[end:]:
                die.struck = True
            live = live[start:end]
        values = map(_VALUE, live)
        return sum(values if dice.counted is None else map(dice.worth, values))

    def rerolled(self, dice: Dice, first: Die) -> list[Die]:
        tries = [first]
        while dice.rerolls(tries[-1].face) and not (dice.reroll_once and len(tries) == 2):
            tries[-1].struck = True
            (face,) = self.throw(dice, 1)
            tries.append(Die(face, face))
        return tries


_VALUE: Callable[[Die], int] = operator.attrgetter("value")
