"""A blow, and what every way of being harmed must be able to do with one."""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal

from msgspec import Struct

from bot.dice import Amount
from bot.rules.actions import Kind
from bot.rules.fight import Fight, Fighter
from bot.rules.referee import Referee, Unit
from bot.rules.sheets.weapons import Weapon


class Blow(Struct, gc=False):
    source: Fighter | None
    target: Fighter
    kind: Kind
    damage: Weapon | Amount | int
    """A weapon's, of which the target takes dice or size; or so many of `unit`."""
    attack: bool = False
    """Abilities answer an attack, and no other blow."""
    unit: Unit = "points"
    position: bool = False
    extra_wound: bool = False
    pierce: Literal["none", "half", "all"] = "none"
    guarded: bool = True
    """Minions may take it."""
    reducers: tuple[str, ...] = ()
    """The abilities that have reduced it, and are paid for."""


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
