"""The referee, through which a rule rolls dice, asks questions and tells what happened.

Live play, exact odds and simulations run the same rules. They differ only in how their referee gets
its dice and answers.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from bot.dice import Amount, DiceSource
from bot.rules import questions
from bot.rules.events import Answered, Event, Fell, Roll, Rose
from bot.rules.fight import Answer, Fight, Fighter, Question, Status
from bot.rules.moments import Moments, Stroke, Unit
from bot.rules.questions import QuestionKind
from bot.rules.sheets.weapons import Weapon

# This limit on a total is above any hit points, and small enough for any JSON reader.
_MOST = 1_000_000

Roller: TypeAlias = Fighter | str | None
"""The fighter or side that rolls some dice, or None if the dice belong to nobody."""


class System(Struct, frozen=True):
    """What a fight's system decides.

    What a hit does depends on the target: see `bot.rules.harm`.
    """

    name: str
    summary: str
    attack: Callable[["Referee", Fighter, Fighter, Weapon, Stroke], None]
    """The function that rolls an attack and plays all that follows from it."""
    has_rounds: bool
    unit: Unit
    """The unit in which a typed amount of damage or healing counts."""


class Fall(Struct):
    """A fighter who has become out or helpless, and whose `fall` abilities have not run yet."""

    fighter: Fighter
    by: Fighter | None
    engaged: list[Fighter]


class Referee(ABC):
    def __init__(
        self, fight: Fight, system: System, listeners: Moments["Referee"], dice: DiceSource
    ) -> None:
        self.fight = fight
        self.system = system
        self.listeners = listeners
        self.dice = dice
        self.events: list[Event] = []
        self.falls: list[Fall] = []
        self.have_fallen: set[int] = set()
        """The ids of fighters defeated in this command. Their `fall` abilities run only once."""
        self.in_ability = False
        """Whether an ability is taking effect. What it does cannot trigger other abilities."""
        self.self_play = False
        """Whether the NPCs are being played automatically, and so answer their own questions."""
        self.format_1 = False
        """Whether the command began under the older rules. See `Pending.format_1`."""
        self.format_3 = True
        """Whether the command began under today's rules. See `Pending.format_3`."""

    def tell(self, event: Event) -> None:
        self.events.append(event)

    @abstractmethod
    def put(self, fighter: Fighter, question: Question) -> Answer:
        """Get the answer to a question that no standing answer settles."""

    def roll(self, sides: int, count: int = 1, by: Roller = None) -> Roll:
        """Roll dice for a rule that reads only their total."""
        return roll_plain(sides, count, self.dice)

    def roll_pool(self, sides: int, count: int, marks: tuple[int, ...], by: Roller) -> Roll:
        """Roll dice for a rule that counts how many of them reach each of the `marks`."""
        return self.roll(sides, count, by)

    def roll_amount(self, amount: Amount, by: Roller = None) -> Roll:
        return roll_amount(amount, self.dice)

    def set_faces_aside(self) -> None:  # noqa: B027
        """Stop using real dice, because they were not given for the turns that follow."""

    def spend(self, steps: int) -> None:  # noqa: B027
        """Count work that rolls no dice against the command's budget."""

    @property
    def half_spent(self) -> bool:
        return False

    def ask(
        self,
        kind: QuestionKind,
        fighter: Fighter,
        choices: list[str],
        other: str = "",
        amount: int = 0,
        topic: str = "",
    ) -> str:
        """Return the choice of whoever runs this fighter. `Question` explains the arguments."""
        if len(choices) == 1:
            return choices[0]
        fight = self.fight
        question = Question(kind.name, fighter.name, choices, other, amount, topic)
        standing = questions.standing_answer(fighter, kind.name, topic)
        if standing != "ask" and (choice := questions.on_offer(fight, question, standing)):
            answer = Answer(choice)
        elif self._answers_itself(kind, fighter):
            answer = Answer(questions.sensible(fight, fighter, question))
        else:
            answer = self.put(fighter, question)
        if answer.always:
            key = questions.standing_key(kind.name, topic)
            fighter.standing_answers[key] = questions.as_standing(question, answer.choice)
        self.tell(
            Answered(fighter.name, kind.name, answer.choice, answer.always, answer.note, topic)
        )
        return answer.choice

    def _answers_itself(self, kind: QuestionKind, fighter: Fighter) -> bool:
        if not (self.self_play or self.fight.rules.npcs == "auto"):
            return False
        return kind.gm_only or not self.fight.players(fighter)

    def fell(self, fighter: Fighter, by: Fighter | None, *, helpless: bool = False) -> None:
        """Put a fighter out, or make them helpless. `by` is whoever caused it."""
        if fighter.status == "up":
            fighter.tally.falls += 1
            if by and by.side != fighter.side:
                by.tally.felled += 1
            if fighter.id not in self.have_fallen:
                self.have_fallen.add(fighter.id)
                self.falls.append(Fall(fighter, by, self.fight.engaged_with(fighter)))
        self.take_down(fighter, "helpless" if helpless else "out")
        self.tell(Fell(fighter.name, helpless))

    def take_down(self, fighter: Fighter, status: Status) -> None:
        fighter.status = status
        if fighter.stance:
            fighter.stance.recovering = False
        self.unhand(fighter)

    def raise_up(self, fighter: Fighter) -> None:
        if fighter.status != "up":
            self.stand(fighter)
            self.tell(Rose(fighter.name))

    def stand(self, fighter: Fighter) -> None:
        """Put a fighter up. A status must change only through this method or `take_down`."""
        fighter.status, fighter.yielded = "up", False

    def engage(self, one: Fighter, other: Fighter) -> None:
        if other.id not in one.engaged:
            one.engaged.append(other.id)
            other.engaged.append(one.id)

    def disengage(self, fighter: Fighter) -> None:
        fighters = self.fight.fighters
        for other in fighter.engaged:
            fighters[other].engaged.remove(fighter.id)
        fighter.engaged = []

    def unhand(self, fighter: Fighter) -> None:
        """End a fighter's engagements, and stop them holding ground."""
        self.disengage(fighter)
        fighter.holding = False


def roll_plain(sides: int, count: int, dice: DiceSource) -> Roll:
    faces = tuple(dice.roll(sides) for _ in range(count))
    return Roll(f"{count}d{sides}", faces, sum(faces))


def roll_amount(amount: Amount, dice: DiceSource) -> Roll:
    seen = _SeenDice(dice)
    total = bounded(amount.total(seen))
    return Roll(amount.text, tuple(seen.faces), total)


def bounded(total: int) -> int:
    return max(-_MOST, min(total, _MOST))


class _SeenDice(DiceSource):
    def __init__(self, source: DiceSource) -> None:
        self._source = source
        self.faces: list[int] = []

    def roll(self, sides: int) -> int:
        self.faces.append(self._source.roll(sides))
        return self.faces[-1]

    def roll_fate(self) -> int:
        self.faces.append(self._source.roll_fate())
        return self.faces[-1]
