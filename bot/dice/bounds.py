"""Find the lowest and the highest total of a roll, without rolling it."""

from bot.dice.roller import OPERATORS
from bot.dice.tree import Chain, Dice, Node, Set

_LARGEST_STAT = 99


def bounds(node: Node) -> tuple[int, int]:
    """Return a lower and an upper limit for the total. They hold unless a die explodes twice."""
    if isinstance(node, int):
        return node, node
    if isinstance(node, Dice):
        return _of_dice(node)
    if isinstance(node, Set):
        lows, highs = zip(*map(bounds, node.members), strict=True)
        return sum(sorted(lows)[slice(*node.kept)]), sum(sorted(highs)[slice(*node.kept)])
    if not isinstance(node, Chain):
        return -_LARGEST_STAT, _LARGEST_STAT
    low, high = bounds(node.first)
    for sign, term in node.rest:
        least, most = bounds(term)
        if sign == "%":
            low, high = min(0, least + 1), max(0, most - 1)
            continue
        rights = [least, most]
        if sign == "/":
            rights = [n for n in (least, most, -1, 1) if n and least <= n <= most] or [1]
        totals = [OPERATORS[sign](left, right) for left in (low, high) for right in rights]
        low, high = min(totals), max(totals)
    return low, high


def may_divide_by_zero(node: Node) -> bool:
    if isinstance(node, Set):
        return any(map(may_divide_by_zero, node.members))
    if not isinstance(node, Chain):
        return False
    divisors = (bounds(term) for sign, term in node.rest if sign in "/%")
    terms = (node.first, *(term for _, term in node.rest))
    return any(low <= 0 <= high for low, high in divisors) or any(map(may_divide_by_zero, terms))


def _of_dice(dice: Dice) -> tuple[int, int]:
    sizes = [dice.count, dice.count * 2] if dice.explode else [dice.count]
    kept = [end - start for start, end in map(dice.kept, sizes)]
    worths = (0, 1) if dice.counted else (dice.clamp(dice.faces[0]), dice.clamp(dice.faces[-1]))
    totals = [count * worth for count in kept for worth in worths]
    return min(totals), max(totals)
