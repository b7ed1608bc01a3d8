"""Runs an attack once for every possible result of its dice.

The work is split at junctions. A junction is a point after which the earlier dice no longer matter,
except through the state of the fight. Branches that reach one in the same state are merged.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, pairwise
from math import factorial, prod

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import Amount, GivenDice, parse_amount
from bot.odds.roll import distributions
from bot.refusal import Refusal
from bot.rules import engine, events, questions
from bot.rules.actions import Attack
from bot.rules.attacks import orders
from bot.rules.chances.weights import TooLarge
from bot.rules.effects import arts
from bot.rules.events import Roll
from bot.rules.fight import Answer, Fight, Fighter, Question, thaw
from bot.rules.listeners import LISTENERS
from bot.rules.moments import Stroke
from bot.rules.referee import Referee, Roller, bounded
from bot.rules.sheets.weapons import Weapon
from bot.rules.systems import SYSTEMS

_Throws = list[tuple[Roll, Fraction]]
_Step = tuple[_Throws, int]
"""The possible results of one roll, and the index of the result that this branch takes."""


class Lead(Struct):
    """One series of rolls that leads to a junction. It stands for all that were merged with it."""

    start: bytes
    path: tuple[_Step, ...]
    junctions: int
    chance: Fraction = Fraction(0)


class _Junction(Exception):
    pass


def branches(
    lead: Lead, action: Attack, assumed: dict[tuple[str, str], None], *, last: bool
) -> Iterator["_Branch"]:
    """Yield a finished referee for each way from the lead's junction to the next, or to the end."""
    # Morale is checked once, after the last attacker of a group.
    run = engine.perform if last else orders.attack
    path = list(lead.path)
    while True:
        ref = _Branch(lead, assumed, path)
        try:
            run(ref, action)
        except _Junction:
            pass
        except Refusal:
            if path:
                raise
            # As in a group attack, a fighter who can no longer attack keeps their turn.
            ref = _Branch(lead, assumed, path)
        yield ref
        while len(path) > len(lead.path) and path[-1][1] + 1 == len(path[-1][0]):
            path.pop()
        if len(path) == len(lead.path):
            return
        path[-1] = path[-1][0], path[-1][1] + 1


class Assuming(Referee):
    """A referee that gives each question its sensible answer, and notes that in `assumed`."""

    def __init__(self, fight: Fight, assumed: dict[tuple[str, str], None]) -> None:
        super().__init__(fight, SYSTEMS[fight.system], LISTENERS, GivenDice(()))
        self._assumed = assumed
        self._ordered = True

    def tell(self, event: events.Event) -> None:
        """Keep an event, unless it is the roll of a free attack. Those count as no hit or miss."""
        # The free attacks on fleeing fighters come after all the attacks that were ordered.
        self._ordered &= not isinstance(event, events.MoraleRolled)
        free = self.in_ability or not self._ordered
        if not (free and isinstance(event, events.Attacked | events.Swung)):
            self.events.append(event)

    def put(self, fighter: Fighter, question: Question) -> Answer:
        choice = questions.sensible(self.fight, fighter, question)
        self._assumed[question.topic or question.kind, questions.as_standing(question, choice)] = (
            None
        )
        return Answer(choice)


class _Branch(Assuming):
    """A referee that takes the results listed in `path`, and after that the first of each roll.

    It stops at the first junction after its lead's, and describes that junction in `stopped_at`.
    There is a junction before an ordered attack, after its roll, before striking back, and after a
    morale check.
    """

    def __init__(self, lead: Lead, assumed: dict[tuple[str, str], None], path: list[_Step]) -> None:
        super().__init__(thaw(lead.start), assumed)
        self._lead, self.path = lead, path
        self._to_pass = lead.junctions
        self._attack = self.system.attack
        self.system = replace(self.system, attack=self._begin_attack)
        self._turn: list[tuple[int, int, str, bool]] = []
        """The attacks that the present attacker has made. They show how far the routine has got."""
        self._verdict: object = None
        self._rolled, self._known = 0, len(path)
        self.stopped_at: Hashable = None

    def _begin_attack(
        self, ref: Referee, attacker: Fighter, target: Fighter, weapon: Weapon, stroke: Stroke
    ) -> None:
        if self._ordered and not self.in_ability:
            self._turn = [made for made in self._turn if made[0] == attacker.id]
            self._turn.append((attacker.id, target.id, weapon.name, attacker.can_act))
            self._verdict = None
            self._pass("attack")
        self._attack(ref, attacker, target, weapon, stroke)

    def tell(self, event: events.Event) -> None:
        super().tell(event)
        if isinstance(event, events.Saved) and self._rolled > self._known:
            # The last die was a save, so two branches are enough: it passes or it fails.
            mark = event.needed - event.bonus
            self.path[-1] = _handfuls(20, 1, (mark,) if 1 < mark <= 20 else ()), 0
        elif isinstance(event, events.MoraleRolled):
            self._turn, self._verdict = [], None
            self._pass((event.side, event.why, *event.broken))
        elif self.in_ability or not self._ordered:
            return
        elif isinstance(event, events.Attacked):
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
        if self._rolled == len(self.path):
            self.path.append((throws, 0))
        throws, taken = self.path[self._rolled]
        self._rolled += 1
        return throws[taken][0]

    @property
    def chance(self) -> Fraction:
        chance = self._lead.chance
        for throws, taken in self.path[len(self._lead.path) :]:
            chance *= throws[taken][1]
        return chance


@lru_cache(maxsize=64)
def _handfuls(sides: int, count: int, marks: tuple[int, ...]) -> _Throws:
    """Return the results of a pool of dice. Faces between two marks are merged into the lowest."""
    alike = {low: high - low for low, high in pairwise((1, *marks, sides + 1))}
    throws = []
    for faces in combinations_with_replacement(alike, count):
        orderings = factorial(count) // prod(map(factorial, Counter(faces).values()))
        chance = Fraction(orderings * prod(alike[face] for face in faces), sides**count)
        throws.append((Roll(f"{count}d{sides}", faces, sum(faces)), chance))
    return throws


@lru_cache(maxsize=64)
def _totals(text: str) -> _Throws:
    (totals,) = distributions(parse_amount(text).command)
    if totals.samples or totals.beyond:
        raise TooLarge
    return [(Roll(text, (), bounded(total)), chance) for total, chance in totals.chances.items()]
