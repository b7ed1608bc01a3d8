"""Events of the Arts, abilities, conditions, riders, saves and healing."""

from typing import Literal

from bot.rules.events.base import Event, Roll
from bot.rules.personal import QuotedText
from bot.rules.sheets.ability import Ability, Condition, Save


class RiderNamed(Event):
    name: str
    attacker: str
    rider: str
    """The rider as it was written, with its own terms."""
    save: Literal["rolled", "off", "none"]
    """Whether a save follows, or would follow under `riders:roll`, or the rules know of none."""


class Blocked(Event):
    name: str
    arts: int
    left: int
    technique: str = "Shield Arm"


class Disarmed(Event):
    name: str
    attacker: str
    weapon: str
    now: str


class Gored(Event):
    name: str
    target: str
    attacker: str
    total: int
    ac: int
    hit: bool


class Sundered(Event):
    attacker: str
    target: str
    weapon: str | None
    """The weapon that broke, or None if the shield broke."""
    now: str


class Saved(Event):
    name: str
    roll: Roll
    needed: int
    passed: bool
    against: Save | None = None
    """The kind of save, or None for Iron Rain's shards."""
    bonus: int = 0
    half: int | None = None
    """The damage that is left after a successful save."""


class Healed(Event):
    name: str
    what: Literal["hp", "wounds"]
    roll: Roll | None
    amount: int
    left: int
    most: int
    extra: Roll | None = None
    """The d6s that converted healed wounds to hit points."""


class Repaired(Event):
    name: str
    pieces: list[str]


class ConditionSet(Event):
    name: str
    condition: str
    rounds: int | None = None
    removed: bool = False
    does: Condition | None = None
    """What the condition does, or None if it is only a label."""
    ends_in_round: int | None = None
    more: list[str] = []
    """The other fighters who got the same condition."""
    replaced: Condition | None = None
    """The condition of that name that this one has replaced."""


class ConditionKept(Event):
    """A condition did not take, because the fighter has a longer or stronger one of that name."""

    name: str
    condition: str


class TurnsRolled(Event):
    roll: Roll
    secret_of: str | None = None


class Suffered(Event):
    """A condition is about to deal its damage."""

    name: str
    condition: str


class Caught(Event):
    """One damage roll or one save is about to apply to all of these fighters."""

    names: list[str]
    by: str | None = None


class Given(Event):
    names: list[str]
    ability: Ability
    removed: bool = False


class Invoked(Event):
    name: str
    ability: str
    targets: list[str] = []
    text: QuotedText = ""
    uses_left: int | None = None
    ordered: bool = False
    """Whether the ability was used with `/use`. Otherwise it happened by itself."""
    meant_for: int = 0
    """The ability's `targets`, if more fighters than that were named."""


class Reduced(Event):
    name: str
    amount: int
    left: int


class Deprived(Event):
    """An ability has made someone drop a weapon, or has broken it or their shield."""

    name: str
    weapon: str | None
    now: str
    broken: bool


class Rested(Event):
    kind: Literal["night", "town"]
