"""The chance of each outcome of an attack, from running the rules over every branch of the dice."""

import time
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, pairwise
from math import factorial, prod
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import Amount, GivenDice, SeededDice, parse_amount
from bot.odds import answers
from bot.odds.roll import distributions
from bot.odds.weights import TooLarge
from bot.refusal import Refusal
from bot.rules import engine, events, questions
from bot.rules.actions import Attack
from bot.rules.events import Roll
from bot.rules.fight import Answer, Fight, Fighter, Question, freeze, thaw
from bot.rules.referee import Referee, bounded
from bot.rules.systems import SYSTEMS

_SECONDS = 4.0
_SAMPLES = 20_000


class Outcome(NamedTuple):
    what: str
    name: str = ""
    amount: int = 0


class AttackOdds(Struct):
    chances: dict[Outcome, Fraction]
    """Several outcomes can happen in one attack."""
    damage: dict[str, Fraction]
    """The hit points that each fighter loses, on average."""
    assumed: list[tuple[str, str]]
    samples: int = 0


_Ends = dict[tuple[bytes, frozenset[Outcome]], Fraction]
_Throws = list[tuple[Roll, Fraction]]


def odds(fight: Fight, action: Attack, seconds: float = _SECONDS) -> AttackOdds:
    fight = replace(fight, pending=None)
    engine.act(fight, action, SeededDice(0))
    assumed: dict[tuple[str, str], None] = {}
    try:
        ends, samples = _every_branch(fight, action, assumed, time.monotonic() + seconds), 0
    except TooLarge:
        ends, samples = _sampled(fight, action, assumed)
    result = AttackOdds({}, {}, list(assumed), samples)
    for (frozen, seen), chance in ends.items():
        after = thaw(frozen)
        for outcome in (*seen, *_changes(fight, after)):
            result.chances[outcome] = result.chances.get(outcome, 0) + chance
        for was, now in zip(fight.fighters.values(), after.fighters.values(), strict=True):
            if lost := was.hp - now.hp:
                result.damage[now.name] = result.damage.get(now.name, 0) + lost * chance
    return result


def _every_branch(
    fight: Fight, action: Attack, assumed: dict[tuple[str, str], None], gives_up_at: float
) -> _Ends:
    """One attacker at a time, so that branches which come to the same state go on as one."""
    ends: _Ends = {(freeze(fight), frozenset()): Fraction(1)}
    for attacker in action.by:
        starts, ends = ends, {}
        for (frozen, seen), chance in starts.items():
            for ref in _branches(frozen, replace(action, by=[attacker]), assumed):
                end = freeze(ref.fight), _seen(ref.events, seen)
                ends[end] = ends.get(end, 0) + chance * ref.chance
                if time.monotonic() > gives_up_at:
                    raise TooLarge
    return ends


def _branches(
    frozen: bytes, action: Attack, assumed: dict[tuple[str, str], None]
) -> Iterator["_Branch"]:
    path: list[int] = []
    while True:
        ref = _Branch(thaw(frozen), assumed, path)
        try:
            engine.perform(ref, action)
        except Refusal:
            if path:
                raise
            # As in a group attack, one who can no longer attack keeps their turn.
            ref = _Branch(thaw(frozen), assumed, path)
        yield ref
        while path and path[-1] + 1 == ref.widths[len(path) - 1]:
            path.pop()
        if not path:
            return
        path[-1] += 1


def _sampled(
    fight: Fight, action: Attack, assumed: dict[tuple[str, str], None]
) -> tuple[_Ends, int]:
    frozen, dice = freeze(fight), SeededDice(0)
    counts: Counter[tuple[bytes, frozenset[Outcome]]] = Counter()
    samples, stops_at = 0, time.monotonic() + _SECONDS / 2
    while samples < _SAMPLES and time.monotonic() < stops_at:
        ref = _Assuming(thaw(frozen), assumed)
        ref.dice = dice
        engine.perform(ref, action)
        counts[freeze(ref.fight), _seen(ref.events)] += 1
        samples += 1
    return {end: Fraction(count, samples) for end, count in counts.items()}, samples


class _Assuming(Referee):
    def __init__(self, fight: Fight, assumed: dict[tuple[str, str], None]) -> None:
        super().__init__(fight, SYSTEMS[fight.system], GivenDice(()))
        self._assumed = assumed

    def put(self, fighter: Fighter, question: Question) -> Answer:
        choice = answers.usual(self.fight, question)
        self._assumed[question.kind, questions.as_standing(question, choice)] = None
        return Answer(choice)


class _Branch(_Assuming):
    """Follows `path` through the throws, and past its end takes the first of each."""

    def __init__(self, fight: Fight, assumed: dict[tuple[str, str], None], path: list[int]) -> None:
        super().__init__(fight, assumed)
        self._path = path
        self.widths: list[int] = []
        self.chance = Fraction(1)

    def roll(self, sides: int, count: int = 1) -> Roll:
        return self._follow(_totals(f"{count}d{sides}"))

    def roll_pool(self, sides: int, count: int, marks: tuple[int, ...]) -> Roll:
        return self._follow(_handfuls(sides, count, marks))

    def roll_amount(self, amount: Amount) -> Roll:
        return self._follow(_totals(amount.text))

    def _follow(self, throws: _Throws) -> Roll:
        if len(self.widths) == len(self._path):
            self._path.append(0)
        roll, chance = throws[self._path[len(self.widths)]]
        self.widths.append(len(throws))
        self.chance *= chance
        return roll


@lru_cache(maxsize=64)
def _handfuls(sides: int, count: int, marks: tuple[int, ...]) -> _Throws:
    """The lowest face from one mark to the next stands for them all."""
    alike = {low: high - low for low, high in pairwise((1, *marks, sides + 1))}
    throws = []
    for faces in combinations_with_replacement(alike, count):
        orders = factorial(count) // prod(map(factorial, Counter(faces).values()))
        chance = Fraction(orders * prod(alike[face] for face in faces), sides**count)
        throws.append((Roll(f"{count}d{sides}", faces, sum(faces)), chance))
    return throws


@lru_cache(maxsize=64)
def _totals(text: str) -> _Throws:
    (totals,) = distributions(parse_amount(text).command)
    if totals.samples or totals.beyond:
        raise TooLarge
    return [(Roll(text, (), bounded(total)), chance) for total, chance in totals.chances.items()]


def _seen(
    told: list[events.Event], earlier: frozenset[Outcome] = frozenset()
) -> frozenset[Outcome]:
    """Each outcome once, with its amounts added up."""
    amounts: Counter[tuple[str, str]] = Counter()
    for outcome in (*earlier, *filter(None, map(_outcome, told))):
        amounts[outcome.what, outcome.name] += outcome.amount
    return frozenset(Outcome(*key, amount) for key, amount in amounts.items())


def _outcome(event: events.Event) -> Outcome | None:
    match event:
        case events.Attacked():
            return Outcome("hit" if event.hit else "miss")
        case events.Swung():
            return Outcome(f"band-{event.band}")
        case events.Blocked(left=0):
            return Outcome("blocked", event.name)
        case events.Gored(hit=True):
            return Outcome("turned", event.name)
        case events.Staggered():
            return Outcome("staggered", event.name)
        case events.Contested(survived=True):
            return Outcome("recovering" if event.recovering else "holds", event.name)
        case events.Disarmed():
            return Outcome("disarmed", event.attacker)
        case events.Sundered():
            return Outcome("sundered", event.target)
        case events.ArmorRolled() if event.broke:
            return Outcome("armor-broken", event.name)
        case events.Struck(back=True):
            return Outcome("struck-back", event.target)
        case events.Wounded():
            return Outcome("wounded", event.name, event.wounds)
        case events.ConditionSet():
            return Outcome("hindered", event.name)
        case events.Debility():
            return Outcome("debility", event.name)
        case events.LeftToGm():
            return Outcome("narrated")
    return None


def _changes(before: Fight, after: Fight) -> Iterator[Outcome]:
    minions_lost: Counter[str] = Counter()
    for was, now in zip(before.fighters.values(), after.fighters.values(), strict=True):
        if now.status != was.status:
            yield Outcome(now.status, now.name)
            if now.master:
                minions_lost[after.fighters[now.master].name] += 1
    for master, lost in minions_lost.items():
        yield Outcome("minions-lost", master, lost)
