"""Events: what happened in a fight. Replies, the log and the odds are all made from them.

This module holds the events of combat. Another feature defines its own beside its rules.
"""

from typing import Literal

from msgspec import Struct

from bot.rules.personal import QuotedText, WrittenText
from bot.rules.sheets.ability import Ability, Condition, Save
from bot.rules.sheets.sheet import Options


class Roll(Struct, frozen=True, array_like=True, gc=False):
    dice: str
    faces: tuple[int, ...]
    total: int
    given: int = 0
    """How many of the first faces came from real dice."""


class Event(Struct, tag=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """The base of all events. They are stored, so never rename a subclass or its fields."""


class Began(Event):
    system: str
    title: WrittenText


class Ended(Event):
    pass


class Joined(Event):
    names: list[str]
    side: str
    area: str
    master: str | None = None


class Edited(Event):
    names: list[str]
    changes: Options


class Removed(Event):
    names: list[str]


class RulesSet(Event):
    rules: dict[str, str]


class GmSet(Event):
    member: int
    removed: bool


class PolicySet(Event):
    names: list[str]
    answers: dict[str, str]


class Answered(Event):
    name: str
    kind: str
    choice: str
    always: bool = False
    """Whether this choice has just become the standing answer."""
    note: WrittenText = ""
    topic: str = ""


Remark = Literal[
    "out-of-turn",
    "acted-twice",
    "out-of-reach",
    "only-step",
    "position-unused",
    "amount-unused",
    "sunder-not-on-offer",
    "nothing-to-repair",
    "new-area",
    "slips-past",
    "overtaken",
    "cannot-act",
    "cannot-move",
    "follows-only",
    "stays-behind",
    "no-damage",
    "no-strike-back",
    "no-attack",
    "nothing-to-lose",
    "too-many-conditions",
    "plain-label",
    "side-done",
    "no-target",
    "surprise",
    "out-of-step",
    "already-posted",
    "harm-undone",
    "routine-off",
    "self-play-stopped",
]


class Remarked(Event):
    """A note for the table that changes nothing in the fight."""

    remark: Remark
    name: str


NewsKind = Literal[
    "formed",
    "adopted",
    "joined",
    "left",
    "gm",
    "no-longer-gm",
    "disbanded",
    "fighting",
    "passed-over",
    "changed-since",
    "rejoined",
    "uses-back",
]


class PartyNews(Event):
    """Something happened to a party or to saved characters outside the rules of a fight."""

    tiding: NewsKind
    names: list[str] = []
    title: WrittenText = ""
    other: str = ""
    """The name of a master or a system, or an id. It depends on the kind of news."""


class SpareFaces(Event):
    faces: tuple[int, ...]


class Dropped(Event):
    """A waiting command no longer made sense when its turn came."""

    command: str
    reason: WrittenText


class Decided(Event):
    side: str | None


class RoundBegan(Event):
    round: int
    order: list[tuple[str, list[Roll]]]


class TurnBegan(Event):
    name: str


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
    """The one who is hit has immunities or resistances that only a GM can judge."""

    name: str
    immune: list[str]
    resists: list[str]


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


class Moved(Event):
    name: str
    area: str
    following: str | None = None


class Engaged(Event):
    name: str
    target: str


class Disengaged(Event):
    name: str


class Held(Event):
    name: str
    area: str


class Equipped(Event):
    name: str
    weapon: str
    picked_up: bool = False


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
    """The condition of that name that `/condition` has replaced."""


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


class Counted(Event):
    """Dice were rolled for the number of fighters who join."""

    roll: Roll


class HitPointsRolled(Event):
    rolls: list[tuple[str, Roll]]


class MoraleRolled(Event):
    side: str
    why: Literal["first", "half", "called"]
    roll: Roll
    broken: list[str]
    bonus: int = 0


class Quit(Event):
    name: str
    how: Literal["fled", "surrendered"]


class Revealed(Event):
    names: list[str]
    formerly: list[str] = []
    """The names that they had while hidden, if they were renumbered."""


class Backstage(Event):
    """The rest of this command is about hidden fighters, so only a GM may see it."""


class Idled(Event):
    names: list[str]


class PassedOver(Event):
    """The turn was passed before these had acted."""

    names: list[str]


class SelfPlayed(Event):
    """The events that follow are moves that the bot chose for the NPCs."""


class Rested(Event):
    kind: Literal["night", "town"]
