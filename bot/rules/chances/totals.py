"""Find the exact chance of each total of a whole roll."""

import math
import time
from collections.abc import Mapping

from bot.dice.roller import OPERATORS, stat_value
from bot.dice.tree import Chain, Dice, Node, Set
from bot.refusal import Refusal
from bot.rules.chances import pools
from bot.rules.chances.weights import TooLarge, Weights, add, certain, combine


def solve(
    root: Node, stats: Mapping[str, int] | None = None, gives_up_at: float = math.inf
) -> tuple[Weights, int]:
    """Return the weights of the totals, and how many explosions in a row were counted.

    Raises `TooLarge` if that is too much work, or once `time.monotonic()` has passed `gives_up_at`.
    """
    depths: list[int] = []

    def weigh(node: Node) -> Weights:
        if time.monotonic() > gives_up_at:
            raise TooLarge
        if isinstance(node, Dice):
            weights, depth = pools.solve(node)
            depths.append(depth)
            return weights
        if isinstance(node, Set):
            return pools.solve_set([weigh(member) for member in node.members], *node.kept)
        if not isinstance(node, Chain):
            return certain(node if isinstance(node, int) else stat_value(node, stats))
        weights = weigh(node.first)
        for sign, term in node.rest:
            weights = _apply(weights, sign, weigh(term))
        return weights

    return weigh(root), min(filter(None, depths), default=0)


def _apply(left: Weights, sign: str, right: Weights) -> Weights:
    if sign in "+-":
        return add(left, right if sign == "+" else right.map(int.__neg__))
    if sign in "/%" and 0 in right.of:
        raise Refusal("That roll can divide by 0, so it has no odds. Use another divisor.")
    return combine(left, right, OPERATORS[sign])
