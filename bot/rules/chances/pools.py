"""Find the exact distribution of dice with their modifiers, and of a set such as `(1d6, 1d8)`."""

from functools import reduce
from math import comb, gcd, prod

from bot.dice.tree import Dice, Faces
from bot.rules.chances.weights import TooLarge, Weights, add, certain, gather, repeat

_NEGLIGIBLE = 1e-9
_DEEPEST = 100
_MOST_POOL_WORK = 150_000_000


def solve(dice: Dice) -> tuple[Weights, int]:
    """Return the weights of the totals, and how many explosions in a row were counted."""
    if not dice.count:
        return certain(0), 0
    faces = _after_rerolls(dice)
    if dice.plain:
        return repeat(faces, dice.count), 0
    bursts = {face: w for face, w in faces.of.items() if dice.explode and dice.explodes(face)}
    if not bursts:
        if dice.floor is not None or dice.ceiling is not None:
            faces = faces.map(dice.clamp)
        if dice.selections:
            return _select(dice, [(faces, dice.count)]), 0
        return repeat(_reduced(faces.map(dice.worth)), dice.count), 0
    stops = {face: w for face, w in faces.of.items() if face not in bursts}
    burst, stop = (Weights(part, faces.total).map(dice.clamp) for part in (bursts, stops))
    if dice.selections:
        return _select_exploding(dice, stop, burst)
    return _sum_exploding(dice.count, stop.map(dice.worth), burst.map(dice.worth))


def solve_set(members: list[Weights], start: int, end: int) -> Weights:
    """Sort the members' totals from low to high, and add up those from `start` to `end`."""
    if end - start == len(members):
        return reduce(add, members)
    groups = [(it, members.count(it)) for n, it in enumerate(members) if it not in members[:n]]
    return _slice(groups, start, end)


def _after_rerolls(dice: Dice) -> Weights:
    sides = len(dice.faces)
    if not dice.reroll:
        return Weights(dict.fromkeys(dice.faces, 1), sides)
    kept = {face: 1 for face in dice.faces if not dice.rerolls(face)}
    if not dice.reroll_once:
        return Weights(kept, len(kept))
    again = sides - len(kept)
    return gather(((face, sides * (face in kept) + again) for face in dice.faces), sides**2)


def _reduced(weights: Weights) -> Weights:
    common = gcd(weights.total, *weights.of.values())
    return Weights({value: w // common for value, w in weights.of.items()}, weights.total // common)


def _sum_exploding(count: int, stop: Weights, burst: Weights) -> tuple[Weights, int]:
    chance = sum(burst.of.values()) / burst.total
    die, depth = stop, 0
    while count * chance ** (depth + 1) > _NEGLIGIBLE and depth < _DEEPEST:
        deeper = add(burst, die)
        at_once = ((value, weight * die.total) for value, weight in stop.of.items())
        die, depth = gather([*at_once, *deeper.of.items()], deeper.total), depth + 1
        if len(die.of) > 100_000:
            raise TooLarge
    return repeat(die, count), depth


def _select_exploding(dice: Dice, stop: Weights, burst: Weights) -> tuple[Weights, int]:
    """Keep or drop among exploding dice.

    `stop` has the faces that do not explode, and `burst` has those that do. A pool with k
    explosions always holds `count` dice of the first kind and k of the second.
    """
    count, sides = dice.count, stop.total
    stops, bursts = sum(stop.of.values()), sum(burst.of.values())
    orders: list[int] = []
    covered = 0.0
    while covered < 1 - _NEGLIGIBLE:
        k = len(orders)
        if k > _DEEPEST // 3:
            raise TooLarge
        orders.append(comb(count + k - 1, k))
        covered += orders[k] * stops**count * bursts**k / sides ** (count + k)
    depth = len(orders) - 1
    pairs = [
        (value, weight * orders[k] * sides ** (depth - k))
        for k in reversed(range(depth + 1))
        for value, weight in _select(dice, [(stop, count), (burst, k)]).of.items()
    ]
    return gather(pairs, sides ** (count + depth)), depth


def _select(dice: Dice, groups: list[tuple[Weights, int]]) -> Weights:
    """Apply the keep and drop modifiers. Each group is one kind of die and how many there are."""
    start, end = dice.kept(sum(count for _, count in groups))
    return _slice(groups, start, end, dice.counted)


def _slice(
    groups: list[tuple[Weights, int]], start: int, end: int, counted: Faces | None = None
) -> Weights:
    """Sort the dice from low to high, and add up those from `start` to `end`.

    With `counted`, count the dice that show those faces instead of adding them up.
    """
    size, total, faces = 0, 1, set[int]()
    for die, count in groups:
        size, total, faces = size + count, total * die.total**count, faces | die.of.keys()
    ways = prod(sum(die.of.values()) ** count for die, count in groups)
    if start == end:
        return Weights({0: ways}, total)
    if end - start == 1 and (start == 0 or end == size):
        extreme = _extreme(groups, sorted(faces, reverse=end != size), total)
        return extreme if counted is None else extreme.map(lambda face: int(face in counted))
    mixing = 4 * 2 ** len(groups) if len(groups) > 1 else 1
    if (len(faces) * size) ** 2 * (end - start) * mixing > _MOST_POOL_WORK:
        raise TooLarge
    import icepool

    if len(groups) == 1 and min(faces) == 1 and max(faces) == len(faces) == groups[0][0].total:
        # icepool is faster when it is given its own standard dice.
        pool = icepool.d(len(faces)).pool(size)
    else:
        pool = icepool.Pool([it for die, count in groups for it in [icepool.Die(die.of)] * count])
    try:
        if counted is None:
            result = pool[start:end].sum()
        else:
            result = pool[start:end].keep_outcomes([f for f in faces if f in counted]).size()
    except RecursionError:
        raise TooLarge from None
    # icepool may have reduced its fractions.
    return Weights({v: w * ways // result.denominator() for v, w in result.items() if w}, total)


def _extreme(groups: list[tuple[Weights, int]], faces: list[int], total: int) -> Weights:
    """Find the distribution of the highest die, or of the lowest if `faces` runs downwards."""
    if len(faces) * total.bit_length() > 60_000_000:
        raise TooLarge
    weights, reached, before = {}, [0] * len(groups), 0
    for face in faces:
        within = 1
        for index, (die, count) in enumerate(groups):
            reached[index] += die.of.get(face, 0)
            within *= reached[index] ** count
        if within > before:
            weights[face], before = within - before, within
    return Weights(weights, total)
