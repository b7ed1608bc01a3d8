"""Events of attacks, and of the harm that they do in each system."""

from typing import Literal

from bot.rules.events.base import Event, Roll


class Fell(Event):
    name: str
    helpless: bool = False


class Rose(Event):
    name: str


class Attacked(Event):
    attacker: str
    target: str
    weapon: str
    roll: Roll
    modifier: int
    ac: int
    hit: bool
    parts: list[tuple[str, int]] = []
    """What makes up the modifier. It is given only if STR or DEX is a part of it."""


class Struck(Event):
    """Someone was hit without an attack roll."""

    target: str
    attacker: str | None = None
    weapon: str | None = None
    back: bool = False


class DamageRolled(Event):
    attacker: str | None
    roll: Roll
    damage: int
    extra: Roll | None = None
    """The d6 that was rolled for an extra wound."""
    strength: int = 0
    secret_of: str | None = None
    """The fighter whose secret the dice are, if that is not the attacker."""


class DamageChanged(Event):
    """The `damage` option of `/attack` has changed a hit's damage or wounds to `now`."""

    attacker: str | None
    change: str
    now: int
    roll: Roll | None = None


class Protected(Event):
    """An immunity or a resistance has stopped something, or halved it."""

    name: str
    how: Literal["immune", "resists"]
    words: list[str]
    left: int | None = None
    """The damage that is left, or None if what was stopped is not damage."""


class Qualified(Event):
    """The fighter who is hit has immunities or resistances that only a GM can judge."""

    name: str
    immune: list[str]
    resists: list[str]


class Staggered(Event):
    name: str


class Contested(Event):
    name: str
    damage: int
    roll: Roll
    survived: bool
    recovering: bool


class Steadied(Event):
    name: str
    how: Literal["rally", "breath", "heal"]


class BreathRolled(Event):
    name: str
    roll: Roll
    passed: bool


class Aided(Event):
    """A helpless fighter got up. If `by` is None, nobody helped them."""

    name: str
    by: str | None = None


class Execution(Event):
    name: str
    target: str
    stage: Literal["begun", "done", "foiled"]


class Damaged(Event):
    name: str
    amount: int
    left: int
    most: int
    rolled_over: bool = False


class Swung(Event):
    """Someone rolled a 2d6 attack in an `armor` fight."""

    attacker: str
    target: str
    weapon: str
    roll: Roll
    modifiers: list[tuple[str, int]]
    total: int
    band: str


class Wounding(Event):
    wounds: int
    points: int = 0
    """The damage in points, if it was converted to wounds."""


class ArmorRolled(Event):
    name: str
    roll: Roll
    stopped: int
    broke: list[str]
    pierced: bool = False
    stopped_all: bool = False


class Wounded(Event):
    name: str
    wounds: int
    left: int
    most: int
    had_none: bool = False


class Advantage(Event):
    name: str


class LeftToGm(Event):
    """The target cannot strike back, so the GM narrates."""

    name: str
    weapon: str
    why: Literal["raw", "reach"]


class StayRolled(Event):
    name: str
    roll: Roll
    strength: int
    stayed: bool


class Debility(Event):
    name: str
    stat: str
    now: int
    removed: bool = False
