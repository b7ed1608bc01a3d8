"""Defines the moments: the points in a blow or a turn at which other rules are called.

`bot.rules.listeners` says which functions listen to each moment, and in which order.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from bot.dice import Amount
from bot.rules.actions import Attack, Edge, Kind
from bot.rules.fight import Fighter
from bot.rules.sheets.weapons import Weapon

Ref = TypeVar("Ref")
"""This is always `Referee`, which cannot be imported here because it imports this module."""

Unit = Literal["points", "wounds"]


class Stroke(Struct, frozen=True):
    """The options that were given with an attack."""

    bonus: int = 0
    position: bool = False
    sunder: str | None = None
    roll: Edge | None = None
    damage: str | None = None


PLAIN = Stroke()


class Blow(Struct, gc=False):
    """Damage that is about to reach one fighter."""

    source: Fighter | None
    target: Fighter
    kind: Kind
    damage: Weapon | Amount | int
    """This is a weapon, or else dice or a number that count in `unit`."""
    attack: bool = False
    """Whether the blow comes from an attack. Only an attack can trigger abilities."""
    unit: Unit = "points"
    position: bool = False
    extra_wound: bool = False
    pierce: Literal["none", "half", "all"] = "none"
    guarded: bool = True
    """Whether minions may take the blow for their master."""
    wakes: bool = True
    """Whether the blow wakes a sleeping target."""
    reducers: tuple[str, ...] = ()
    """The names of the abilities that reduced the blow. Each has already spent its use."""
    change: str | None = None
    """The `damage` option of `/attack`."""
    names: tuple[str, ...] = ()
    """The name of the ability, rider or condition that deals the blow. Immunities may match it."""
    secret_of: str | None = None
    """The fighter whose secret the dice are, if that is not the source."""


class Moments(Struct, Generic[Ref], frozen=True):
    """The listeners of each moment. A listener gets the referee as its first argument."""

    attack_ordered: Sequence[Callable[[Ref, Attack, list[Fighter]], None]]
    """These fighters were ordered to attack. A listener may refuse the command."""
    replace_damage: Sequence[Callable[[Ref, Blow, Weapon, Stroke], bool]]
    """A d20 attack has hit. A listener returns True if it did something instead of damage."""
    redirect_miss: Sequence[Callable[[Ref, Fighter, Fighter, Weapon, int], Fighter | None]]
    """An attacker's d20 missed a target with this total. A listener may return who is hit."""
    attack_hit: Sequence[Callable[[Ref, Blow, Weapon, bool], None]]
    """An attack has hit and its blow is over. The last argument says whether the blow landed."""
    attack_missed: Sequence[Callable[[Ref, Fighter, Fighter, Weapon], None]]
    """An attacker has missed a target."""
    attack_ended: Sequence[Callable[[Ref], None]]
    """One attack is over, whether it hit or missed."""
    ability_used: Sequence[Callable[[Ref], None]]
    """An ability that spends a turn has taken effect."""

    raw_hit: Sequence[Callable[[Ref, Blow], None]]
    """A raw weapon has hit a target who takes wounds, so it deals none."""
    could_reduce: Sequence[Callable[[Ref, Blow], bool]]
    """A listener returns True if it may reduce this blow. The damage is then always rolled."""
    reduce: Sequence[Callable[[Ref, Blow, int], int]]
    """A blow of this amount, which is over 0, is about to land. A listener returns what is left."""
    blow_landed: Sequence[Callable[[Ref, Blow, list[Fighter]], None]]
    """A blow has landed and hurt these fighters. Armor dice may have stopped all of it."""
    weapon_landed: Sequence[Callable[[Ref, Fighter, Fighter, Weapon], None]]
    """An attacker's weapon has landed on a target, and its damage is dealt."""

    round_passed: Sequence[Callable[[Ref, list[Fighter]], None]]
    """The turn of these fighters has come round again. This needs rounds to be running."""
    turn_began: Sequence[Callable[[Ref, list[Fighter]], None]]
    """The turn of these fighters has begun, with or without rounds."""
    side_ready: Sequence[Callable[[Ref, str], object]]
    """This side's turn in a round has begun, and its fighters are about to act."""
    turn_ended: Sequence[Callable[[Ref, Collection[Fighter]], None]]
    """A turn is over. With rounds, listeners get every fighter, and without them its takers."""
    move_ended: Sequence[Callable[[Ref], None]]
    """A command is over, or the move of one fighter who is played automatically."""
