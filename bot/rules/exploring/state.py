"""What a party remembers while it explores."""

from typing import Literal

from msgspec import Struct

LightKind = Literal["torch", "lantern"]


class _Stored(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Light(_Stored, frozen=True):
    kind: LightKind
    turns_left: int


class Wandering(_Stored, frozen=True):
    """How the party checks for wandering monsters. Only its GMs may see this."""

    table: int | str | None = None
    """The id of a saved table, or the name of a shipped one. None means that no check is made."""
    chance: int = 1
    """A d6 that shows this or less means an encounter."""
    every: int = 2


class Delve(_Stored, frozen=True):
    turns: int = 0
    lights: tuple[Light, ...] = ()
    wandering: Wandering = Wandering()

    @property
    def light(self) -> int:
        """The turns left of the longest light, or 0 in the dark."""
        return max((light.turns_left for light in self.lights), default=0)
