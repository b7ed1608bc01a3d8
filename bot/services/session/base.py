"""The interface that a fight and a party share: load one, change it, and save it.

`fight/session.py` and `party/session.py` implement it. Code that runs commands, answers questions
or undoes them uses only this interface.

Locks are always taken in this order: the channel, then the party, then sheets by their ids.
"""

import time
from abc import ABC, abstractmethod
from typing import ClassVar

from msgspec import Struct

from bot import clock
from bot.refusal import Refusal
from bot.rules import engine, patch
from bot.rules.actions import Action, SetGm
from bot.rules.changes import Change
from bot.rules.events import Backstage, Event
from bot.rules.fight import Fight, Fighter, inconsistency
from bot.services.caller import Caller
from bot.services.formats.documents import (
    UNREADABLE,
    DamagedDocument,
    Entry,
    Record,
    decode,
    encode,
)
from bot.services.session import deadline_times, saved_changes
from bot.services.session.access import Access
from bot.storage.database import Connection
from bot.storage.queries import fights


class AlreadyDone(Refusal):
    def __init__(self) -> None:
        super().__init__("That has already been done once, so nothing changed.")


class View(Struct):
    """A fight or a party as it was last committed."""

    id: int
    version: int
    fight: Fight
    waiting: int
    """The number of waiting commands, not counting the `unseen` ones."""
    can_undo: bool
    tracker_id: int | None
    tracker_version: int
    unseen: int = 0
    """The number of waiting commands that name a hidden fighter."""


class Report(Struct):
    """What one request did. The reply is made from this."""

    view: View
    entries: list[Entry]
    recalled: list[Event] = []
    """The events of the command that was undone or redone."""
    notes: list[str] = []
    """Plain-text remarks on how the typed options were understood."""
    known: list[str] | None = None
    """The fighters that players ran when the `recalled` events happened."""

    @property
    def backstage(self) -> bool:
        """Return True if the request concerns only hidden fighters, so only GMs may see it."""
        hidden = any(isinstance(event, Backstage) for event in self.recalled)
        return hidden or self.entries[0].backstage


class Session(ABC):
    """One caller's work on one fight or party, inside one transaction."""

    nothing_to_undo: ClassVar[str]

    def __init__(
        self, connection: Connection, caller: Caller, row: fights.FightRow, record: Record
    ) -> None:
        self.connection = connection
        self.caller = caller
        self.row = row
        self.record = record
        self._written: list[Entry] = []
        self._changes: list[Change] = []

    @abstractmethod
    async def prepare(self, action: Action) -> tuple[Action, list[Event]]:
        """Fit an action to the saved sheets, which may have changed while it waited.

        Return the action to run, and events that tell the table what was changed in it.
        """

    @abstractmethod
    async def set_state(self, fight: Fight, *, undoing: bool = False) -> list[Event]:
        """Replace the state and update the saved sheets to match. Return any warnings."""

    @abstractmethod
    async def rewind(self, entry: Entry, *, undoing: bool) -> list[Event]:
        """Apply the entry's patch, for an undo or a redo. Return any warnings."""

    async def change_sheets(self, changes: list[Change]) -> list[Event]:
        """Change saved sheets and packs as part of the next entry. Return events that tell more."""
        if not changes:
            return []
        applied = await self._apply(changes)
        self._changes += applied.changes
        return applied.events

    async def _apply(self, changes: list[Change]) -> saved_changes.Applied:
        return await saved_changes.apply(self.connection, changes)

    async def lock_for_waiting(self) -> None:  # noqa: B027
        """Take any further locks that the waiting commands will need."""

    def check_redo_of_waiting(self, undo: Entry) -> None:  # noqa: B027
        """Refuse if the caller may not restore the waiting command that `undo` took back."""

    def touched(self, before: Fight) -> dict[int, Fighter]:
        """Return the fighters that `rewind` will need to find in `Entry.touched`."""
        return {}

    @property
    def access(self) -> Access:
        access = Access(self.record.fight, self.caller)
        # If there is no GM, a member who is waiting to become one already counts as one.
        # Otherwise nobody could answer the question that their command is waiting for.
        if not any(self.record.fight.gms):
            claim = SetGm(self.caller.user_id)
            access.is_gm |= any(order.action == claim for order in self.record.waiting)
        return access

    def foreseen_access(self) -> Access:
        """Return the caller's access as it will be once the waiting commands have run.

        This lets a command name a fighter whose /join is still waiting.
        """
        waiting = [order.action for order in self.record.waiting]
        return Access(engine.foresee(self.record.fight, waiting), self.caller)

    @property
    def next_number(self) -> int:
        return self.row.version + 1

    @property
    def view(self) -> View:
        row, record = self.row, self.record
        unseen = sum(order.backstage for order in record.waiting)
        return View(
            row.id,
            row.version,
            record.fight,
            len(record.waiting) - unseen,
            bool(record.undo),
            row.tracker_id,
            row.tracker_version,
            unseen,
        )

    async def write(self, entry: Entry) -> int:
        """Add an entry to the history, and return its number."""
        self.row.version += 1
        entry.changes, self._changes = [*entry.changes, *self._changes], []
        receipt = None if self._written else self.caller.receipt
        try:
            await fights.add_entry(
                self.connection,
                self.row.id,
                self.row.version,
                self.caller.user_id,
                receipt,
                encode(entry),
                kind=entry.kind,
                command=entry.command,
            )
        except fights.ReceiptUsed:
            raise AlreadyDone from None
        self._written.append(entry)
        return self.row.version

    async def entries(self, first: int, last: int) -> dict[int, Entry]:
        bodies = await fights.entry_bodies(self.connection, self.row.id, first, last)
        return {number: decode(body, Entry) for number, body in bodies.items()}

    async def entry(self, number: int) -> Entry:
        if entry := (await self.entries(number, number)).get(number):
            return entry
        raise DamagedDocument("history", f"entry {number} is missing")

    def _to_store(self) -> Record:
        return self.record

    async def save(self) -> Report:
        by_member = bool(self.caller.user_id)
        self.row.due_at = deadline_times.update(self.record, clock.now(), by_member=by_member)
        self.row.state = encode(self._to_store())
        self.row.ended_at = int(time.time()) if self.record.fight.ended else None
        await fights.save(self.connection, self.row)
        return Report(self.view, self._written)


def patched(entry: Entry, fight: Fight) -> Fight:
    """Return a copy of `fight` with the entry's patch applied."""
    try:
        return patch.apply(entry.back, fight)
    except UNREADABLE as error:
        raise DamagedDocument("history", error) from None


def require_consistent(restored: Fight) -> Fight:
    """Refuse a state that a patch restored, if no rule could have produced it."""
    if problem := inconsistency(restored):
        raise DamagedDocument("history", problem)
    return restored
