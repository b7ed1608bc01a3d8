"""The chance of each outcome of an attack, from running the rules over every branch of the dice."""

import time
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, pairwise
from math import factorial, prod
from typing import NamedTuple, cast

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import Amount, GivenDice, SeededDice, parse_amount
from bot.odds.roll import distributions
from bot.odds.weights import TooLarge
from bot.refusal import Refusal
from bot.rules import engine, events, questions
from bot.rules.actions import Attack
from bot.rules.attacks import orders
from bot.rules.events import Roll
from bot.rules.field import hiding
from bot.rules.fight import Answer, Fight, Fighter, Question, freeze, thaw
from bot.rules.house_rules import PACES
from bot.rules.referee import Referee, Roller, bounded
from bot.rules.systems import SYSTEMS

_SECONDS = 4.0
_SAMPLES = 20_000


class Outcome(NamedTuple):
    what: str
    name: str = ""
    amount: int = 0
    topic: str = ""
    """A condition or an ability."""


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
    # The turns that would follow it are no part of an attack.
    fight = replace(fight, pending=None, rules=fight.rules.but(PACES["live"])).copy()
    engine.act(fight, action, SeededDice(0))
    assumed: dict[tuple[str, str], None] = {}
    action = cast("Attack", hiding.bring_on(_Assuming(fight, assumed), action))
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
    attackers = orders.attackers_in(fight, action, fight.all_named([action.target, *action.more]))
    steps = [action] if action.more else [replace(action, by=[it.name]) for it in attackers]
    for step in steps:
        starts, ends = ends, {}
        for (frozen, seen), chance in starts.items():
            for ref in _branches(frozen, step, assumed, last=step is steps[-1]):
                end = freeze(ref.fight), _seen(ref.events, seen)
                ends[end] = ends.get(end, 0) + chance * ref.chance
                if time.monotonic() > gives_up_at:
                    raise TooLarge
    return ends


def _branches(
    frozen: bytes, action: Attack, assumed: dict[tuple[str, str], None], *, last: bool
) -> Iterator["_Branch"]:
    path: list[int] = []
    while True:
        ref = _Branch(thaw(frozen), assumed, path)
        ref.morale = last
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
        choice = questions.sensible(self.fight, fighter, question)
        self._assumed[question.topic or question.kind, questions.as_standing(question, choice)] = (
            None
        )
        return Answer(choice)


class _Branch(_Assuming):
    """Follows `path` through the throws, and past its end takes the first of each."""

    def __init__(self, fight: Fight, assumed: dict[tuple[str, str], None], path: list[int]) -> None:
        super().__init__(fight, assumed)
        self._path = path
        self.widths: list[int] = []
        self.chance = Fraction(1)

    def roll(self, sides: int, count: int = 1, by: Roller = None) -> Roll:
        return self._follow(_totals(f"{count}d{sides}"))

    def roll_pool(self, sides: int, count: int, marks: tuple[int, ...], by: Roller) -> Roll:
        return self._follow(_handfuls(sides, count, marks))

    def roll_amount(self, amount: Amount, by: Roller = None) -> Roll:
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
    amounts: Counter[tuple[str, str, str]] = Counter()
    for outcome in (*earlier, *filter(None, map(_outcome, told))):
        amounts[outcome.what, outcome.name, outcome.topic] += outcome.amount
    return frozenset(Outcome(what, name, n, topic) for (what, name, topic), n in amounts.items())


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
        case events.ConditionSet(removed=False):
            return Outcome("condition", event.name, topic=event.condition)
        case events.Invoked():
            return Outcome("ability", event.name, topic=event.ability)
        case events.Deprived():
            return Outcome("sundered" if event.broken else "disarmed", event.name)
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
            if now.status != "up" and (master := after.master_of(now)):
                minions_lost[master.name] += 1
    for name, lost in minions_lost.items():
        yield Outcome("minions-lost", name, lost)
