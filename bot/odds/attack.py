"""The chance of each outcome of an attack, from running the rules over every branch of the dice."""

import time
from collections import Counter
from collections.abc import Hashable, Iterator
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
from bot.rules.effects import arts
from bot.rules.events import Roll
from bot.rules.field import gear, hiding
from bot.rules.fight import Answer, Fight, Fighter, Question, freeze, thaw
from bot.rules.house_rules import PACES
from bot.rules.referee import Referee, Roller, Stroke, bounded
from bot.rules.sheets.weapons import Weapon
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
    several: bool = False
    """It may come to more than one attack roll."""


_Ends = dict[tuple[bytes, frozenset[Outcome]], Fraction]
_Throws = list[tuple[Roll, Fraction]]


class _Lead(Struct):
    """Throws that lead to a junction, standing for all others that come to the same there."""

    start: bytes
    seen: frozenset[Outcome]
    """Before `start`."""
    path: tuple[int, ...]
    junctions: int
    chance: Fraction = Fraction(0)


class _Junction(Exception):
    pass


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
    routine = SYSTEMS[fight.system].has_rounds and not action.weapon
    result.several = len(action.by) > 1 or (
        routine and len(gear.routine(fight.named(action.by[0]))) > 1
    )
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
    """One attacker at a time where that comes to the same, since each step is run many times."""
    ends: _Ends = {(freeze(fight), frozenset()): Fraction(1)}
    attackers = orders.attackers_in(fight, action, fight.all_named([action.target, *action.more]))
    steps = [action] if action.more else [replace(action, by=[it.name]) for it in attackers]
    for step in steps:
        leads = [_Lead(frozen, seen, (), 0, chance) for (frozen, seen), chance in ends.items()]
        ends = {}
        while leads:
            merged: dict[Hashable, _Lead] = {}
            for lead in leads:
                for ref in _branches(lead, step, assumed, last=step is steps[-1]):
                    end = freeze(ref.fight), _seen(ref.events, lead.seen)
                    chance = lead.chance * ref.chance
                    if ref.stopped_at is None:
                        ends[end] = ends.get(end, 0) + chance
                    else:
                        further = _Lead(lead.start, lead.seen, tuple(ref.path), lead.junctions + 1)
                        merged.setdefault((end, ref.stopped_at), further).chance += chance
                    if time.monotonic() > gives_up_at:
                        raise TooLarge
            leads = list(merged.values())
    return ends


def _branches(
    lead: _Lead, action: Attack, assumed: dict[tuple[str, str], None], *, last: bool
) -> Iterator["_Branch"]:
    """Every way from the lead's junction to the next, or to the end."""
    path = list(lead.path)
    while True:
        ref = _Branch(lead, assumed, path)
        ref.morale = last
        try:
            engine.perform(ref, action)
        except _Junction:
            pass
        except Refusal:
            if path:
                raise
            # As in a group attack, one who can no longer attack keeps their turn.
            ref = _Branch(lead, assumed, path)
        yield ref
        while len(path) > len(lead.path) and path[-1] + 1 == ref.widths[len(path) - 1]:
            path.pop()
        if len(path) == len(lead.path):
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
    """Follows `path` through the throws, and past its end takes the first of each.

    It stops at the first junction beyond its lead's. A junction is a point at which all that
    follows hangs on the state of the fight and on `stopped_at`, and no longer on the dice: before
    an ordered attack, once its roll has been read, and before striking back.
    """

    def __init__(self, lead: _Lead, assumed: dict[tuple[str, str], None], path: list[int]) -> None:
        super().__init__(thaw(lead.start), assumed)
        self._lead, self.path = lead, path
        self._to_pass = lead.junctions
        self._attack = self.system.attack
        self.system, self.tell = replace(self.system, attack=self._begin_attack), self._hear
        self._turn: list[tuple[int, int, str, bool]] = []
        """The attacks so far of the one whose turn it is, which place them in their routine."""
        self._verdict: object = None
        self._ordered = True
        self.widths: list[int] = []
        self.chance = Fraction(1)
        self.stopped_at: Hashable = None

    def _begin_attack(
        self, ref: Referee, attacker: Fighter, target: Fighter, weapon: Weapon, stroke: Stroke
    ) -> None:
        if self._ordered and not self.in_ability:
            self._turn = [it for it in self._turn if it[0] == attacker.id]
            self._turn.append((attacker.id, target.id, weapon.name, attacker.can_act))
            self._verdict = None
            self._pass("attack")
        self._attack(ref, attacker, target, weapon, stroke)

    def _hear(self, event: events.Event) -> None:
        self.events.append(event)
        # The free attacks on those who flee come after all that were ordered.
        self._ordered &= not isinstance(event, events.MoraleRolled)
        if self.in_ability or not self._ordered:
            return
        if isinstance(event, events.Attacked):
            # A technique may read the total of a miss.
            read = not event.hit and arts.known(self.fight.named(event.target))
            self._pass((event.hit, event.roll.total if read else 0))
        elif isinstance(event, events.Swung):
            self._verdict = event.band
            self._pass("swung")
        elif isinstance(event, events.Struck) and event.back:
            self._pass("back")

    def _pass(self, point: Hashable) -> None:
        if self.falls:
            return
        self._to_pass -= 1
        if self._to_pass < 0:
            self.stopped_at = point, self._verdict, tuple(self._turn), frozenset(self.have_fallen)
            raise _Junction

    def roll(self, sides: int, count: int = 1, by: Roller = None) -> Roll:
        return self._follow(_totals(f"{count}d{sides}"))

    def roll_pool(self, sides: int, count: int, marks: tuple[int, ...], by: Roller) -> Roll:
        return self._follow(_handfuls(sides, count, marks))

    def roll_amount(self, amount: Amount, by: Roller = None) -> Roll:
        return self._follow(_totals(amount.text))

    def _follow(self, throws: _Throws) -> Roll:
        if len(self.widths) == len(self.path):
            self.path.append(0)
        roll, chance = throws[self.path[len(self.widths)]]
        self.widths.append(len(throws))
        if len(self.widths) > len(self._lead.path):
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
        case events.Reduced(left=0):
            return Outcome("absorbed", event.name)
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
