"""The unit of work on one fight: load it, change it, and commit, under the channel's lock."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec import Struct

from bot import clock
from bot.refusal import Refusal
from bot.rules.actions import SetGm
from bot.rules.events import Backstage, Event, Remarked
from bot.rules.fight import Fight
from bot.services import lasting_harm, watch
from bot.services.caller import Caller
from bot.services.documents import Damaged, Entry, Record, decode, encode
from bot.services.seat import Seat
from bot.storage import fights
from bot.storage.database import Connection, Database


class NoFight(Refusal):
    def __init__(self) -> None:
        super().__init__("There is no fight in this channel. Start one with /fight start.")


class View(Struct):
    """A fight as it was last committed."""

    id: int
    version: int
    fight: Fight
    waiting: int
    can_undo: bool
    tracker_id: int | None
    tracker_version: int


class Report(Struct):
    """What one request did."""

    view: View
    entries: list[Entry]
    recalled: list[Event] = []
    """The events of the command that was undone or redone."""
    notes: list[str] = []
    """How what was typed was read, in plain text."""
    known: list[str] | None = None
    """Whom players ran when `recalled` happened."""

    @property
    def backstage(self) -> bool:
        """It concerns only hidden fighters."""
        return self.entries[0].backstage or any(isinstance(it, Backstage) for it in self.recalled)


class Sitting:
    def __init__(
        self, connection: Connection, caller: Caller, row: fights.FightRow, record: Record
    ) -> None:
        self.connection = connection
        self.caller = caller
        self.row = row
        self.record = record
        self._written: list[Entry] = []

    @property
    def seat(self) -> Seat:
        seat = Seat(self.record.fight, self.caller)
        # Whoever takes an empty seat must be able to answer the question that they wait behind.
        if not any(self.record.fight.gms):
            claim = SetGm(self.caller.user_id)
            seat.is_gm |= any(order.action == claim for order in self.record.waiting)
        return seat

    @property
    def next_number(self) -> int:
        return self.row.version + 1

    @property
    def view(self) -> View:
        row, record = self.row, self.record
        return View(
            row.id,
            row.version,
            record.fight,
            len(record.waiting),
            bool(record.undo),
            row.tracker_id,
            row.tracker_version,
        )

    async def become(self, fight: Fight, *, undoing: bool = False) -> list[Event]:
        """Every change of state passes here, so that saved characters follow it."""
        before = self.record.fight
        overtaken = await lasting_harm.follow(
            self.connection, self.row.id, before, fight, undoing=undoing
        )
        if fight.ended and not before.ended:
            await fights.keep_house_rules(self.connection, self.row, encode(fight.rules))
        self.record.fight = fight
        return [Remarked("overtaken", name) for name in overtaken]

    async def write(self, entry: Entry) -> int:
        """Add to the history, and return the entry's number."""
        self.row.version += 1
        receipt = None if self._written else self.caller.receipt
        try:
            await fights.add_entry(
                self.connection,
                self.row.id,
                self.row.version,
                self.caller.user_id,
                receipt,
                encode(entry),
            )
        except fights.ReceiptUsed:
            raise Refusal("That has already been done once, so nothing changed.") from None
        self._written.append(entry)
        return self.row.version

    async def entries(self, first: int, last: int) -> dict[int, Entry]:
        bodies = await fights.entry_bodies(self.connection, self.row.id, first, last)
        return {number: decode(body, Entry) for number, body in bodies.items()}

    async def entry(self, number: int) -> Entry:
        if entry := (await self.entries(number, number)).get(number):
            return entry
        raise Damaged("history", f"entry {number} is missing")

    async def save(self) -> Report:
        by_member = bool(self.caller.user_id)
        self.row.due_at = watch.wind(self.record, clock.now(), by_member=by_member)
        self.row.state = encode(self.record)
        self.row.ended_at = int(time.time()) if self.record.fight.ended else None
        await fights.save(self.connection, self.row)
        return Report(self.view, self._written)


async def take_seat(connection: Connection, caller: Caller, *, even_ended: bool = False) -> Sitting:
    row = await fights.latest(connection, caller.channel_id)
    over = row is None or (row.ended_at is not None and not even_ended)
    if caller.fight_id and (over or (row and row.id != caller.fight_id)):
        raise Refusal("That button belongs to a fight that is over, so nothing changed.")
    if row is None or over:
        raise NoFight
    return Sitting(connection, caller, row, decode(row.state, Record))


@asynccontextmanager
async def sit(
    database: Database, caller: Caller, *, even_ended: bool = False
) -> AsyncIterator[Sitting]:
    async with database.write(caller.channel_id) as connection:
        yield await take_seat(connection, caller, even_ended=even_ended)


async def look(database: Database, caller: Caller) -> View:
    async with database.read() as connection:
        return (await take_seat(connection, caller)).view


async def seat_of(database: Database, caller: Caller) -> Seat:
    """For looking only. A change goes through `sit`."""
    return Seat((await look(database, caller)).fight, caller)


async def remember_tracker(database: Database, channel_id: int, view: View, message: int) -> None:
    async with database.write(channel_id) as connection:
        await fights.set_tracker(connection, view.id, message, view.version)
