"""What is stored as JSON. A change to any of it needs a new format, with an upgrader."""

from functools import cache
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from bot.refusal import Refusal
from bot.rules.actions import Action
from bot.rules.events import Backstage, Event
from bot.rules.fight import Fight, Fighter, inconsistency
from bot.rules.patch import Patch
from bot.rules.sheets.sheet import Character
from bot.services.formats.upgrades import UPGRADERS

FORMAT: Literal[2] = 2

T = TypeVar("T")

_CURRENT = f'{{"format":{FORMAT},'


class DamagedDocument(Refusal):
    def __init__(self, what: str, cause: object) -> None:
        way_out = {
            "fight": "A GM can close it with /fight end, and start another.",
            "party": "Its characters are safe. /party create makes another in its place.",
            "history": "The fight can go on, or end with /fight end.",
        }
        super().__init__(
            f"The stored {what} is damaged, or from a newer version of the bot, so nothing "
            f"changed. {way_out.get(what, 'Tell whoever hosts the bot.')}"
        )
        self.cause = str(cause)
        """For the host's log alone, since it may quote a secret."""


class _Document(Struct, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Order(_Document):
    """A command, understood and authorised, that has yet to run."""

    user: int
    label: str
    action: Action
    faces: tuple[int, ...] = ()
    own_dice: bool = False
    """Under secrets, the faces are only for fighters whom this player runs."""
    backstage: bool = False
    """It names a hidden fighter."""


class Watch(_Document):
    """How long a fight under `remind` or `timeout` has been waiting."""

    on: str
    """What for. When that changes, the hours start again."""
    since: int
    reminded: bool = False
    timeouts: int = 0
    """Since the last member's command."""


class Record(_Document):
    """A saved fight. Undo rewinds `fight` alone."""

    format: Literal[2]
    fight: Fight
    waiting: list[Order] = []
    undo: int = 0
    """The entry on top of the undo stack, or 0."""
    redo: int = 0
    watch: Watch | None = None
    party_at_end: tuple[int, int] | None = None
    """The id and version of the channel's party as the fight ended: which is newer, for /undo."""
    prompts: dict[int, int] = {}
    """The messages that still have a question's buttons, each with that question's serial."""


class Entry(_Document, tag_field="format", tag=FORMAT):
    """A line of a fight's history. Entries are only ever added."""

    kind: Literal["command", "answer", "wait", "dropped", "undo", "redo"]
    user: int
    """Whose command it is, even in an entry for someone else's answer to it. 0 for the bot's."""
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
    known: list[str] | None = None
    """The names that players ran at the time, which are no secret. Format 1 kept none."""
    touched: dict[int, Fighter] = {}
    """In a party, those whom it changed, as it left them. `back` leads on from these."""

    @property
    def backstage(self) -> bool:
        return any(isinstance(event, Backstage) for event in self.events[:1])


class SavedSheet(_Document):
    format: Literal[2]
    character: Character


_VERSIONED: dict[object, str] = {Record: "fight", Entry: "history", SavedSheet: "sheet"}


def encode(document: object) -> str:
    return msgspec.json.encode(document).decode()


def decode(text: str, kind: type[T]) -> T:
    """Strictly: a field that this format lacks is damage, never something to leave out."""
    try:
        if kind not in _VERSIONED or text.startswith(_CURRENT):
            document: T = _decoder(kind).decode(text)  # type: ignore[arg-type]
        else:
            document = msgspec.convert(upgraded(msgspec.json.decode(text)), kind, str_keys=True)
    except UNREADABLE as error:
        raise DamagedDocument(_VERSIONED.get(kind, "setting"), error) from None
    if isinstance(document, Record) and (problem := inconsistency(document.fight)):
        raise DamagedDocument("fight", problem)
    return document


UNREADABLE = (msgspec.MsgspecError, AttributeError, LookupError, TypeError, RecursionError)
"""What decoding, upgrading or patching raises on a document of the wrong shape."""


def upgraded(document: dict[str, Any]) -> dict[str, Any]:
    # An entry of format 1 did not say so.
    number = document.get("format", 1)
    while number in UPGRADERS:
        UPGRADERS[number](document)
        number += 1
    return document | {"format": number}


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)
