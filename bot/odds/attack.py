"""The chance of each outcome of an attack, from running the rules over every branch of the dice."""

import time
from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from typing import NamedTuple, cast

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import SeededDice
from bot.odds.branches import Assuming, Lead, branches
from bot.rules import engine, events
from bot.rules.actions import Attack
from bot.rules.attacks import orders
from bot.rules.chances.weights import TooLarge
from bot.rules.field import gear, hiding
from bot.rules.fight import Fight, freeze, thaw
from bot.rules.house_rules import PACES
from bot.rules.sheets.names import listed
from bot.rules.systems import SYSTEMS

_SECONDS = 4.0
_SAMPLES = 20_000


class Outcome(NamedTuple):
    what: str
    name: str = ""
    amount: int = 0
    topic: str = ""
    """The name of the condition, ability, rider or immunity, if the outcome has one."""


class AttackOdds(Struct):
    chances: dict[Outcome, Fraction]
    """The chance of each outcome.

    Several can happen in one attack, so they may add up to over 1.
    """
    damage: dict[str, Fraction]
    """The hit points that each fighter loses, on average."""
    assumed: list[tuple[str, str]]
    samples: int = 0
    several: bool = False
    """Whether the command may make more than one attack roll."""


_Ends = dict[tuple[bytes, frozenset[Outcome]], Fraction]


def odds(fight: Fight, action: Attack, seconds: float = _SECONDS) -> AttackOdds:
    # The `live` pace stops turns from passing by themselves after the attack.
    fight = replace(fight, pending=None, rules=fight.rules.but(PACES["live"])).copy()
    engine.act(fight, action, SeededDice(0))
    assumed: dict[tuple[str, str], None] = {}
    action = cast("Attack", hiding.bring_on(Assuming(fight, assumed), action))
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
    """Return the exact chance of each way in which the attack can end.

    With one target, the attackers are run one at a time. That gives the same result with less work.
    """
    ends: _Ends = {(freeze(fight), frozenset()): Fraction(1)}
    attackers = orders.attackers_in(fight, action, fight.all_named([action.target, *action.more]))
    steps = (
        [action] if action.more else [replace(action, by=[fighter.name]) for fighter in attackers]
    )
    for step in steps:
        leads = [(Lead(frozen, (), 0, chance), seen) for (frozen, seen), chance in ends.items()]
        ends = {}
        while leads:
            merged: dict[Hashable, tuple[Lead, frozenset[Outcome]]] = {}
            for lead, seen in leads:
                for ref in branches(lead, step, assumed, last=step is steps[-1]):
                    end = freeze(ref.fight), _seen(ref.events, seen)
                    if ref.stopped_at is None:
                        ends[end] = ends.get(end, 0) + ref.chance
                    else:
                        further = Lead(lead.start, tuple(ref.path), lead.junctions + 1)
                        further, _ = merged.setdefault((end, ref.stopped_at), (further, seen))
                        further.chance += ref.chance
                    if time.monotonic() > gives_up_at:
                        raise TooLarge
            leads = list(merged.values())
    return ends


def _sampled(
    fight: Fight, action: Attack, assumed: dict[tuple[str, str], None]
) -> tuple[_Ends, int]:
    frozen, dice = freeze(fight), SeededDice(0)
    counts: Counter[tuple[bytes, frozenset[Outcome]]] = Counter()
    samples, stops_at = 0, time.monotonic() + _SECONDS / 2
    while samples < _SAMPLES and time.monotonic() < stops_at:
        ref = Assuming(thaw(frozen), assumed)
        ref.dice = dice
        engine.perform(ref, action)
        counts[freeze(ref.fight), _seen(ref.events)] += 1
        samples += 1
    return {end: Fraction(count, samples) for end, count in counts.items()}, samples


def _seen(
    told: list[events.Event], earlier: frozenset[Outcome] = frozenset()
) -> frozenset[Outcome]:
    """Return the outcomes of these events. Equal outcomes are merged, and their amounts added."""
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
        case events.Protected():
            return Outcome(event.how, event.name, topic=listed(event.words))
        case events.RiderNamed():
            return Outcome("rider", event.name, topic=event.rider)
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
