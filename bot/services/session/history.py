"""Undo and redo, for a fight or a party."""

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import patch
from bot.rules.bookkeeping import PursesNow
from bot.rules.events import Event, PartyNews
from bot.services.caller import Caller
from bot.services.formats.documents import DamagedDocument, Entry, Record, decode
from bot.services.party.session import PartySession, load_party, party_record
from bot.services.session.access import Access
from bot.services.session.base import Report, Session
from bot.services.session.commands import secrecy_mark
from bot.services.session.sessions import load_session
from bot.storage.database import Connection, Database
from bot.storage.queries import fights, parties
from bot.storage.queries.fights import FightRow


async def undo(database: Database, caller: Caller, version: int | None = None) -> Report:
    """Take back the newest command. A button passes the `version` that it was made for."""
    async with database.write(caller.channel_id) as connection:
        session = await _session_to_rewind(connection, caller, redoing=False)
        record = session.record
        if version not in (None, session.row.version):
            raise Refusal(
                "The fight has moved on since that button was made, so nothing changed. /undo "
                "takes back the newest command."
            )
        entry = Entry("undo", caller.user_id, "", 0, below=record.redo)
        recalled = []
        if record.waiting and not record.fight.ended:
            entry.order = order = record.waiting.pop()
            _require_author_or_gm(session, order.user)
            entry.label, entry.events = order.label, secrecy_mark(order)
        elif record.undo:
            top, before = await session.entry(record.undo), record.fight
            _require_author_or_gm(session, top.user)
            entry.events = await session.rewind(top, undoing=True)
            entry.label, entry.command, entry.undone = top.label, top.command, record.undo
            entry.known = top.known
            entry.back = patch.between(record.fight, before)
            entry.touched = session.touched(before)
            recalled = await _undone_events(session, entry)
            record.undo = top.below
        else:
            raise Refusal(session.nothing_to_undo)
        record.redo = await session.write(entry)
        return replace(await session.save(), recalled=recalled, known=entry.known)


async def redo(database: Database, caller: Caller) -> Report:
    async with database.write(caller.channel_id) as connection:
        session = await _session_to_rewind(connection, caller, redoing=True)
        record = session.record
        if not record.redo:
            raise Refusal("There is nothing to redo. /redo works only straight after an /undo.")
        entry = await session.entry(record.redo)
        if entry.user != caller.user_id:
            session.access.require_gm("redo what someone else took back")
        recalled, events = [], entry.events if entry.backstage else []
        record.redo = entry.below
        if entry.order:
            session.check_redo_of_waiting(entry)
            record.waiting.append(entry.order)
        else:
            events = [*events, *await session.rewind(entry, undoing=False)]
            # If the undo warned that a sheet had changed, the recalled numbers are still outdated.
            events += [it for it in entry.events if isinstance(it, PartyNews) and it not in events]
            record.undo = entry.undone
            recalled = await _undone_events(session, entry)
            # A character came back with different harm. Further redos would restore the old harm.
            if any(isinstance(it, PartyNews) and it.tiding == "rejoined" for it in events):
                record.redo = 0
        await session.write(Entry("redo", caller.user_id, entry.label, entry.command, events))
        return replace(await session.save(), recalled=recalled, known=entry.known)


async def _session_to_rewind(connection: Connection, caller: Caller, *, redoing: bool) -> Session:
    """Load the fight if one is going on. Otherwise load the party, unless the end of the last
    fight is newer than the party's last command."""
    last = await fights.latest(connection, caller.channel_id)
    between_fights = not caller.fight_id and (last is None or last.ended_at is not None)
    if between_fights and (row := await parties.of_channel(connection, caller.home, lock=True)):
        party = PartySession(connection, caller, row, party_record(row))
        involved = Access(party.record.fight, caller).takes_part or await _acted_last(party)
        if last is None or (involved and (redoing or _changed_since(party, last))):
            party = await load_party(connection, caller, row, lock=True)
            return party if involved else party.require_insider()
    return await load_session(
        connection, replace(caller, reaches_party=False), even_ended=True, lock=True
    )


async def _acted_last(party: Session) -> bool:
    """Return True if the caller has a waiting command, or the top entry of the undo or redo stack.

    This lets a member undo leaving the party, although they have nobody in it any more.
    """
    tops = filter(None, (party.record.undo, party.record.redo))
    users = [(await party.entry(number)).user for number in tops]
    return party.caller.user_id in (*users, *(order.user for order in party.record.waiting))


def _changed_since(party: Session, ended_fight: FightRow) -> bool:
    try:
        party_id, version = decode(ended_fight.state, Record).party_at_end or (0, 0)
    except DamagedDocument:
        return True
    has_new_waiting = bool(party.record.waiting) and party.row.version > version
    return party_id != party.row.id or party.record.undo > version or has_new_waiting


def _require_author_or_gm(session: Session, author: int) -> None:
    if author != session.caller.user_id and not session.access.is_gm:
        raise Refusal("The newest command is not yours. Ask its author or a GM.")


async def _undone_events(session: Session, undo: Entry) -> list[Event]:
    """Return the events of the command that `undo` took back, including those of its answers."""
    entries = (await session.entries(undo.command, undo.undone)).values()
    events = [event for entry in entries if entry.command == undo.command for event in entry.events]
    # The purses of that time are out of date, and the undo or the redo tells the new ones.
    return [event for event in events if not isinstance(event, PursesNow)]
