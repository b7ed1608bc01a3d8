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

_THE_BOT = 0


async def undo(database: Database, caller: Caller, version: int | None = None) -> Report:
    """Take back the newest command. A button passes the `version` that it was made for."""
    async with database.write(caller.channel_id) as connection:
        session = await _session_to_rewind(connection, caller, redoing=False)
        _require_version(session, version)
        return await _undo_and_save(session)


async def take_back(database: Database, caller: Caller, version: int) -> Report:
    """Take back the newest command, together with all that the bot did by itself after it.

    Each is a separate step of the history, so /redo restores them one at a time.
    """
    async with database.write(caller.channel_id) as connection:
        session = await _session_to_rewind(connection, caller, redoing=False)
        _require_version(session, version)
        record = session.record
        while record.undo and not record.waiting:
            top = await session.entry(record.undo)
            if top.user != _THE_BOT:
                break
            await _write_undo(session, await _rewind(session, top))
        return await _undo_and_save(session)


def _require_version(session: Session, version: int | None) -> None:
    if version not in (None, session.row.version):
        raise Refusal(
            "The fight has moved on since that button was made, so nothing changed. /undo "
            "takes back the newest command."
        )


async def _undo_and_save(session: Session) -> Report:
    record, recalled = session.record, []
    if record.waiting and not record.fight.ended:
        order = record.waiting.pop()
        _require_author_or_gm(session, order.user)
        entry = Entry(
            "undo", session.caller.user_id, order.label, 0, secrecy_mark(order), order=order
        )
    elif record.undo:
        top = await session.entry(record.undo)
        _require_author_or_gm(session, top.user)
        entry = await _rewind(session, top)
        recalled = await _undone_events(session, entry)
    else:
        raise Refusal(session.nothing_to_undo)
    await _write_undo(session, entry)
    return replace(await session.save(), recalled=recalled, known=entry.known)


async def _rewind(session: Session, top: Entry) -> Entry:
    """Take back the entry on top of the undo stack, and return the entry that records this."""
    record, before = session.record, session.record.fight
    events = await session.rewind(top, undoing=True)
    entry = Entry("undo", session.caller.user_id, top.label, top.command, events, known=top.known)
    entry.back, entry.touched = patch.between(record.fight, before), session.touched(before)
    entry.undone, record.undo = record.undo, top.below
    return entry


async def _write_undo(session: Session, entry: Entry) -> None:
    entry.below = session.record.redo
    session.record.redo = await session.write(entry)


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
            news = (event for event in entry.events if isinstance(event, PartyNews))
            events += [event for event in news if event not in events]
            record.undo = entry.undone
            recalled = await _undone_events(session, entry)
            # A character came back with different harm. Further redos would restore the old harm.
            if any(isinstance(event, PartyNews) and event.tiding == "rejoined" for event in events):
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
