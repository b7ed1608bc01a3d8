"""The unit of work on one fight or party: load it, change it, and commit.

Locks are taken in one order: the channel's, then the party's, then the sheets' by id.
"""

import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from msgspec import Struct

from bot import clock
from bot.refusal import Refusal
from bot.rules.actions import Action, Enlist, SetGm
from bot.rules.events import Backstage, Event
from bot.rules.fight import Fight, Fighter
from bot.services.caller import Caller
from bot.services.fight import lasting_harm
from bot.services.formats.documents import DamagedDocument, Entry, Record, decode, encode
from bot.services.party.members import Members, in_party_words
from bot.services.session import deadline_times
from bot.services.session.access import Access
from bot.storage.database import Connection, Database
from bot.storage.queries import fights, parties


class NoFight(Refusal):
    def __init__(self) -> None:
        super().__init__("There is no fight in this channel. Start one with /fight start.")


class NoParty(Refusal):
    def __init__(self) -> None:
        super().__init__("This channel has no party. A GM makes one with /party create.")


class AlreadyDone(Refusal):
    def __init__(self) -> None:
        super().__init__("That has already been done once, so nothing changed.")


class View(Struct):
    """A fight as it was last committed."""

    id: int
    version: int
    fight: Fight
    waiting: int
    """Commands in line, less the `unseen`, which name a hidden fighter."""
    can_undo: bool
    tracker_id: int | None
    tracker_version: int
    unseen: int = 0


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


class Session:
    def __init__(
        self, connection: Connection, caller: Caller, row: fights.FightRow, record: Record
    ) -> None:
        self.connection = connection
        self.caller = caller
        self.row = row
        self.record = record
        self.members: Members | None = None
        """A party's."""
        self._written: list[Entry] = []

    @property
    def access(self) -> Access:
        access = Access(self.record.fight, self.caller)
        # Whoever takes an empty seat must be able to answer the question that they wait behind.
        if not any(self.record.fight.gms):
            claim = SetGm(self.caller.user_id)
            access.is_gm |= any(order.action == claim for order in self.record.waiting)
        return access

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

    async def admit(self, action: Action) -> tuple[Action, list[Event]]:
        """Just before an action runs: a saved sheet may have changed since it was typed."""
        if self.members:
            self.catch_up()
            return self.members.admit(self.record.fight, action)
        if isinstance(action, Enlist) and action.saved_as:
            action = await lasting_harm.as_saved(self.connection, action)
        return action, []

    def catch_up(self) -> None:
        """Bring a party up to its sheets, unless a question must be replayed from how it stood."""
        if self.members and not self.record.fight.pending:
            self.record.fight = self.members.called(self.record.fight)

    async def become(self, fight: Fight, *, undoing: bool = False) -> list[Event]:
        """Every change of state passes here, so that saved characters follow it."""
        before = self.record.fight
        if self.members:
            told = await self.members.follow(before, fight)
        else:
            told = await lasting_harm.follow(
                self.connection, self.row.id, before, fight, undoing=undoing
            )
            if fight.ended and not before.ended:
                await fights.keep_house_rules(self.connection, self.row, encode(fight.rules))
                party = await parties.of_channel(self.connection, self.caller.home)
                self.record.party_at_end = (party.id, party.version) if party else None
        self.record.fight = fight
        return told

    def touched(self, before: Fight) -> dict[int, Fighter]:
        """For `Entry.touched`."""
        fighters = self.record.fight.fighters if self.members else {}
        return {key: it for key, it in fighters.items() if it != before.fighters.get(key)}

    async def write(self, entry: Entry) -> int:
        """Add to the history, and return the entry's number."""
        self.row.version += 1
        if self.members:
            entry.events = list(map(in_party_words, entry.events))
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

    async def save(self) -> Report:
        self.catch_up()
        by_member = bool(self.caller.user_id)
        self.row.due_at = deadline_times.wind(self.record, clock.now(), by_member=by_member)
        self.row.state = encode(self.record)
        self.row.ended_at = int(time.time()) if self.record.fight.ended else None
        await fights.save(self.connection, self.row)
        return Report(self.view, self._written)


async def load_session(
    connection: Connection, caller: Caller, *, even_ended: bool = False, lock: bool = False
) -> Session:
    """At the channel's fight; or at its party, for its buttons and the commands that reach it.

    For those commands, a party comes before a fight that has ended.
    """
    fight = await fights.latest(connection, caller.channel_id)
    live = fight is not None and fight.ended_at is None
    if not (fight and (live or even_ended) and caller.fight_id in (None, fight.id)):
        fight = None
    if (fight is None) if caller.fight_id else (caller.reaches_party and not live):
        row = await parties.of_channel(connection, caller.home, lock=lock)
        if row and caller.fight_id in (None, row.id) and (even_ended or row.ended_at is None):
            return require_insider(await at_party(connection, caller, row, lock=lock))
    if fight:
        return Session(connection, caller, fight, decode(fight.state, Record))
    if caller.fight_id:
        raise Refusal("That button belongs to a fight that is over, so nothing changed.")
    raise NoFight


async def find_party(
    connection: Connection, caller: Caller, *, lock: bool = False, also: Collection[int] = ()
) -> Session:
    """At the channel's party, whether or not there is a fight, and whoever the caller is."""
    row = await parties.of_channel(connection, caller.home, lock=lock)
    if row is None or row.ended_at is not None:
        raise NoParty
    return await at_party(connection, caller, row, lock=lock, also=also)


async def at_party(
    connection: Connection,
    caller: Caller,
    row: fights.FightRow,
    *,
    lock: bool,
    also: Collection[int] = (),
) -> Session:
    """`also` are sheets that the command will need, besides the members'."""
    session = Session(connection, caller, row, party_record(row))
    session.members = Members(connection, caller, row)
    await session.members.gather(session.record, also, lock=lock)
    session.catch_up()
    return session


def party_record(row: fights.FightRow) -> Record:
    try:
        return decode(row.state, Record)
    except DamagedDocument as damage:
        raise DamagedDocument("party", damage.cause) from None


def is_insider(access: Access) -> bool:
    return access.is_gm or any(map(access.runs, access.fight.fighters.values()))


def require_insider(party: Session) -> Session:
    waiting = any(order.user == party.caller.user_id for order in party.record.waiting)
    if not (is_insider(party.access) or waiting):
        raise Refusal(
            "You have nobody in this channel's party. /party join brings a saved character to it."
        )
    return party


@asynccontextmanager
async def open_session(
    database: Database, caller: Caller, *, even_ended: bool = False
) -> AsyncIterator[Session]:
    async with database.write(caller.channel_id) as connection:
        yield await load_session(connection, caller, even_ended=even_ended, lock=True)


async def look(database: Database, caller: Caller) -> View:
    async with database.read() as connection:
        return (await load_session(connection, caller)).view


async def access_of(database: Database, caller: Caller) -> Access:
    """For looking only. A change goes through `sit`."""
    return Access((await look(database, caller)).fight, caller)


async def remember_tracker(database: Database, channel_id: int, view: View, message: int) -> None:
    async with database.write(channel_id) as connection:
        await fights.set_tracker(connection, view.id, message, view.version)
