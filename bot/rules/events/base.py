"""The base class of events, and the rolls that they hold."""

from msgspec import Struct


class Roll(Struct, frozen=True, array_like=True, gc=False):
    dice: str
    faces: tuple[int, ...]
    total: int
    given: int = 0
    """How many of the first faces came from real dice."""


class Event(Struct, tag=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """The base of all events. They are stored, so never rename a subclass or its fields."""
