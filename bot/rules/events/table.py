"""Events of running a table: who takes part, house rules, answers and notes."""

from typing import Literal

from bot.rules.events.base import Event, Roll
from bot.rules.personal import WrittenText
from bot.rules.sheets.sheet import Options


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


class Counted(Event):
    """Dice were rolled for the number of fighters who join."""

    roll: Roll


class HitPointsRolled(Event):
    rolls: list[tuple[str, Roll]]


class Revealed(Event):
    names: list[str]
    formerly: list[str] = []
    """The names that they had while hidden, if they were renumbered."""


class Backstage(Event):
    """The rest of this command is about hidden fighters, so only a GM may see it."""
