"""What a rule can do: roll, ask, and tell what happened.

The rules are straight-line code over a `Referee`. A real table, exact odds and simulations differ
only in how their referee comes by dice and answers.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from msgspec import Struct

from bot.dice import Amount, DiceSource
from bot.rules import questions
from bot.rules.actions import Kind
from bot.rules.events import Answered, Event, Fell, Roll, Rose
from bot.rules.fight import Answer, Fight, Fighter, Question

# Beyond any hit points, and within what JSON readers hold exactly.
_MOST = 1_000_000


class Stroke(Struct, frozen=True):
    """How an attack is made."""

    bonus: int = 0
    position: bool = False
    sunder: str | None = None


PLAIN = Stroke()


class System(ABC):
    """A way of dealing damage. `bot.rules.systems` lists them."""

    name: ClassVar[str]
    summary: ClassVar[str]
    has_rounds: ClassVar[bool]
    house_rules: ClassVar[tuple[str, ...]]
    """Those that have an effect in it."""
    measure: ClassVar[str | None] = None
    """The sheet option that damage counts down."""

    @abstractmethod
    def attack(self, ref: "Referee", attacker: Fighter, target: Fighter, stroke: Stroke) -> None:
        """The attack roll and all that follows from it."""

    @abstractmethod
    def hit(
        self, ref: "Referee", by: Fighter | None, target: Fighter, damage: Amount | None, kind: Kind
    ) -> None:
        """An automatic hit: with `damage`, or else with the weapon of `by`."""

    @abstractmethod
    def heal(self, ref: "Referee", target: Fighter, amount: Amount | None) -> None: ...

    @abstractmethod
    def endurance(self, fighter: Fighter) -> int:
        """Lower for a fighter who is nearer to falling."""

    @abstractmethod
    def facts(self, fight: Fight, fighter: Fighter) -> dict[str, object]:
        """What an export says of a fighter in this system."""

    def admit(self, ref: "Referee", fighter: Fighter) -> None:  # noqa: B027
        """A fighter has joined."""

    def begin_turn(self, ref: "Referee", takers: list[Fighter]) -> None:  # noqa: B027
        """A turn has begun for these fighters."""


class Referee(ABC):
    heard: ClassVar[bool] = True
    """False if events are thrown away, so that a costly one need not be made."""

    def __init__(self, fight: Fight, system: System, dice: DiceSource) -> None:
        self.fight = fight
        self.system = system
        self.dice = dice
        self.events: list[Event] = []
        self.tell: Callable[[Event], object] = self.events.append

    @abstractmethod
    def put(self, fighter: Fighter, question: Question) -> Answer:
        """Get an answer that no standing answer gives."""

    def roll(self, sides: int, count: int = 1) -> Roll:
        """For a rule that reads the total alone."""
        faces = tuple(self.dice.roll(sides) for _ in range(count))
        return Roll(f"{count}d{sides}", faces, sum(faces))

    def roll_pool(self, sides: int, count: int, marks: tuple[int, ...]) -> Roll:
        """For a rule that reads how many dice reach each of these faces."""
        return self.roll(sides, count)

    def roll_amount(self, amount: Amount) -> Roll:
        return roll_amount(amount, self.dice)

    def ask(
        self, kind: str, fighter: Fighter, choices: list[str], other: str = "", amount: int = 0
    ) -> str:
        if len(choices) == 1:
            return choices[0]
        question = Question(kind, fighter.name, choices, other, amount)
        standing = questions.standing_answer(fighter, kind)
        if standing != "ask" and (choice := questions.on_offer(self.fight, question, standing)):
            self.tell(Answered(fighter.name, kind, choice))
            return choice
        answer = self.put(fighter, question)
        if answer.always:
            fighter.standing_answers[kind] = questions.as_standing(question, answer.choice)
        if self.heard:
            self.tell(Answered(fighter.name, kind, answer.choice, answer.always, answer.note))
        return answer.choice

    def fell(self, fighter: Fighter, by: Fighter | None, *, helpless: bool = False) -> None:
        if fighter.status == "up":
            fighter.tally.falls += 1
            if by and by.side != fighter.side:
                by.tally.felled += 1
        fighter.status = "helpless" if helpless else "out"
        fighter.recovering = False
        self.unhand(fighter)
        self.tell(Fell(fighter.name, helpless))

    def raise_up(self, fighter: Fighter) -> None:
        if fighter.status != "up":
            fighter.status = "up"
            self.tell(Rose(fighter.name))

    def engage(self, one: Fighter, other: Fighter) -> None:
        if other.id not in one.engaged:
            one.engaged.append(other.id)
            other.engaged.append(one.id)

    def disengage(self, fighter: Fighter) -> None:
        for other in fighter.engaged:
            self.fight.fighters[other].engaged.remove(fighter.id)
        fighter.engaged = []

    def unhand(self, fighter: Fighter) -> None:
        """End all that depends on a fighter standing where they stood."""
        self.disengage(fighter)
        fighter.holding = False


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
