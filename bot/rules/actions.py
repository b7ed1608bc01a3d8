"""What a command asks of a fight. Fighters are named exactly, as on the tracker.

`grouped` holds those who were named only by their group, range or side. Rules may pass over them,
where one who was ordered by name acts regardless.
"""

from collections.abc import Mapping
from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.personal import NameDigest
from bot.rules.sheets.ability import Ability, Effect, Save
from bot.rules.sheets.sheet import Character, Options

Kind = Literal["weapon", "unarmed", "arms", "other"]


class _Action(Struct, tag=True, omit_defaults=True, forbid_unknown_fields=True):
    command: ClassVar[str] = ""
    """The command's name in the history, if that is not the class name in lower case."""


class Enlist(_Action):
    character: Character
    count: int = 1
    side: str | None = None
    area: str | None = None
    master: str | None = None
    owner: int | None = None
    saved_as: int | None = None
    hidden: bool = False
    count_dice: str | None = None
    """Rolled in place of `count`."""
    fixed_hp: bool = False
    """Their hit points were typed, so `hitpoints:roll` leaves them alone."""
    player: NameDigest = ""


class Edit(_Action):
    command = "fight edit"

    fighters: list[str]
    options: Options = {}
    name: str | None = None
    side: str | None = None
    area: str | None = None
    master: str | None = None
    """An empty string frees a minion."""
    owner: int | None = None
    player: NameDigest = ""


class Remove(_Action):
    command = "fight remove"

    fighters: list[str]


class SetRules(_Action):
    command = "fight rules"

    rules: dict[str, str]


class SetGm(_Action):
    command = "fight gm"

    member: int
    remove: bool = False


class SetPolicy(_Action):
    command = "policy"

    fighters: list[str]
    answers: dict[str, str]


class Next(_Action):
    only_at: str | None = None
    """If given, the `Fight.moment` whose turn this is meant to pass."""
    surprise: str | None = None


class Attack(_Action):
    by: list[str]
    target: str
    weapon: str | None = None
    bonus: int = 0
    position: bool = False
    sunder: str | None = None
    more: list[str] = []
    """Further targets."""
    grouped: list[str] = []


class Hit(_Action):
    targets: list[str]
    by: str | None = None
    damage: str | None = None
    kind: Kind | None = None
    save: Save | None = None
    saved: Literal["half", "none"] = "half"
    once: bool = False
    pierce: bool = False
    condition: str | None = None
    turns: int | None = None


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
    grouped: list[str] = []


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
    amount: int | None = None
    more: list[str] = []


class SetCondition(_Action):
    command = "condition"

    target: str
    name: str
    rounds: int | None = None
    remove: bool = False
    more: list[str] = []
    turns: int | None = None
    damage: str | None = None
    attack: int = 0
    ac: int = 0
    effect: Effect = "none"
    wakes: bool = False
    lasting: bool = False
    marked: list[str] = []
    """The targets who are foes of the player who asks, and get a plain label."""


class RollSave(_Action):
    command = "save"

    targets: list[str]
    against: Save = "breath"
    bonus: int = 0


class Give(_Action):
    command = "ability give"

    fighters: list[str]
    ability: Ability
    remove: bool = False


class Use(_Action):
    by: str
    ability: str
    targets: list[str] = []


class CheckMorale(_Action):
    command = "morale"

    targets: list[str]
    bonus: int = 0


class Flee(_Action):
    fighters: list[str]
    surrender: bool = False
    grouped: list[str] = []


class Reveal(_Action):
    command = "fight reveal"

    fighters: list[str]


class Done(_Action):
    fighters: list[str]


class Auto(_Action):
    by: list[str] = []
    """Empty for every NPC whose turn it is."""
    tactics: Literal["spread", "weakest", "random"] = "spread"
    passes: bool = True
    grouped: list[str] = []
    only_at: str | None = None
    seed: int = 0
    """For `random`, which leaves the table's dice alone."""
    unbidden: bool = False
    """Under `npcs:auto`. It plays on until a player is needed."""


class Rest(_Action):
    command = "party rest"

    fighters: list[str]
    kind: Literal["night", "town"]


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
    | RollSave
    | Give
    | Use
    | CheckMorale
    | Flee
    | Reveal
    | Done
    | Auto
    | Rest
)

_ACTORS, _TARGETS = ("by", "fighters"), ("target", "targets", "more")


def actors(action: Action) -> list[str]:
    return _names(action, _ACTORS)


def targets(action: Action) -> list[str]:
    return _names(action, _TARGETS)


def _names(action: Action, fields: tuple[str, ...]) -> list[str]:
    values = filter(None, (getattr(action, name, None) for name in fields))
    return [name for value in values for name in ([value] if isinstance(value, str) else value)]


def renamed(action: Action, new: Mapping[str, str]) -> Action:
    changes = {
        name: new.get(value, value) if isinstance(value, str) else [new.get(n, n) for n in value]
        for name in (*_ACTORS, *_TARGETS, "grouped")
        if (value := getattr(action, name, None))
    }
    return replace(action, **changes)
