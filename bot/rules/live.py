"""The referee of a real command: people to ask, real dice, one budget, and a checked replay."""

from collections import deque
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from bot.dice import Amount, DiceSource, GivenDice, parse_amount
from bot.refusal import Refusal
from bot.rules.events import Roll
from bot.rules.fight import Answer, Fight, Fighter, Pending, Question
from bot.rules.listeners import LISTENERS
from bot.rules.referee import Referee, Roller, roll_amount, roll_plain
from bot.rules.systems import SYSTEMS

PLAYERS_SIDE = "party"
"""Under secrets, the one side whose NPCs a player is trusted with."""
BUDGET = 10_000
"""Dice, and effects of abilities, in one command with all its answers."""


class Asked(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class OutOfStep(Exception):
    """What was stored with a question is not what the rules now roll and ask before it."""


class LiveReferee(Referee):
    """`faces` are real dice, used before `dice`. With a `roller`, only for that player's own."""

    def __init__(
        self, fight: Fight, dice: DiceSource, faces: Sequence[int], roller: int | None
    ) -> None:
        super().__init__(fight, SYSTEMS[fight.system], LISTENERS, _Thrown(self._face))
        self.rolls: list[Roll] = []
        self.answers: list[Answer] = []
        self.faces, self.roller = deque(faces), roller
        self.spare: list[int] = []
        self.told = 0
        """How many of the events were told before the question."""
        self._source = dice
        self._spent = 0
        self._takes_faces = False
        self._faces_taken = 0
        self._kept = False
        self._old_rolls: deque[Roll] = deque()
        self._old_answers: deque[Answer] = deque()

    def resume(self, pending: Pending, reply: Answer) -> None:
        """Repeat what led to the question, and go on with this answer to it."""
        question = pending.question
        reply = replace(reply, to=(question.kind, question.fighter, len(pending.rolls)))
        self._old_rolls, self._old_answers = deque(pending.rolls), deque([*pending.answers, reply])
        self.format_1 = pending.format_1
        if self.faces:
            self.spare += pending.faces
        else:
            self.faces, self.roller, self._kept = deque(pending.faces), pending.roller, True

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
        if self.roller is None:
            return True
        fighters = self.fight.takers(by) if isinstance(by, str) else [by] if by else []
        players = [self.fight.players(fighter) for fighter in fighters]
        # Joining the NPCs' side gives no say in its initiative.
        return any(self.roller in it for it in players) and (by == PLAYERS_SIDE or all(players))

    def _face(self, throw: Callable[[DiceSource], int]) -> int:
        self.spend(1)
        if self._takes_faces and self.faces:
            try:
                face = throw(GivenDice([self.faces[0]]))
            except Refusal:
                # A kept face must not block the answer. And whether a later die is rolled at
                # all may hang on a secret, which a refusal would tell for free.
                if not self._kept and (self.roller is None or not (self.rolls or self.answers)):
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
