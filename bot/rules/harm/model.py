"""A blow, and what every way of being harmed must be able to do with one."""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal

from bot.rules.fight import Fight, Fighter
from bot.rules.moments import Blow, Unit
from bot.rules.referee import Referee


class HarmModel(ABC):
    unit: ClassVar[Unit] = "points"
    measure: ClassVar[Literal["hp", "wounds"] | None] = None
    """What damage counts down."""
    reads: ClassVar[tuple[str, ...]]
    """The sheet options that it has a use for, of those that some way has none for."""
    house_rules: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def land(self, ref: Referee, blow: Blow, amount: int) -> None:
        """`amount` is in this way's unit, and over 0."""

    def needs_amount(self, target: Fighter) -> bool:
        """False if any hit would do the same, so that no damage need be rolled."""
        return True

    @abstractmethod
    def is_hurt(self, fighter: Fighter) -> bool: ...

    @abstractmethod
    def endurance(self, fighter: Fighter) -> float:
        """Roughly the points of damage that would fell them, comparable among the ways."""

    @abstractmethod
    def facts(self, fight: Fight, fighter: Fighter) -> dict[str, object]:
        """What an export says of a fighter who is harmed this way."""
