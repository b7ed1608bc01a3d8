"""Undo and redo."""

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import patch
from bot.rules.events import Backstage, Event
from bot.rules.fight import Fight, inconsistency
from bot.services.caller import Caller
from bot.services.documents import UNREADABLE, Damaged, Entry
from bot.services.sitting import Report, Sitting, sit
from bot.storage.database import Database


async def undo(database: Database, caller: Caller, version: int | None = None) -> Report:
    """`version` is the state of the fight that a button was made for."""
    async with sit(database, caller, even_ended=True) as sitting:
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
            entry.events = await sitting.become(_patched(top, before), undoing=True)
            entry.label, entry.command, entry.undone = top.label, top.command, record.undo
            entry.known = top.known
            entry.back = patch.between(record.fight, before)
            recalled = await _events_of(sitting, entry)
            record.undo = top.below
        else:
            raise Refusal("There is nothing to undo: the fight is as it began. /fight end ends it.")
        record.redo = await sitting.write(entry)
        return replace(await sitting.save(), recalled=recalled, known=entry.known)


async def redo(database: Database, caller: Caller) -> Report:
    async with sit(database, caller, even_ended=True) as sitting:
        record = sitting.record
        if not record.redo:
            raise Refusal("There is nothing to redo. /redo works only straight after an /undo.")
        entry = await sitting.entry(record.redo)
        if entry.user != caller.user_id:
            sitting.seat.require_gm("redo what someone else took back")
        recalled, told = [], entry.events if entry.backstage else []
        if entry.order:
            record.waiting.append(entry.order)
        else:
            await sitting.become(_patched(entry, record.fight))
            record.undo = entry.undone
            recalled = await _events_of(sitting, entry)
        record.redo = entry.below
        await sitting.write(Entry("redo", caller.user_id, entry.label, entry.command, told))
        return replace(await sitting.save(), recalled=recalled, known=entry.known)


def _require_own(sitting: Sitting, user: int) -> None:
    if user != sitting.caller.user_id and not sitting.seat.is_gm:
        raise Refusal("The newest command is not yours. Ask its author or a GM.")


def _patched(entry: Entry, fight: Fight) -> Fight:
    try:
        patched = patch.apply(entry.back, fight)
    except UNREADABLE as error:
        raise Damaged("history", error) from None
    if problem := inconsistency(patched):
        raise Damaged("history", problem)
    return patched


async def _events_of(sitting: Sitting, undo: Entry) -> list[Event]:
    entries = (await sitting.entries(undo.command, undo.undone)).values()
    return [event for entry in entries if entry.command == undo.command for event in entry.events]
