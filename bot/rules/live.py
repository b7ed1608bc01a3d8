"""The referee of a real command. It asks people, takes real dice and limits the work done."""

from collections import deque
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from bot.dice import Amount, DiceSource, GivenDice, parse_amount
from bot.refusal import Refusal
from bot.rules.events import Roll
from bot.rules.fight import Answer, Fight, Fighter, Pending, Question
from bot.rules.listeners import LISTENERS
from bot.rules.referee import Referee, Roller, roll_amount, roll_plain
from bot.rules.secrets import PLAYERS_SIDE
from bot.rules.systems import SYSTEMS

BUDGET = 10_000
"""The most dice and ability effects in one command, together with all its answers."""


class Asked(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class OutOfStep(Exception):
    """The rules no longer make the rolls or ask the questions that were stored with a question."""


class LiveReferee(Referee):
    """A referee that stops at each new question, and can repeat an action up to its question.

    `faces` are the results of real dice, which are used before `dice`. If `roller` is given, they
    count only for that player's fighters.
    """

    def __init__(
        self, fight: Fight, dice: DiceSource, faces: Sequence[int], roller: int | None
    ) -> None:
        super().__init__(fight, SYSTEMS[fight.system], LISTENERS, _Thrown(self._face))
        self.rolls: list[Roll] = []
        self.answers: list[Answer] = []
        self.faces, self.roller = deque(faces), roller
        self.spare: list[int] = []
        self.told = 0
        """The number of events that were already shown before the question."""
        self._source = dice
        self._spent = 0
        self._takes_faces = False
        self._faces_taken = 0
        self._faces_left_over = False
        self._old_rolls: deque[Roll] = deque()
        self._old_answers: deque[Answer] = deque()

    def resume(self, pending: Pending, reply: Answer) -> None:
        """Prepare to repeat the rolls and answers before the question, and then give this reply."""
        question = pending.question
        reply = replace(reply, to=(question.kind, question.fighter, len(pending.rolls)))
        self._old_rolls, self._old_answers = deque(pending.rolls), deque([*pending.answers, reply])
        self.format_1, self.format_3 = pending.format_1, pending.format_3
        if self.faces:
            self.spare += pending.faces
        else:
            self.faces, self.roller = deque(pending.faces), pending.roller
            self._faces_left_over = True

    @property
    def replaying(self) -> bool:
        return bool(self._old_answers)

    def roll(self, sides: int, count: int = 1, by: Roller = None) -> Roll:
        return self._once(f"{count}d{sides}", by, lambda: roll_plain(sides, count, self.dice))

    def roll_amount(self, amount: Amount, by: Roller = None) -> Roll:
        return self._once(amount.text, by, lambda: roll_amount(amount, self.dice))

    def put(self, fighter: Fighter, question: Question) -> Answer:
        if not self.replaying:
            raise Asked(question)
        answer, here = self._old_answers[0], (question.kind, question.fighter, len(self.rolls))
        if answer.choice not in question.choices or answer.to not in (None, here):
            raise OutOfStep
        self.answers.append(replace(self._old_answers.popleft(), to=here))
        self.told = len(self.events)
        return answer

    def set_faces_aside(self) -> None:
        if not self.replaying:
            self.spare += self.faces
            self.faces.clear()

    def spend(self, steps: int) -> None:
        self._spent += steps
        if self._spent > BUDGET:
            raise Refusal(
                f"That comes to over {BUDGET:,} dice and effects, the most for one command. Use "
                "fewer dice, targets or abilities."
            )

    @property
    def half_spent(self) -> bool:
        return self._spent * 2 > BUDGET

    def _once(self, dice: str, by: Roller, throw: Callable[[], Roll]) -> Roll:
        """Return the stored roll while repeating an action.

        Otherwise roll, and store the result.
        """
        if self.replaying:
            if not self._old_rolls or not _alike(self._old_rolls[0].dice, dice):
                raise OutOfStep
            roll = self._old_rolls.popleft()
            self.spend(len(roll.faces))
        else:
            self._takes_faces, self._faces_taken = bool(self.faces) and self._gives_for(by), 0
            roll = throw()
            roll = replace(roll, given=self._faces_taken) if self._faces_taken else roll
        self.rolls.append(roll)
        return roll

    def _gives_for(self, by: Roller) -> bool:
        """Return whether the real dice may be used for a roll by this fighter or side."""
        if self.roller is None:
            return True
        fighters = self.fight.takers(by) if isinstance(by, str) else [by] if by else []
        players = [self.fight.players(fighter) for fighter in fighters]
        # A player who joins the NPCs' side may not give the dice for its initiative.
        return any(self.roller in ids for ids in players) and (by == PLAYERS_SIDE or all(players))

    def _face(self, throw: Callable[[DiceSource], int]) -> int:
        """Return the result of one die, from the real dice if they apply, or else at random."""
        self.spend(1)
        if self._takes_faces and self.faces:
            try:
                face = throw(GivenDice([self.faces[0]]))
            except Refusal:
                # The face does not fit this die. Do not refuse if it is left over from before the
                # question, or if a refusal would show a player that a secret die is rolled.
                if not self._faces_left_over and (
                    self.roller is None or not (self.rolls or self.answers)
                ):
                    raise
                self.set_faces_aside()
            else:
                self.faces.popleft()
                self._faces_taken += 1
                return face
        return throw(self._source)


def _alike(stored: str, wanted: str) -> bool:
    return stored == wanted or parse_amount(stored).text == parse_amount(wanted).text


class _Thrown(DiceSource):
    def __init__(self, face: Callable[[Callable[[DiceSource], int]], int]) -> None:
        self._face = face

    def roll(self, sides: int) -> int:
        return self._face(lambda source: source.roll(sides))

    def roll_fate(self) -> int:
        return self._face(lambda source: source.roll_fate())
