"""What is stored as JSON. A change to any of it needs a new format and a migration."""

from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from bot.rules.actions import Action
from bot.rules.events import Event
from bot.rules.fight import Fight
from bot.rules.patch import Patch
from bot.rules.sheets.sheet import Character

FORMAT: Literal[1] = 1

T = TypeVar("T")


class Order(Struct, omit_defaults=True):
    """A command, understood and authorised, that has yet to run."""

    user: int
    label: str
    action: Action
    faces: tuple[int, ...] = ()


class Record(Struct, omit_defaults=True):
    """A saved fight. Undo rewinds `fight` alone."""

    format: Literal[1]
    fight: Fight
    waiting: list[Order] = []
    undo: int = 0
    """The entry on top of the undo stack, or 0."""
    redo: int = 0


class Entry(Struct, omit_defaults=True):
    """A line of a fight's history. Entries are only ever added."""

    kind: Literal["command", "answer", "wait", "dropped", "undo", "redo"]
    user: int
    """Whose command it is, even in an entry for someone else's answer to it."""
    label: str
    command: int
    """The entry with which that command began."""
    events: list[Event] = []
    back: Patch = {}
    """Leads to the fight before the command; in an undo, to the fight before the undo."""
    below: int = 0
    """The next entry down its stack."""
    undone: int = 0
    order: Order | None = None


class SavedSheet(Struct):
    format: Literal[1]
    character: Character


def encode(document: object) -> str:
    return msgspec.json.encode(document).decode()


def decode(text: str, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind)
