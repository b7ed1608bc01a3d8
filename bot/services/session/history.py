"""Undo and redo."""

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import patch
from bot.rules.actions import Enlist
from bot.rules.events import Backstage, Event, PartyNews
from bot.rules.fight import Fight, inconsistency
from bot.services.caller import Caller
from bot.services.formats.documents import UNREADABLE, DamagedDocument, Entry, Record, decode
from bot.services.party.members import free_the_masterless
from bot.services.session.access import Access
from bot.services.session.sessions import (
    Report,
    Session,
    at_party,
    is_insider,
    load_session,
    party_record,
    require_insider,
)
from bot.storage.database import Connection, Database
from bot.storage.queries import fights, parties
from bot.storage.queries.fights import FightRow


async def undo(database: Database, caller: Caller, version: int | None = None) -> Report:
    """`version` is the state of the fight that a button was made for."""
    async with database.write(caller.channel_id) as connection:
        session = await _meant(connection, caller, redoing=False)
        record = session.record
        if version not in (None, session.row.version):
            raise Refusal(
                "The fight has moved on since that button was made, so nothing changed. /undo "
                "takes back the newest command."
            )
        entry = Entry("undo", caller.user_id, "", 0, below=record.redo)
        recalled = []
        if record.waiting and not record.fight.ended:
            entry.order = record.waiting.pop()
            entry.label = entry.order.label
            _require_own(session, entry.order.user)
            entry.events = [Backstage()] * entry.order.backstage
        elif record.undo:
            top, before = await session.entry(record.undo), record.fight
            _require_own(session, top.user)
            entry.events = await _go_back(session, top, undoing=True)
            entry.label, entry.command, entry.undone = top.label, top.command, record.undo
            entry.known = top.known
            entry.back = patch.between(record.fight, before)
            entry.touched = session.touched(before)
            recalled = await _events_of(session, entry)
            record.undo = top.below
        elif session.members:
            raise Refusal("There is nothing to undo: the party is as it was made.")
        else:
            raise Refusal("There is nothing to undo: the fight is as it began. /fight end ends it.")
        record.redo = await session.write(entry)
        return replace(await session.save(), recalled=recalled, known=entry.known)


async def redo(database: Database, caller: Caller) -> Report:
    async with database.write(caller.channel_id) as connection:
        session = await _meant(connection, caller, redoing=True)
        record = session.record
        if not record.redo:
            raise Refusal("There is nothing to redo. /redo works only straight after an /undo.")
        entry = await session.entry(record.redo)
        if entry.user != caller.user_id:
            session.access.require_gm("redo what someone else took back")
        recalled, told = [], entry.events if entry.backstage else []
        record.redo = entry.below
        if entry.order:
            if session.members and isinstance(joining := entry.order.action, Enlist):
                session.members.require_willing(joining.character.name, joining.owner, entry.user)
            record.waiting.append(entry.order)
        else:
            told = [*told, *await _go_back(session, entry, undoing=False)]
            # The numbers that it recalls were already overtaken when it was undone.
            told += [it for it in entry.events if isinstance(it, PartyNews) and it not in told]
            record.undo = entry.undone
            recalled = await _events_of(session, entry)
            # What was undone after their joining holds the harm that they had then.
            if any(isinstance(it, PartyNews) and it.tiding == "rejoined" for it in told):
                record.redo = 0
        await session.write(Entry("redo", caller.user_id, entry.label, entry.command, told))
        return replace(await session.save(), recalled=recalled, known=entry.known)


async def _meant(connection: Connection, caller: Caller, *, redoing: bool) -> Session:
    """The fight that is on. Or else the party, unless the last fight's end is newer."""
    last = await fights.latest(connection, caller.channel_id)
    between = not caller.fight_id and (last is None or last.ended_at is not None)
    if between and (row := await parties.of_channel(connection, caller.home, lock=True)):
        record = party_record(row)
        mine = is_insider(Access(record.fight, caller)) or await _wrote_last(
            connection, caller, row
        )
        if last is None or (mine and (redoing or _is_newer(row, last))):
            party = await at_party(connection, caller, row, lock=True)
            return party if mine else require_insider(party)
    return await load_session(
        connection, replace(caller, reaches_party=False), even_ended=True, lock=True
    )


async def _wrote_last(connection: Connection, caller: Caller, party: FightRow) -> bool:
    """One who has just left, or is waiting to join, may take that back."""
    session = Session(connection, caller, party, party_record(party))
    tops = filter(None, (session.record.undo, session.record.redo))
    users = [(await session.entry(number)).user for number in tops]
    return caller.user_id in (*users, *(order.user for order in session.record.waiting))


def _is_newer(party: FightRow, ended: FightRow) -> bool:
    try:
        party_id, version = decode(ended.state, Record).party_at_end or (0, 0)
    except DamagedDocument:
        return True
    record = party_record(party)
    if party_id != party.id:
        return True
    # An answer or a waiting command since the end counts too.
    return record.undo > version or bool(record.waiting and party.version > version)


async def _go_back(session: Session, entry: Entry, *, undoing: bool) -> list[Event]:
    """By the entry's patch. In a party, that is only a difference, for the sheets to follow."""
    now = session.record.fight
    if not session.members:
        return await session.become(_patched(entry, now), undoing=undoing)
    then = replace(now, fighters=now.fighters | entry.touched)
    after = _patched(entry, then)
    await session.members.allow_rewinding(now, then, after, entry.user)
    told = await session.members.follow(now, after, then)
    session.record.fight = after
    # A party that stood still for a question has missed changes, which a redo must not reverse.
    if not now.pending:
        session.catch_up()
    return told


def _require_own(session: Session, user: int) -> None:
    if user != session.caller.user_id and not session.access.is_gm:
        raise Refusal("The newest command is not yours. Ask its author or a GM.")


def _patched(entry: Entry, fight: Fight) -> Fight:
    try:
        patched = patch.apply(entry.back, fight)
    except UNREADABLE as error:
        raise DamagedDocument("history", error) from None
    if patched.between:
        free_the_masterless(patched)
    if problem := inconsistency(patched):
        raise DamagedDocument("history", problem)
    return patched


async def _events_of(session: Session, undo: Entry) -> list[Event]:
    entries = (await session.entries(undo.command, undo.undone)).values()
    return [event for entry in entries if entry.command == undo.command for event in entry.events]
