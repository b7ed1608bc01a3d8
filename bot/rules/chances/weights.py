"""Do arithmetic on exact distributions, which are stored as whole-number weights."""

from collections.abc import Callable, Iterable

from msgspec import Struct

# Each of these limits allows about two seconds of work.
MOST_OUTCOMES = 1_000_000
_MOST_BITS_STEPPED = 60_000_000
_MOST_BITS_MULTIPLIED = 8_000_000
_MOST_PAIRS = 4_000_000


class TooLarge(Exception):
    """Solving this exactly would take too long."""


class Weights(Struct):
    """The chance of a value is `of[value] / total`.

    The weights add up to less than `total` if long chains of explosions were left out.
    """

    of: dict[int, int]
    total: int

    @property
    def span(self) -> int:
        return max(self.of) - min(self.of) + 1

    def map(self, change: Callable[[int], int]) -> "Weights":
        return gather(((change(value), weight) for value, weight in self.of.items()), self.total)


def certain(value: int) -> Weights:
    return Weights({value: 1}, 1)


def gather(pairs: Iterable[tuple[int, int]], total: int) -> Weights:
    weights: dict[int, int] = {}
    for value, weight in pairs:
        if weight:
            weights[value] = weights.get(value, 0) + weight
    return Weights(weights, total)


def combine(left: Weights, right: Weights, operator: Callable[[int, int], int]) -> Weights:
    total = left.total * right.total
    if len(left.of) * len(right.of) * (1 + total.bit_length() // 500) > _MOST_PAIRS:
        raise TooLarge
    pairs = ((operator(a, b), v * w) for a, v in left.of.items() for b, w in right.of.items())
    return gather(pairs, total)


def add(left: Weights, right: Weights) -> Weights:
    span, total = left.span + right.span - 1, left.total * right.total
    if len(left.of) * len(right.of) < 8 * span:
        return combine(left, right, int.__add__)
    width = _width(span, total.bit_length())
    product = _pack(left, width) * _pack(right, width)
    return _unpack(product, width, min(left.of) + min(right.of), span, total)


def repeat(die: Weights, count: int) -> Weights:
    """Return the distribution of the sum of `count` such dice."""
    if count == 1:
        return die
    low, span = min(die.of) * count, (die.span - 1) * count + 1
    if len(die.of) == die.span and set(die.of.values()) == {1} and die.total == die.span:
        if span > MOST_OUTCOMES or span * count * die.total.bit_length() > _MOST_BITS_STEPPED:
            raise TooLarge
        return Weights(dict(enumerate(_fair_sum(count, die.span), low)), die.total**count)
    width = _width(span, count * die.total.bit_length())
    return _unpack(_pack(die, width) ** count, width, low, span, die.total**count)


def _fair_sum(n: int, sides: int) -> list[int]:
    """Count the ways to roll each total with `n` fair dice, from the lowest total up.

    The counts are the coefficients of P = ((1 - x^sides) / (1 - x))^n. Differentiating P gives a
    formula for each coefficient from three earlier ones.
    """
    ways = [0] * sides + [1]
    for k in range(n * (sides - 1)):
        step = (
            (n + k) * ways[-1]
            + (k - sides + 1 - n * sides) * ways[-sides]
            + (n * (sides - 1) - k + sides) * ways[-sides - 1]
        )
        ways.append(step // (k + 1))
    return ways[sides:]


# Adding two rolls means multiplying their weights as polynomials. The functions below pack all
# the weights into one large integer, so that one fast multiplication of integers does that.


def _width(span: int, bits: int) -> int:
    if span * bits > _MOST_BITS_MULTIPLIED:
        raise TooLarge
    return bits // 8 + 1


def _pack(weights: Weights, width: int) -> int:
    values = range(min(weights.of), max(weights.of) + 1)
    digits = (weights.of.get(value, 0).to_bytes(width, "little") for value in values)
    return int.from_bytes(b"".join(digits), "little")


def _unpack(packed: int, width: int, low: int, span: int, total: int) -> Weights:
    digits = packed.to_bytes(span * width, "little")
    ways = (int.from_bytes(digits[i : i + width], "little") for i in range(0, len(digits), width))
    return Weights({value: weight for value, weight in enumerate(ways, low) if weight}, total)
