"""The reducer, which turns a fight, an action and dice into a new fight and its events.

An action stops when it comes to a question. The fight then stores the action with its rolls and
answers so far. The next answer runs it again from the state before it.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.dice import DiceSource, GivenDice, SeededDice
from bot.refusal import Refusal
from bot.rules import actions, advancement, bookkeeping, checks, patch, settings
from bot.rules.actions import Action
from bot.rules.attacks import orders
from bot.rules.effects import abilities, care, conditions, hits, saves
from bot.rules.events import Decided, Event, SpareFaces
from bot.rules.exploring import turns as exploring
from bot.rules.field import arrivals, encounters, footing, gear, hiding, roster, turns
from bot.rules.fight import Answer, Fight, Pending
from bot.rules.live import Asked, LiveReferee, OutOfStep
from bot.rules.movement import areas, morale
from bot.rules.referee import Referee
from bot.rules.tactics import auto

__all__ = ["OutOfStep", "act", "answer", "before_question", "foresee", "perform"]

FEATURES = (
    abilities,
    advancement,
    areas,
    arrivals,
    auto,
    bookkeeping,
    care,
    checks,
    conditions,
    encounters,
    exploring,
    footing,
    gear,
    hiding,
    hits,
    morale,
    orders,
    roster,
    saves,
    settings,
    turns,
)
"""The modules that handle actions. Importing one registers its actions, events and questions."""


def perform(ref: Referee, action: Action) -> None:
    """Carry out an action on the referee's fight. After a refusal, throw that fight away."""
    fight, rule = ref.fight, actions.RULES[type(action)]
    if hiding.is_backstage(fight, action):
        hiding.run_in_secret(ref, action, rule)
        return
    moment, awaited = fight.moment, bool(fight.round and fight.waited_for)
    rule(ref, hiding.bring_on(ref, action))
    hiding.make_way(fight)
    turns.settle(ref)
    if (awaited or fight.moment != moment) and not isinstance(action, actions.Auto):
        turns.move_along(ref, spent=fight.moment == moment)


def act(
    fight: Fight,
    action: Action,
    dice: DiceSource,
    faces: Sequence[int] = (),
    serial: int = 0,
    roller: int | None = None,
) -> tuple[Fight, list[Event]]:
    """Carry out an action on a copy of the fight, and return that copy and the events.

    `faces` are the results of real dice, which are used before `dice`. If `roller` is given, they
    count only for that player's fighters. `serial` identifies any question that is left open.
    """
    assert fight.pending is None
    return _run(fight, action, LiveReferee(fight.copy(), dice, faces, roller), serial)


def answer(
    fight: Fight,
    reply: Answer,
    dice: DiceSource,
    faces: Sequence[int] = (),
    serial: int = 0,
    roller: int | None = None,
) -> tuple[Fight, list[Event]]:
    """Answer the open question, and return the new fight and the events after that question.

    Raises `OutOfStep` if running the action again does not lead to the same question.
    """
    pending = fight.pending
    assert pending and reply.choice in pending.question.choices
    before = before_question(fight)
    ref = LiveReferee(before.copy(), dice, faces, roller)
    ref.resume(pending, reply)
    try:
        result = _run(before, pending.action, ref, serial)
    except Refusal:
        if not ref.replaying:
            raise
    if ref.replaying:
        raise OutOfStep
    return result


def before_question(fight: Fight) -> Fight:
    """Return the fight as it was before the action that asked the open question."""
    return (
        patch.apply(fight.pending.rewind, replace(fight, pending=None)) if fight.pending else fight
    )


def foresee(fight: Fight, waiting: Sequence[Action]) -> Fight:
    """Predict who will be in the fight, and who will have acted, once these actions have run."""
    if not fight.pending:
        return fight
    foreseen = replace(fight, pending=None).copy()
    if fight.pending.action.spends_turn:
        _mark_acted(foreseen, actions.actors(fight.pending.action))
    for action in waiting:
        if action.previewed:
            # Any dice will do for hit points here, because only the names matter.
            named = isinstance(action, actions.Enlist) and not action.count_dice
            try:
                foreseen, _ = act(foreseen, action, SeededDice(0) if named else GivenDice(()))
                foreseen.pending = None
            except Refusal:
                if isinstance(action, actions.Next):
                    # It needs dice, so nobody can tell whose turn comes next.
                    _mark_acted(foreseen, foreseen.names)
        elif action.spends_turn:
            _mark_acted(foreseen, actions.actors(action))
    return foreseen


def _mark_acted(fight: Fight, names: list[str]) -> None:
    for fighter in fight.fighters.values():
        fighter.acted |= fighter.name in names


def _run(before: Fight, action: Action, ref: LiveReferee, serial: int) -> tuple[Fight, list[Event]]:
    fight = ref.fight
    try:
        perform(ref, action)
    except Asked as asked:
        fight.pending = Pending(
            asked.question,
            action,
            ref.rolls,
            ref.answers,
            patch.between(fight, before),
            serial,
            tuple(ref.faces),
            ref.roller if ref.faces else None,
            ref.format_1,
            ref.format_3,
        )
    else:
        ref.set_faces_aside()
        if len(left := fight.sides_up) < 2 <= len(before.sides_up) and not fight.between:
            ref.tell(Decided(next(iter(left), None)))
    spare = [SpareFaces(tuple(ref.spare))] if ref.spare else []
    return fight, [*ref.events[ref.told :], *spare]
