"""The session of a party. A party reads and writes its members' sheets with every command.

The rules run on a party as on a `Fight` with `between` set, so traps and healing are written once.
State that only a party has belongs in a field of that `Fight`, with a default. It is then stored,
undone and replayed with no code here. `Members.refreshed` resets only fighters, rules and areas.
"""

from collections.abc import Collection

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import actions, changes, death, events
from bot.rules.actions import Action
from bot.rules.changes import Change
from bot.rules.events import Event, PartyNews
from bot.rules.fight import Fight, Fighter
from bot.services.caller import Caller
from bot.services.formats.documents import DamagedDocument, Entry, Record, decode
from bot.services.party.members import Members, drop_missing_masters, without_those_away
from bot.services.session import saved_changes
from bot.services.session.base import Report, Session, patched, require_consistent
from bot.storage.database import Connection
from bot.storage.queries import parties
from bot.storage.queries.fights import FightRow


class NoParty(Refusal):
    def __init__(self) -> None:
        super().__init__("This channel has no party. A GM makes one with /party create.")


class PartySession(Session):
    nothing_to_undo = "There is nothing to undo: the party is as it was made."

    def __init__(
        self, connection: Connection, caller: Caller, row: FightRow, record: Record
    ) -> None:
        super().__init__(connection, caller, row, record)
        self.members = Members(connection, caller, row)
        self._refreshed: Fight | None = None
        self._changed_ids: set[int] = set()

    async def prepare(self, action: Action) -> tuple[Action, list[Event]]:
        self.refresh()
        if isinstance(action, actions.Enlist):
            return self.members.checked_newcomer(self.record.fight, action), []
        if isinstance(action, actions.SetRules) and action.rules.keys() != {"death"}:
            raise Refusal("Between fights, only death can be set. Set the other rules in a fight.")
        return without_those_away(self.record.fight, action)

    async def set_state(self, fight: Fight, *, undoing: bool = False) -> list[Event]:
        before, self.record.fight = self.record.fight, fight
        fight.pack = before.pack
        told = await self.members.save_changes(before, before, fight)
        if dead := [] if undoing else death.slain_between(before, fight):
            await self.change_sheets([changes.death(member) for member in dead])
            told.append(death.news_of(dead))
        return told

    async def rewind(self, entry: Entry, *, undoing: bool) -> list[Event]:
        # The sheets may have changed since the entry. So its patch is applied to the members as
        # the entry left them, and the sheets get only the difference that this makes.
        changed = await self.change_sheets(changes.opposite(entry.changes))
        now = self.record.fight
        before = replace(now, fighters=now.fighters | entry.touched)
        after = patched(entry, before)
        drop_missing_masters(after)
        self.record.fight = require_consistent(after)
        await self.members.check_rewind(now, before, after, entry.user)
        warnings = await self.members.save_changes(now, before, after)
        # With a question open, the party has not been refreshed. To refresh it here would put
        # the missed changes into the redo patch, and a redo would then reverse them. The same
        # goes for an edit, which has no patch.
        if not now.pending and (entry.back or not entry.changes):
            self.refresh()
        return [*warnings, *changed]

    async def _apply(self, wanted: list[Change]) -> saved_changes.Applied:
        party = self.record.fight
        applied = await saved_changes.apply(self.connection, wanted, {self.row.id: party.pack})
        party.pack = applied.packs[self.row.id].stored()
        self.members.remember(applied.rows)
        self._changed_ids |= applied.rows.keys()
        return applied

    def check_redo_of_waiting(self, undo: Entry) -> None:
        if undo.order and isinstance(joining := undo.order.action, actions.Enlist):
            self.members.check_return(joining.character.name, joining.owner, undo.user)

    def touched(self, before: Fight) -> dict[int, Fighter]:
        members = self.record.fight.fighters
        return {key: now for key, now in members.items() if now != before.fighters.get(key)}

    async def write(self, entry: Entry) -> int:
        entry.events = [_as_party_news(event) for event in entry.events]
        return await super().write(entry)

    async def save(self) -> Report:
        self.refresh()
        return await super().save()

    def _to_store(self) -> Record:
        """Leave out the members' gear, which is long and is read from their sheets anyway."""
        party = self.record.fight
        if party.pending:
            return self.record
        members = {
            key: replace(member, sheet=replace(member.sheet, gear=""))
            for key, member in party.fighters.items()
        }
        return replace(self.record, fight=replace(party, fighters=members))

    def refresh(self) -> None:
        """Update the members from their sheets, unless an open question needs the old state."""
        if not self.record.fight.pending:
            # If no rule has run since the last time, only the sheets that changed are read again.
            only = self._changed_ids if self.record.fight is self._refreshed else None
            self.record.fight = self._refreshed = self.members.refreshed(self.record.fight, only)
            self._changed_ids = set()

    def require_insider(self) -> "PartySession":
        """Refuse unless the caller is a GM, runs a member, or has a command waiting."""
        waiting = any(order.user == self.caller.user_id for order in self.record.waiting)
        if not (self.access.takes_part or waiting):
            raise Refusal(
                "You have nobody in this channel's party. /party join brings a saved character "
                "to it."
            )
        return self


async def find_party(
    connection: Connection, caller: Caller, *, lock: bool = False, also: Collection[int] = ()
) -> PartySession:
    """Load the channel's party, even during a fight. It does not check who the caller is."""
    row = await parties.of_channel(connection, caller.home, lock=lock)
    if row is None or row.ended_at is not None:
        raise NoParty
    return await load_party(connection, caller, row, lock=lock, also=also)


async def load_party(
    connection: Connection, caller: Caller, row: FightRow, *, lock: bool, also: Collection[int] = ()
) -> PartySession:
    """Load a party with its members' sheets. `also` has the ids of other sheets to load."""
    session = PartySession(connection, caller, row, party_record(row))
    await session.members.load(session.record, also, lock=lock)
    session.refresh()
    return session


def party_record(row: FightRow) -> Record:
    try:
        return decode(row.state, Record)
    except DamagedDocument as damage:
        raise DamagedDocument("party", damage.cause) from None


def _as_party_news(event: Event) -> Event:
    """Replace an event that would be told in a fight's words with the party's version of it."""
    match event:
        case events.Joined():
            return PartyNews("joined", event.names, other=event.master or "")
        case events.Removed():
            return PartyNews("left", event.names)
        case events.GmSet():
            return PartyNews("no-longer-gm" if event.removed else "gm", other=str(event.member))
        case events.Ended():
            return PartyNews("disbanded")
    return event
