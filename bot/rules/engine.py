"""The reducer: (fight, action, dice) -> (fight, events).

An action that comes to a question stops there. The fight keeps it, with its rolls and answers so
far, and the next answer runs it again from the state before it.
"""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from bot.dice import Amount, DiceSource, GivenDice
from bot.refusal import Refusal
from bot.rules import actions, care, patch
from bot.rules import settings as table
from bot.rules.actions import Action
from bot.rules.attacks import orders as attacks
from bot.rules.events import Decided, Event, Roll, SpareFaces
from bot.rules.field import areas as battlefield
from bot.rules.field import gear, roster, turns
from bot.rules.fight import Answer, Fight, Fighter, Pending, Question
from bot.rules.harm import helpless, stagger
from bot.rules.referee import Referee
from bot.rules.systems import SYSTEMS

_RULES: dict[type, Callable[[Referee, Any], None]] = {
    actions.Enlist: roster.enlist,
    actions.Edit: roster.edit,
    actions.Remove: roster.remove,
    actions.SetRules: table.set_rules,
    actions.SetGm: table.set_gm,
    actions.SetPolicy: table.set_policy,
    actions.Next: turns.pass_turn,
    actions.Attack: attacks.attack,
    actions.Hit: attacks.hit,
    actions.Breath: stagger.catch_breath,
    actions.Aid: helpless.aid,
    actions.Execute: helpless.execute,
    actions.Move: battlefield.move,
    actions.Engage: battlefield.engage,
    actions.Disengage: battlefield.disengage,
    actions.Hold: battlefield.hold,
    actions.Equip: gear.equip,
    actions.Heal: care.heal,
    actions.Repair: care.repair,
    actions.SetCondition: care.set_condition,
}

_FORESEEABLE = (actions.Enlist, actions.Edit, actions.SetGm, actions.Next)


def perform(ref: Referee, action: Action) -> None:
    """Change the referee's fight in place. After a refusal, that fight must be thrown away."""
    _RULES[type(action)](ref, action)
    helpless.foil_executions(ref)


def act(
    fight: Fight, action: Action, dice: DiceSource, faces: Sequence[int] = (), serial: int = 0
) -> tuple[Fight, list[Event]]:
    """`faces` are real dice, used before `dice`. `serial` identifies any question left open."""
    assert fight.pending is None
    return _run(fight, action, _Table(fight.copy(), dice, faces, [], []), serial, told=0)


def answer(
    fight: Fight, reply: Answer, dice: DiceSource, faces: Sequence[int] = (), serial: int = 0
) -> tuple[Fight, list[Event]]:
    """Returns only the events that follow the question."""
    pending = fight.pending
    assert pending and reply.choice in pending.question.choices
    before = before_question(fight)
    ref = _Table(before.copy(), dice, faces, pending.rolls, [*pending.answers, reply])
    return _run(before, pending.action, ref, serial, pending.told)


def before_question(fight: Fight) -> Fight:
    """The fight as it stood before the action that asked."""
    return (
        patch.apply(fight.pending.rewind, replace(fight, pending=None)) if fight.pending else fight
    )


def foresee(fight: Fight, waiting: Sequence[Action]) -> Fight:
    """Who will be there, who will run them and who will have acted, once these have run."""
    if not fight.pending:
        return fight
    foreseen = replace(fight, pending=None).copy()
    for action in (fight.pending.action, *waiting):
        if isinstance(action, _FORESEEABLE):
            try:
                foreseen, _ = act(foreseen, action, GivenDice(()))
            except Refusal:
                if isinstance(action, actions.Next):
                    # It needs dice, so nobody can tell whose turn comes next.
                    _mark_acted(foreseen, foreseen.names)
        elif isinstance(action, actions.Attack):
            _mark_acted(foreseen, action.by)
        elif isinstance(action, actions.Breath | actions.Hold | actions.Aid | actions.Execute):
            _mark_acted(foreseen, [action.by])
    return foreseen


def _mark_acted(fight: Fight, names: list[str]) -> None:
    for fighter in fight.fighters.values():
        fighter.acted |= fighter.name in names


def _run(
    before: Fight, action: Action, ref: "_Table", serial: int, told: int
) -> tuple[Fight, list[Event]]:
    fight = ref.fight
    try:
        perform(ref, action)
    except _Asked as asked:
        rewind = patch.between(fight, before)
        fight.pending = Pending(
            asked.question, action, ref.rolls, ref.answers, rewind, len(ref.events), serial
        )
    else:
        if len(left := fight.sides_up) < 2 <= len(before.sides_up):
            ref.tell(Decided(next(iter(left), None)))
    spare = [SpareFaces(tuple(ref.given.spare))] if ref.given.spare else []
    return fight, [*ref.events[told:], *spare]


class _Asked(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class _Table(Referee):
    """A referee with people to ask. It repeats what it was told before it rolls or asks anew."""

    def __init__(
        self,
        fight: Fight,
        dice: DiceSource,
        faces: Sequence[int],
        rolls: list[Roll],
        answers: list[Answer],
    ) -> None:
        self.given = GivenDice(faces, dice)
        super().__init__(fight, SYSTEMS[fight.system], self.given)
        self.rolls, self.answers = list(rolls), answers
        self._old_rolls, self._old_answers = iter(rolls), iter(answers)

    def roll(self, sides: int, count: int = 1) -> Roll:
        return self._once(super().roll, sides, count)

    def roll_amount(self, amount: Amount) -> Roll:
        return self._once(super().roll_amount, amount)

    def put(self, fighter: Fighter, question: Question) -> Answer:
        if answer := next(self._old_answers, None):
            return answer
        raise _Asked(question)

    def _once(self, throw: Callable[..., Roll], *dice: object) -> Roll:
        if old := next(self._old_rolls, None):
            return old
        spare = len(self.given.spare)
        roll = throw(*dice)
        self.rolls.append(replace(roll, given=spare - len(self.given.spare)))
        return self.rolls[-1]
