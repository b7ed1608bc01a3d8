"""Undo and redo."""

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import patch
from bot.rules.actions import Enlist
from bot.rules.events import Backstage, Event, PartyNews
from bot.rules.fight import Fight, inconsistency
from bot.services.caller import Caller
from bot.services.documents import UNREADABLE, Damaged, Entry, Record, decode
from bot.services.muster import free_the_masterless
from bot.services.seat import Seat
from bot.services.sitting import (
    Report,
    Sitting,
    at_party,
    is_insider,
    party_record,
    require_insider,
    take_seat,
)
from bot.storage import fights, parties
from bot.storage.database import Connection, Database
from bot.storage.fights import FightRow


async def undo(database: Database, caller: Caller, version: int | None = None) -> Report:
    """`version` is the state of the fight that a button was made for."""
    async with database.write(caller.channel_id) as connection:
        sitting = await _meant(connection, caller, redoing=False)
        record = sitting.record
        if version not in (None, sitting.row.version):
            raise Refusal(
                "The fight has moved on since that button was made, so nothing changed. /undo "
                "takes back the newest command."
            )
        entry = Entry("undo", caller.user_id, "", 0, below=record.redo)
        recalled = []
        if record.waiting and not record.fight.ended:
            entry.order = record.waiting.pop()
            entry.label = entry.order.label
            _require_own(sitting, entry.order.user)
            entry.events = [Backstage()] * entry.order.backstage
        elif record.undo:
            top, before = await sitting.entry(record.undo), record.fight
            _require_own(sitting, top.user)
            entry.events = await _go_back(sitting, top, undoing=True)
            entry.label, entry.command, entry.undone = top.label, top.command, record.undo
            entry.known = top.known
            entry.back = patch.between(record.fight, before)
            entry.touched = sitting.touched(before)
            recalled = await _events_of(sitting, entry)
            record.undo = top.below
        elif sitting.muster:
            raise Refusal("There is nothing to undo: the party is as it was made.")
        else:
            raise Refusal("There is nothing to undo: the fight is as it began. /fight end ends it.")
        record.redo = await sitting.write(entry)
        return replace(await sitting.save(), recalled=recalled, known=entry.known)


async def redo(database: Database, caller: Caller) -> Report:
    async with database.write(caller.channel_id) as connection:
        sitting = await _meant(connection, caller, redoing=True)
        record = sitting.record
        if not record.redo:
            raise Refusal("There is nothing to redo. /redo works only straight after an /undo.")
        entry = await sitting.entry(record.redo)
        if entry.user != caller.user_id:
            sitting.seat.require_gm("redo what someone else took back")
        recalled, told = [], entry.events if entry.backstage else []
        record.redo = entry.below
        if entry.order:
            if sitting.muster and isinstance(joining := entry.order.action, Enlist):
                sitting.muster.require_willing(joining.character.name, joining.owner, entry.user)
            record.waiting.append(entry.order)
        else:
            told = [*told, *await _go_back(sitting, entry, undoing=False)]
            # The numbers that it recalls were already overtaken when it was undone.
            told += [it for it in entry.events if isinstance(it, PartyNews) and it not in told]
            record.undo = entry.undone
            recalled = await _events_of(sitting, entry)
            # What was undone after their joining holds the harm that they had then.
            if any(isinstance(it, PartyNews) and it.tiding == "rejoined" for it in told):
                record.redo = 0
        await sitting.write(Entry("redo", caller.user_id, entry.label, entry.command, told))
        return replace(await sitting.save(), recalled=recalled, known=entry.known)


async def _meant(connection: Connection, caller: Caller, *, redoing: bool) -> Sitting:
    """The fight that is on. Or else the party, unless the last fight's end is newer."""
    last = await fights.latest(connection, caller.channel_id)
    between = not caller.fight_id and (last is None or last.ended_at is not None)
    if between and (row := await parties.of_channel(connection, caller.home, lock=True)):
        record = party_record(row)
        mine = is_insider(Seat(record.fight, caller)) or await _wrote_last(connection, caller, row)
        if last is None or (mine and (redoing or _is_newer(row, last))):
            party = await at_party(connection, caller, row, lock=True)
            return party if mine else require_insider(party)
    return await take_seat(
        connection, replace(caller, reaches_party=False), even_ended=True, lock=True
    )


async def _wrote_last(connection: Connection, caller: Caller, party: FightRow) -> bool:
    """One who has just left, or is waiting to join, may take that back."""
    sitting = Sitting(connection, caller, party, party_record(party))
    tops = filter(None, (sitting.record.undo, sitting.record.redo))
    users = [(await sitting.entry(number)).user for number in tops]
    return caller.user_id in (*users, *(order.user for order in sitting.record.waiting))


def _is_newer(party: FightRow, ended: FightRow) -> bool:
    try:
        party_id, version = decode(ended.state, Record).party_at_end or (0, 0)
    except Damaged:
        return True
    record = party_record(party)
    if party_id != party.id:
        return True
    # An answer or a waiting command since the end counts too.
    return record.undo > version or bool(record.waiting and party.version > version)


async def _go_back(sitting: Sitting, entry: Entry, *, undoing: bool) -> list[Event]:
    """By the entry's patch. In a party, that is only a difference, for the sheets to follow."""
    now = sitting.record.fight
    if not sitting.muster:
        return await sitting.become(_patched(entry, now), undoing=undoing)
    then = replace(now, fighters=now.fighters | entry.touched)
    after = _patched(entry, then)
    await sitting.muster.allow_rewinding(now, then, after, entry.user)
    told = await sitting.muster.follow(now, after, then)
    sitting.record.fight = after
    # A party that stood still for a question has missed changes, which a redo must not reverse.
    if not now.pending:
        sitting.catch_up()
    return told


def _require_own(sitting: Sitting, user: int) -> None:
    if user != sitting.caller.user_id and not sitting.seat.is_gm:
        raise Refusal("The newest command is not yours. Ask its author or a GM.")


def _patched(entry: Entry, fight: Fight) -> Fight:
    try:
        patched = patch.apply(entry.back, fight)
    except UNREADABLE as error:
        raise Damaged("history", error) from None
    if patched.between:
        free_the_masterless(patched)
    if problem := inconsistency(patched):
        raise Damaged("history", problem)
    return patched


async def _events_of(sitting: Sitting, undo: Entry) -> list[Event]:
    entries = (await sitting.entries(undo.command, undo.undone)).values()
    return [event for entry in entries if entry.command == undo.command for event in entry.events]
