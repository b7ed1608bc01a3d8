"""The interface that every harm model implements."""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal

from bot.rules.fight import Fight, Fighter
from bot.rules.moments import Blow, Unit
from bot.rules.referee import Referee


class HarmModel(ABC):
    unit: ClassVar[Unit] = "points"
    measure: ClassVar[Literal["hp", "wounds"] | None] = None
    """The sheet's number that damage counts down, if there is one."""
    reads: ClassVar[tuple[str, ...]]
    """The sheet options that this model uses and some other model does not."""
    house_rules: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def land(self, ref: Referee, blow: Blow, amount: int) -> list[Fighter]:
        """Apply a blow, and return those whom it hurt. `amount` is in this model's unit."""

    def needs_amount(self, target: Fighter) -> bool:
        """Return False if every hit would have the same effect, so that no damage is rolled."""
        return True

    @abstractmethod
    def is_hurt(self, fighter: Fighter) -> bool: ...

    @abstractmethod
    def endurance(self, fighter: Fighter) -> float:
        """Estimate the points of damage that would leave a fighter out or helpless.

        All models use the same scale.
        """

    @abstractmethod
    def facts(self, fight: Fight, fighter: Fighter) -> dict[str, object]:
        """Return the fields that an export shows for a fighter who uses this model."""
