"""The JSON documents that are stored, and how they are encoded and decoded.

A new event, action or optional field needs no change here. `upgrades.py` says what does.
"""

from typing import Any, ClassVar, Literal, TypeVar

import msgspec
from msgspec import Struct

from bot.refusal import Refusal
from bot.rules.actions import Action
from bot.rules.changes import Change
from bot.rules.events import Backstage, Event
from bot.rules.fight import Fight, Fighter, Lasting, inconsistency
from bot.rules.patch import Patch
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.sheet import Character
from bot.rules.tagged import AnyOf
from bot.services.formats.upgrades import FORMAT, upgraded

T = TypeVar("T")

UNREADABLE = (msgspec.MsgspecError, AttributeError, LookupError, TypeError, RecursionError)
"""The errors that decoding, upgrading or patching raises for a document of the wrong shape."""


class DamagedDocument(Refusal):
    def __init__(self, what: str, cause: object) -> None:
        advice = {
            "fight": "A GM can close it with /fight end, and start another.",
            "party": "Its characters are safe. /party create makes another in its place.",
            "history": "The fight can go on, or end with /fight end.",
        }
        super().__init__(
            f"The stored {what} is damaged, or from a newer version of the bot, so nothing "
            f"changed. {advice.get(what, 'Tell whoever hosts the bot.')}"
        )
        self.cause = str(cause)
        """This goes only to the host's log, because it may quote a secret."""


class _Stored(Struct, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Document(_Stored, tag_field="format", tag=FORMAT):
    """The base of everything that is stored with a format number and upgraded when it is read."""

    noun: ClassVar[str]
    """What a message calls the document if it is damaged."""


class Order(_Stored):
    """A command that has been understood and permitted, but has not run yet."""

    user: int
    label: str
    action: AnyOf[Action]
    faces: tuple[int, ...] = ()
    own_dice: bool = False
    """True if `faces` may be used only for this player's fighters, as in a fight with secrets."""
    backstage: bool = False
    """True if the command names a hidden fighter."""
    changes: list[Change] = []
    """What the command does to saved sheets and to the pack, besides its action."""


class Watch(_Stored):
    """How long a fight with the `remind` or `timeout` house rule has been waiting."""

    on: str
    """Identifies the turn or question that is waited for. A new one restarts the clock."""
    since: int
    reminded: bool = False
    timeouts: int = 0
    """The number of timeouts since a member last gave a command."""


class Record(Document):
    """The stored state of a fight or a party. Undo changes only the `fight` field."""

    noun = "fight"

    fight: Fight
    waiting: list[Order] = []
    undo: int = 0
    """The number of the entry on top of the undo stack, or 0 if the stack is empty."""
    redo: int = 0
    watch: Watch | None = None
    party_at_end: tuple[int, int] | None = None
    """The id and version of the channel's party when the fight ended. /undo uses them to tell
    whether the party has changed since."""
    prompts: dict[int, int] = {}
    """Maps each message that still shows a question's buttons to that question's serial."""
    awarded: tuple[int, int] | None = None
    """Once the fight's XP is paid, this is the id of the log and the number of the entry that paid
    it. Both are 0 if there was no log."""
    as_left: dict[int, dict[int, Lasting]] = {}
    """For an entry's number and a fighter's id, how that entry left the fighter. It is stored only
    if the fighter has since been healed or hurt outside the fight. See `FightSession.rewind`."""


class Entry(Document):
    """One step in the history of a fight or a party. Play only adds entries."""

    noun = "history"

    kind: Literal["command", "answer", "wait", "dropped", "undo", "redo"]
    user: int
    """The member who gave the command, even if another member answered it. The bot is 0."""
    label: str
    command: int
    """The number of the entry with which the command began."""
    events: list[AnyOf[Event]] = []
    back: Patch = {}
    """The patch that restores the state before the command, or for an undo, before the undo."""
    below: int = 0
    """The number of the next entry down the same stack, which is the undo or the redo stack."""
    undone: int = 0
    """For an undo, the number of the entry that it took back."""
    order: Order | None = None
    """For an undo, the waiting command that it took out of the line."""
    known: list[str] | None = None
    """The fighters that players ran at the time, whose numbers are public. Format 1 has None."""
    touched: dict[int, Fighter] = {}
    """For a party, the members that this step changed, as it left them. `back` applies to these
    copies, because the members' sheets may have changed since."""
    changes: list[Change] = []
    """What this step did to saved sheets and to the pack, apart from harm."""

    @property
    def backstage(self) -> bool:
        """Return True if the step concerns only hidden fighters, so that only GMs may see it."""
        return any(isinstance(event, Backstage) for event in self.events[:1])


class SavedSheet(Document):
    noun = "sheet"

    character: Character


class SavedAbility(Document):
    noun = "ability"

    ability: Ability


def encode(document: object) -> str:
    return msgspec.json.encode(document).decode()


def decode(text: str, kind: type[T]) -> T:
    """Decode stored JSON, upgrading an older `Document`. An unknown field counts as damage."""
    noun = getattr(kind, "noun", None)
    try:
        if noun is None or text.startswith(f'{{"format":{FORMAT},'):
            document = msgspec.json.decode(text, type=kind)
        else:
            plain = msgspec.json.decode(text, type=dict[str, Any])
            document = msgspec.convert(upgraded(plain), kind, str_keys=True)
    except UNREADABLE as error:
        raise DamagedDocument(noun or "setting", error) from None
    if isinstance(document, Record) and (problem := inconsistency(document.fight)):
        raise DamagedDocument("fight", problem)
    return document


def encode_sheet(character: Character) -> str:
    return encode(SavedSheet(character))


def decode_sheet(text: str) -> Character:
    return decode(text, SavedSheet).character
