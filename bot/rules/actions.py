"""What a command asks of a fight. Fighters are named exactly, as on the tracker."""

from typing import Literal, TypeAlias

from msgspec import Struct

from bot.rules.sheets.sheet import Character, Options

Kind = Literal["weapon", "unarmed", "arms", "other"]


class _Action(Struct, tag=True, omit_defaults=True):
    pass


class Enlist(_Action):
    character: Character
    count: int = 1
    side: str | None = None
    area: str | None = None
    master: str | None = None
    owner: int | None = None
    saved_as: int | None = None


class Edit(_Action):
    fighters: list[str]
    options: Options = {}
    name: str | None = None
    side: str | None = None
    area: str | None = None
    master: str | None = None
    """An empty string frees a minion."""
    owner: int | None = None


class Remove(_Action):
    fighters: list[str]


class SetRules(_Action):
    rules: dict[str, str]


class SetGm(_Action):
    member: int
    remove: bool = False


class SetPolicy(_Action):
    fighters: list[str]
    answers: dict[str, str]


class Next(_Action):
    only_at: str | None = None
    """If given, the `Fight.moment` whose turn this is meant to pass."""


class Attack(_Action):
    by: list[str]
    target: str
    weapon: str | None = None
    bonus: int = 0
    position: bool = False
    sunder: str | None = None


class Hit(_Action):
    targets: list[str]
    by: str | None = None
    damage: str | None = None
    kind: Kind | None = None


class Breath(_Action):
    by: str


class Aid(_Action):
    by: str
    target: str


class Execute(_Action):
    by: str
    target: str


class Move(_Action):
    fighters: list[str]
    area: str
    alone: bool = False


class Engage(_Action):
    by: str
    target: str


class Disengage(_Action):
    by: str


class Hold(_Action):
    by: str


class Equip(_Action):
    by: str
    weapon: str


class Heal(_Action):
    targets: list[str]
    amount: str | None = None
    debility: str | None = None


class Repair(_Action):
    target: str
    piece: str | None = None


class SetCondition(_Action):
    target: str
    name: str
    rounds: int | None = None
    remove: bool = False


Action: TypeAlias = (
    Enlist
    | Edit
    | Remove
    | SetRules
    | SetGm
    | SetPolicy
    | Next
    | Attack
    | Hit
    | Breath
    | Aid
    | Execute
    | Move
    | Engage
    | Disengage
    | Hold
    | Equip
    | Heal
    | Repair
    | SetCondition
)
