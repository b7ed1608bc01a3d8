"""Dice for simulations. They are rolled in bulk, and the same seed gives the same results."""

from collections.abc import Iterator
from functools import lru_cache
from hashlib import shake_128
from itertools import chain, count, product
from math import prod

from bot.dice import DiceSource, GivenDice, SeededDice, parse_amount
from bot.rules.events import Roll
from bot.rules.referee import roll_amount, roll_plain

_BYTE = 256
_BYTES = bytes(range(_BYTE))
_MOST_DICE_IN_A_BYTE = 8
# One round of the hash gives this many bytes.
_BLOCK = 168

Tape = Iterator[Roll]


class Tapes(DiceSource):
    """A source of dice that keeps one endless list of results, a tape, for each kind of roll.

    Two fights with the same seed then see the same d20s, however many other dice each one rolls.
    """

    def __init__(self, seed: str) -> None:
        self.rewind(seed)

    def rewind(self, seed: str) -> None:
        """Start all tapes again from this seed."""
        self._seed = seed
        self._plain: dict[tuple[int, int], Tape] = {}
        self._amounts: dict[str, Tape] = {}

    def of_plain(self, sides: int, number: int) -> Tape:
        if (sides, number) not in self._plain:
            text = f"{number}d{sides}"
            seed = f"{self._seed}/{text}"
            if 0 < number <= _MOST_DICE_IN_A_BYTE and _throws(text):
                tape: Tape = chain.from_iterable(_lengths(seed, text))
            else:
                dice = SeededDice(seed)
                tape = (roll_plain(sides, number, dice) for _ in count())
            self._plain[sides, number] = tape
        return self._plain[sides, number]

    def of_amount(self, text: str) -> Tape:
        if text not in self._amounts:
            seed = f"{self._seed}/amount/{text}"
            if _throws(text):
                self._amounts[text] = chain.from_iterable(_lengths(seed, text))
            else:
                amount, dice = parse_amount(text), SeededDice(seed)
                self._amounts[text] = (roll_amount(amount, dice) for _ in count())
        return self._amounts[text]

    def roll(self, sides: int) -> int:
        return next(self.of_plain(sides, 1)).total


def _lengths(seed: str, text: str) -> Iterator[Tape]:
    """Yield the pieces of an endless tape. Each byte of a hash picks one roll."""
    throws = _throws(text)
    # These bytes are skipped, because using them would make some rolls more likely.
    unfair = _BYTES[len(throws) :]
    for length in count():
        drawn = shake_128(f"{seed}/{length}".encode()).digest(_BLOCK * min(1 + length, 20))
        yield map(throws.__getitem__, drawn.translate(None, unfair))


@lru_cache(maxsize=256)
def _throws(text: str) -> list[Roll]:
    """Return the roll that each byte stands for.

    It is empty if there are too many possible rolls.
    """
    amount = parse_amount(text)
    pools = amount.command.rolls[0].dice
    if sum(pool.count for pool in pools) > _MOST_DICE_IN_A_BYTE:
        return []
    dice = [pool.faces for pool in pools for _ in range(pool.count)]
    if prod(map(len, dice)) > _BYTE or any(pool.explode or pool.reroll for pool in pools):
        return []
    throws = [roll_amount(amount, GivenDice(faces)) for faces in product(*dice)]
    return throws * (_BYTE // len(throws))
