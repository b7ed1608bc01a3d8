"""Abilities and conditions. An ability is a technique, a spell or a monster's trick."""

from typing import Literal

from msgspec import Struct

from bot.rules.personal import WrittenText

Save = Literal["death", "wands", "paralysis", "breath", "spells"]
SAVES: tuple[Save, ...] = ("death", "wands", "paralysis", "breath", "spells")

Effect = Literal["none", "cannot-act", "cannot-move"]
When = Literal["use", "hit", "struck", "missed", "turn", "fall"]
Who = Literal["other", "self", "engaged", "foes", "allies", "everyone"]
Maneuver = Literal["attack", "disarm", "sunder", "take-out"]
Until = Literal["hurt", "save"]

TECHNIQUES = (
    "Shield Arm",
    "Step on Shields and Spears",
    "Sword Snatching Grip",
    "Wild Boar's Gore",
    "Iron Rain",
)
"""The names of the Sword-Breaker King Arts, in the order in which they are learned."""

MOST_ABILITIES = 20
MOST_CONDITIONS = 10

USUAL_EFFECTS: dict[str, Effect] = {
    "stunned": "cannot-act",
    "asleep": "cannot-act",
    "paralysed": "cannot-act",
    "paralyzed": "cannot-act",
    "entangled": "cannot-move",
}
"""What a condition of that name does, unless whoever gives it says otherwise."""


class Condition(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A condition on a fighter. If every field has its default, it is only a label."""

    rounds: int | None = None
    turns: int | None = None
    """How many more of the fighter's turns will begin with it. At 0 it ends with this turn."""
    damage: str | None = None
    attack: int = 0
    ac: int = 0
    effect: Effect = "none"
    wakes: bool = False
    """Whether it ends when a hit lands on the fighter."""
    lasting: bool = False
    mark: bool = False
    """Whether a player put it on a foe. Players may take such a condition off again."""
    until_hurt: bool = False
    """Whether it ends when the fighter takes damage from anything but this condition."""
    until_save: Save | None = None
    """The save that ends it. The fighter rolls it as each of their turns ends."""
    by_gm: bool = False
    """Whether a GM or an NPC put it on and it has effects. Then no player can change it."""
    source: str | None = None
    """The name of the fighter whose ability gave it `damage`. Those dice may be a secret."""

    @property
    def has_effects(self) -> bool:
        return bool(self.damage or self.attack or self.ac or self.effect != "none")


class Ability(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    when: When | Literal["art"] = "use"
    """What sets it off. `art` marks a built-in technique, which uses no field but `name`."""
    only: str | None = None
    who: Who | None = None
    damage: str | None = None
    heal: str | None = None
    save: Save | None = None
    saved: Literal["half", "none"] = "half"
    condition: str | None = None
    turns: int | str | None = None
    """A number, or dice that are rolled once for all who get the condition."""
    attack: int = 0
    ac: int = 0
    effect: Effect | None = None
    """What the condition prevents. None means the effect that is usual for its name."""
    ongoing: str | None = None
    do: Maneuver | None = None
    reduce: int = 0
    uses: int | None = None
    may: bool = False
    text: WrittenText = ""
    targets: int | Literal["all"] | None = None
    """How many fighters it is meant for. `/use` may name more, and then points that out."""
    until: Until | None = None

    @property
    def whom(self) -> Who:
        """Return `who`, or else those whom an ability with this `when` usually affects."""
        return self.who or _USUALLY_ON.get(self.when, "other")


_USUALLY_ON: dict[str, Who] = {"turn": "self", "fall": "engaged"}
