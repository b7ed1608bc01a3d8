"""Duels solved exactly, from the rules as the manual states them. It imports nothing of `bot`.

A duel is a chain of states. Its chances are found by sweeping over them until they stop changing.
"""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

WON, LOST = "won", "lost"


class Duellist(NamedTuple):
    ac: int = 12
    attack: int = 0
    die: int = 6
    """Of their weapon."""
    hd: int = 6
    hp: int = 6
    careful: bool = False


def solve(start, following):
    """`following(state)` and `start` are pairs of a chance and the state that it leads to."""
    steps, waiting = {}, [state for _, state in start]
    while waiting:
        state = waiting.pop()
        if state not in steps and state not in (WON, LOST):
            steps[state] = list(following(state))
            waiting += [after for _, after in steps[state]]
    value, change = defaultdict(float, {WON: 1.0}), 1
    while change > 1e-9:
        change = 0
        for state, outcomes in steps.items():
            new = sum(chance * value[after] for chance, after in outcomes)
            change, value[state] = max(change, abs(new - value[state])), new
    return sum(chance * value[state] for chance, state in start)


def to_hit(attacker, target):
    return min(19, max(1, 21 - (target.ac - attacker.attack))) / 20


def _then(who, first, both):
    """After a turn: the other's, or initiative for a new round. Ties are rolled again."""
    if who == first:
        return [(1, (1 - who, first, both))]
    return [(0.5, (0, 0, both)), (0.5, (1, 1, both))]


def _with(both, who, new):
    return (new, both[1]) if who == 0 else (both[0], new)


def _in_rounds(turn, both, move, *, first):
    def play(who, leader, state, move=None):
        for chance, after in turn(who, state, move):
            ends = [(1, after)] if after in (WON, LOST) else _then(who, leader, after)
            yield from ((chance * share, it) for share, it in ends)

    return solve(list(play(0, 0 if first else 1, both, move)), lambda state: play(*state))


def stagger(hero, foe, stances, move, *, first):
    """It is the hero's turn, the round's `first` or its last. `move` is attack or breath."""
    pair = hero, foe

    def turn(who, both, move):
        me, other = pair[who], pair[1 - who]
        if both[who] == "recovering":
            both = _with(both, who, "solid")
        if move == "breath" or (not move and me.careful and both[who] == "staggered"):
            yield 1, _with(both, who, "solid")
            return
        hit = to_hit(me, other)
        yield 1 - hit, both
        if both[1 - who] == "solid":
            yield hit, _with(both, 1 - who, "staggered")
            return
        for damage, face in product(range(1, me.die + 1), range(1, other.hd + 1)):
            after = _with(both, 1 - who, "recovering") if face >= 4 else both
            yield hit / me.die / other.hd, after if face >= damage else (WON, LOST)[who]

    return _in_rounds(turn, stances, move, first=first)


def hit_points(hero, foe, move, *, first):
    """`move` is attack, or the die of a spell that cannot miss."""
    pair = hero, foe

    def turn(who, both, move):
        spell = isinstance(move, int)
        hit, die = (1, move) if spell else (to_hit(pair[who], pair[1 - who]), pair[who].die)
        yield 1 - hit, both
        for damage in range(1, die + 1):
            left = both[1 - who] - damage
            yield hit / die, _with(both, 1 - who, left) if left > 0 else (WON, LOST)[who]

    return _in_rounds(turn, (hero.hp, foe.hp), move, first=first)


def armor(wounds, foes_wounds, dealt, strength):
    """No armor dice, a hero who yields at 0, and a foe whose weapon deals one wound."""

    def following(state):
        mine, theirs = state
        for dice in product(range(1, 7), repeat=2):
            total = sum(dice) + strength
            left = theirs - (dealt + (total >= 12) if total >= 7 else 0)
            after = mine - (total < 10)
            # A partial success is struck back even by a foe whom it fells.
            yield 1 / 36, LOST if after <= 0 else WON if left <= 0 else (after, left)

    return solve([(1, (wounds, foes_wounds))], following)
