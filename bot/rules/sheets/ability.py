"""A technique, a spell or a monster's trick, as a sheet carries it."""

from typing import Literal

from msgspec import Struct

Save = Literal["death", "wands", "paralysis", "breath", "spells"]
SAVES: tuple[Save, ...] = ("death", "wands", "paralysis", "breath", "spells")

Effect = Literal["none", "cannot-act", "cannot-move"]
When = Literal["use", "hit", "struck", "missed", "turn", "fall"]
Who = Literal["other", "self", "engaged", "foes", "allies", "everyone"]
Deed = Literal["attack", "disarm", "sunder", "take-out"]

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
    """With every field at its default, a plain label."""

    rounds: int | None = None
    turns: int | None = None
    """Their turns that have yet to begin. At 0 it goes when the present one ends."""
    damage: str | None = None
    attack: int = 0
    ac: int = 0
    effect: Effect = "none"
    wakes: bool = False
    """It ends when a hit lands on them."""
    lasting: bool = False
    mark: bool = False
    """A player put it on a foe, and so may take it off."""


class Ability(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    when: When | Literal["art"] = "use"
    """`art` is one of the built-in techniques, of which the name says all."""
    only: str | None = None
    who: Who | None = None
    damage: str | None = None
    heal: str | None = None
    save: Save | None = None
    saved: Literal["half", "none"] = "half"
    condition: str | None = None
    turns: int | None = None
    attack: int = 0
    ac: int = 0
    effect: Effect | None = None
    """None for whatever is usual for the condition's name."""
    ongoing: str | None = None
    do: Deed | None = None
    reduce: int = 0
    uses: int | None = None
    may: bool = False
    text: str = ""

    @property
    def whom(self) -> Who:
        return self.who or _USUALLY_ON.get(self.when, "other")


_USUALLY_ON: dict[str, Who] = {"turn": "self", "fall": "engaged"}
