"""Actions: what a command asks of a fight. They name fighters exactly as the tracker does.

An action's `grouped` field lists the fighters who were named only through a group, a range or a
side. The rules may skip those fighters. A fighter who was named directly always acts.

This module holds the actions of combat. Another feature defines its own beside their rules.
"""

from collections.abc import Callable, Mapping
from typing import ClassVar, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.personal import NameDigest
from bot.rules.sheets.ability import Ability, Effect, Save, Until
from bot.rules.sheets.sheet import Character, Options

Kind = Literal["weapon", "unarmed", "arms", "other"]
Edge = Literal["advantage", "disadvantage"]


class Action(Struct, tag=True, omit_defaults=True, forbid_unknown_fields=True):
    """The base of all actions. They are stored, so never rename a subclass or its fields.

    The fields `by` and `fighters` name those who act. `target`, `targets` and `more` name targets.
    """

    command: ClassVar[str] = ""
    """The command's name in the history, if that is not the class name in lower case."""
    spends_turn: ClassVar[bool] = False
    """Whether the action uses up its fighters' turns, even while it is still waiting to run."""
    previewed: ClassVar[bool] = False
    """Whether `engine.foresee` runs it while it waits, because later commands depend on it."""
    keeps_hidden: ClassVar[bool] = False
    """Whether hidden fighters stay hidden when it names them. Other actions reveal them."""


Rule = TypeVar("Rule", bound=Callable[..., None])

RULES: dict[type[Action], Callable[..., None]] = {}


def handles(kind: type[Action]) -> Callable[[Rule], Rule]:
    """Register the decorated `rule(referee, action)` as the one that carries out this action."""

    def register(rule: Rule) -> Rule:
        RULES[kind] = rule
        return rule

    return register


class Enlist(Action):
    previewed = True

    character: Character
    count: int = 1
    side: str | None = None
    area: str | None = None
    master: str | None = None
    owner: int | None = None
    saved_as: int | None = None
    hidden: bool = False
    count_dice: str | None = None
    """Dice that are rolled in place of `count`."""
    fixed_hp: bool = False
    """Whether the hit points were typed. If so, `hitpoints:roll` does not roll them."""
    player: NameDigest = ""
    hit_points: list[int] = []
    """Each newcomer's own hit points, in order. The list repeats if it is too short."""


class Edit(Action):
    command = "fight edit"
    keeps_hidden = True
    previewed = True

    fighters: list[str]
    options: Options = {}
    name: str | None = None
    side: str | None = None
    area: str | None = None
    master: str | None = None
    """The new master's name. An empty string frees a minion."""
    owner: int | None = None
    player: NameDigest = ""


class Remove(Action):
    command = "fight remove"
    keeps_hidden = True

    fighters: list[str]


class SetRules(Action):
    command = "fight rules"

    rules: dict[str, str]


class SetGm(Action):
    command = "fight gm"
    previewed = True

    member: int
    remove: bool = False


class SetPolicy(Action):
    command = "policy"
    keeps_hidden = True

    fighters: list[str]
    answers: dict[str, str]


class Next(Action):
    previewed = True

    only_at: str | None = None
    """If given, the action is refused unless `Fight.moment` still has this value."""
    surprise: str | None = None


class Attack(Action):
    spends_turn = True

    by: list[str]
    target: str
    weapon: str | None = None
    bonus: int = 0
    position: bool = False
    sunder: str | None = None
    more: list[str] = []
    """The names of any further targets."""
    grouped: list[str] = []
    roll: Edge | None = None
    damage: str | None = None
    """A change to each hit's damage: `x2`, `half`, or an amount with its sign, such as `+1d6`."""


class Hit(Action):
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


class Breath(Action):
    spends_turn = True

    by: str


class Aid(Action):
    spends_turn = True

    by: str
    target: str


class Execute(Action):
    spends_turn = True

    by: str
    target: str


class Move(Action):
    fighters: list[str]
    area: str
    alone: bool = False
    grouped: list[str] = []


class Engage(Action):
    by: str
    target: str


class Disengage(Action):
    by: str


class Hold(Action):
    spends_turn = True

    by: str


class Equip(Action):
    by: str
    weapon: str


class Heal(Action):
    keeps_hidden = True

    targets: list[str]
    amount: str | None = None
    debility: str | None = None


class Repair(Action):
    keeps_hidden = True

    target: str
    piece: str | None = None
    amount: int | None = None
    more: list[str] = []


class SetCondition(Action):
    command = "condition"
    keeps_hidden = True

    target: str
    name: str
    rounds: int | None = None
    remove: bool = False
    more: list[str] = []
    turns: int | str | None = None
    damage: str | None = None
    attack: int = 0
    ac: int = 0
    effect: Effect = "none"
    wakes: bool = False
    lasting: bool = False
    marked: list[str] = []
    """The targets who are foes of the player who gave the command. They get only a label."""
    until: Until | None = None
    save: Save | None = None
    """The save for `until:save`. None means the one that is usual for the condition's name."""
    giver: Literal["gm", "player"] | None = None


class RollSave(Action):
    command = "save"
    keeps_hidden = True

    targets: list[str]
    against: Save = "breath"
    bonus: int = 0


class Give(Action):
    command = "ability give"
    keeps_hidden = True
    previewed = True

    fighters: list[str]
    ability: Ability
    remove: bool = False


class Use(Action):
    spends_turn = True

    by: str
    ability: str
    targets: list[str] = []


class CheckMorale(Action):
    command = "morale"

    targets: list[str]
    bonus: int = 0


class Flee(Action):
    fighters: list[str]
    surrender: bool = False
    grouped: list[str] = []


class Reveal(Action):
    command = "fight reveal"
    previewed = True

    fighters: list[str]


class Done(Action):
    spends_turn = True

    fighters: list[str]


class Auto(Action):
    spends_turn = True

    by: list[str] = []
    """The NPCs to play. If it is empty, every NPC whose turn it is plays."""
    tactics: Literal["spread", "weakest", "random"] = "spread"
    passes: bool = True
    grouped: list[str] = []
    only_at: str | None = None
    seed: int = 0
    """The seed for the `random` tactics, which do not use the table's dice."""
    unbidden: bool = False
    """Whether `npcs:auto` started this. It then plays on until a player is needed."""


class Rest(Action):
    command = "party rest"

    fighters: list[str]
    kind: Literal["night", "town"]


_ACTORS, _TARGETS = ("by", "fighters"), ("target", "targets", "more")


def actors(action: Action) -> list[str]:
    """Return the names of the fighters who carry out an action."""
    return _names(action, _ACTORS)


def targets(action: Action) -> list[str]:
    return _names(action, _TARGETS)


def _names(action: Action, fields: tuple[str, ...]) -> list[str]:
    values = filter(None, (getattr(action, name, None) for name in fields))
    return [name for value in values for name in ([value] if isinstance(value, str) else value)]


def renamed(action: Action, new: Mapping[str, str]) -> Action:
    """Return a copy of an action in which fighters' names are replaced as `new` says."""
    changes = {
        name: new.get(value, value) if isinstance(value, str) else [new.get(n, n) for n in value]
        for name in (*_ACTORS, *_TARGETS, "grouped")
        if (value := getattr(action, name, None))
    }
    return replace(action, **changes)
