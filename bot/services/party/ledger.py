"""Finds the saved characters that a command means, and changes them in the channel's log.

The log is the fight's while one is going on, and otherwise the party's. With neither, the change
is saved but not logged.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import ClassVar, Literal

from msgspec import Struct

from bot.dice import GivenDice
from bot.refusal import Refusal
from bot.rules.bookkeeping import Died, Note
from bot.rules.changes import Account, Change
from bot.rules.events import Event
from bot.rules.field import naming
from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.names import UnknownName, fold, listed, same_as, tidy
from bot.rules.sheets.sheet import Character
from bot.services.caller import Caller
from bot.services.fight.lasting_harm import by_sheet
from bot.services.fight.session import FightSession
from bot.services.formats.documents import DamagedDocument, Record, decode, decode_sheet
from bot.services.party.session import NoParty, PartySession, find_party
from bot.services.session import commands, saved_changes
from bot.services.session.base import Report, Session
from bot.storage.database import Connection, Database
from bot.storage.queries import fights, lasting_sheets, sheets

IN_PARTY = " (party)"
"""After a name, this means the party's member and not the caller's own character."""

Outcome = Report | list[Event]
"""The report of a logged change, or the events of a change that has no log."""


class Person(Struct):
    """A saved character or hireling, as their sheet is now."""

    sheet_id: int
    name: str
    character: Character
    owner: int | None
    mine: bool
    """Whether the caller is their player, or their master's player."""
    in_party: bool

    @property
    def account(self) -> Account:
        return Account("sheet", self.sheet_id)


class _OwnCharacters(Struct):
    guild_id: int
    user_id: int
    kind: ClassVar[str] = "character"


class Ledger:
    def __init__(
        self,
        connection: Connection,
        caller: Caller,
        fight: FightSession | None,
        party: PartySession | None,
        *,
        lock: bool,
    ) -> None:
        self.connection, self.caller, self.fight, self.party = connection, caller, fight, party
        self._lock = lock
        self._library = _OwnCharacters(caller.guild_id, caller.user_id)

    @property
    def is_gm(self) -> bool:
        """Whether the caller is a GM of the party, or of the fight if there is no party."""
        session = self.party or self.fight
        return bool(session and session.access.is_gm)

    @property
    def takes_part(self) -> bool:
        return any(session.access.takes_part for session in (self.fight, self.party) if session)

    @property
    def log(self) -> Session | None:
        """The session whose log gets the caller's changes. A bystander's are in no log."""
        return (self.fight or self.party) if self.takes_part else None

    @property
    def members(self) -> list[Fighter]:
        return list(by_sheet(self.party.record.fight).values()) if self.party else []

    @property
    def fighters(self) -> list[Fighter]:
        """The saved characters in the channel's fight."""
        return list(by_sheet(self.fight.record.fight).values()) if self.fight else []

    @property
    def everyone(self) -> list[Fighter]:
        """The party's members, and then the fight's other saved characters."""
        in_party = by_sheet(self.party.record.fight) if self.party else {}
        guests = (each for each in self.fighters if each.origin and each.origin.id not in in_party)
        return [*in_party.values(), *guests]

    async def find(self, typed: str | None) -> Person:
        """Return the character that a name means, or without one, the caller's own."""
        if not typed:
            return await self._own()
        if fold(typed).endswith(IN_PARTY) and (member := self.member(typed)):
            return member
        here = self.everyone
        is_here = same_as(typed, [fighter.name for fighter in here])
        row = await sheets.called(self.connection, self._library, fold(tidy(typed)))
        if row and (not is_here or self._listed(row.id)):
            return await self._saved(row.id)
        if not is_here and self.fight and same_as(typed, self.fight.record.fight.names):
            raise Refusal(
                f"{tidy(typed)} is not a saved character, so nothing of theirs would outlast the "
                "fight. /character create saves one."
            )
        try:
            return await self.person(naming.one(typed, here))
        except UnknownName:
            rows = await sheets.named_like(self.connection, self._library, fold(tidy(typed)), 2)
            if len(rows) == 1 and rows[0].folded_name.startswith(fold(tidy(typed))):
                return await self._saved(rows[0].id)
            choices = f"Choose {listed([each.name for each in here], 'or')}. " if here else ""
            raise UnknownName(
                f"There is no saved character called “{tidy(typed)[:40]}” here. {choices}"
                "/character list shows your own."
            ) from None

    def member(self, typed: str) -> Person | None:
        """Return the party's member of that name, if there is one."""
        name = tidy(typed)[: -len(IN_PARTY)] if fold(typed).endswith(IN_PARTY) else typed
        with suppress(UnknownName):
            return self._member(naming.one(name, self.members))
        return None

    async def person(self, fighter: Fighter) -> Person:
        """Return the saved character behind one of `everyone`."""
        assert fighter.origin
        return await self._saved(fighter.origin.id)

    def may_change(self, person: Person) -> bool:
        session = self.party if person.in_party else self.fight
        return person.mine or bool(session and session.access.is_gm)

    def require_may_change(self, person: Person) -> Person:
        if not self.may_change(person):
            raise Refusal(f"You don't run {person.name}. Ask their player or the party's GM.")
        return person

    async def commit(
        self, label: str, changes: Sequence[Change], events: Sequence[Event]
    ) -> Outcome:
        """Make the changes as one step of the log. `label` names that step."""
        edits = [change for change in changes if change.after]
        told = [*events, *(Died([edit.name], bool(edit.owner)) for edit in edits if _kills(edit))]
        if session := self.log:
            action = Note(told, edits)
            return await commands.submit(session, GivenDice(()), action, None, label, changes)
        return [*told, *(await saved_changes.apply(self.connection, list(changes))).events]

    async def _own(self) -> Person:
        active = await sheets.called(self.connection, self._library, None)
        for fighters in (self.fighters, self.members):
            mine = {
                each.origin.id: each
                for each in fighters
                if each.origin and each.owner == self.caller.user_id
            }
            living = {key: each for key, each in mine.items() if not each.sheet.dead} or mine
            if active and active.id in living:
                return await self._saved(active.id)
            if len(living) > 1:
                names = listed([each.name for each in living.values()], "or")
                raise Refusal(f"Which character do you mean? Name {names}.")
            if living:
                return await self._saved(*living)
        rows = [active] if active else await sheets.in_library(self.connection, self._library)
        if not rows:
            raise Refusal(
                "You have no saved character on this server. /character generate rolls one."
            )
        return await self._saved(rows[0].id)

    def _listed(self, sheet_id: int) -> tuple[Fight, Fighter] | None:
        for session in filter(None, (self.party, self.fight)):
            if fighter := by_sheet(session.record.fight).get(sheet_id):
                return session.record.fight, fighter
        return None

    def _member(self, member: Fighter) -> Person:
        assert self.party and member.origin
        character = self.party.members.saved_character(member)
        mine = self.caller.user_id in self.party.record.fight.players(member)
        return Person(member.origin.id, member.name, character, member.owner, mine, in_party=True)

    async def _saved(self, sheet_id: int) -> Person:
        fight, fighter = self._listed(sheet_id) or (None, None)
        if fight and fighter and fight.between:
            return self._member(fighter)
        # The members' sheets are locked already, so waiting for another could deadlock.
        patience: Literal["wait", "or fail"] = "or fail" if self.party else "wait"
        lock = patience if self._lock else None
        rows = await lasting_sheets.by_ids(self.connection, [sheet_id], lock)
        if not rows:
            raise Refusal("That character has been deleted, so nothing changed.")
        character, me = decode_sheet(rows[sheet_id].body), self.caller.user_id
        if fight and fighter:
            mine = me in fight.players(fighter)
            return Person(sheet_id, fighter.name, character, fighter.owner, mine, in_party=False)
        return Person(sheet_id, character.name, character, me, mine=True, in_party=False)

    async def by_id(self, sheet_id: int) -> Person:
        """Return the character that a button names, if they are here or are the caller's own."""
        if not self._listed(sheet_id):
            rows = await sheets.in_library(self.connection, self._library)
            if sheet_id not in [row.id for row in rows]:
                raise Refusal("That character is not yours, and is not in the party or the fight.")
        return await self._saved(sheet_id)


def _kills(edit: Change) -> bool:
    return bool(edit.before and edit.after and edit.after.sheet.dead > edit.before.sheet.dead)


async def load_ledger(connection: Connection, caller: Caller, *, lock: bool) -> Ledger:
    row, fight, party = await fights.latest(connection, caller.channel_id), None, None
    if row and row.ended_at is None:
        fight = FightSession(connection, caller, row, decode(row.state, Record))
    with suppress(NoParty, DamagedDocument):
        party = await find_party(connection, caller, lock=lock)
    return Ledger(connection, caller, fight, party, lock=lock)


@asynccontextmanager
async def open_ledger(database: Database, caller: Caller) -> AsyncIterator[Ledger]:
    """Lock the channel, its party and the members' sheets. The block is one transaction."""
    async with database.write(caller.channel_id) as connection:
        yield await load_ledger(connection, caller, lock=True)
