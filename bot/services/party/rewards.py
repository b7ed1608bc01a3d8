"""Shares out experience, for `/xp` and for the **Award** button of a fight's summary."""

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import experience
from bot.rules.bookkeeping import XpShared
from bot.rules.changes import Account, Change
from bot.rules.field import naming
from bot.rules.fight import Fighter
from bot.rules.sheets.levels import can_level_up, next_level_xp
from bot.services.caller import Caller
from bot.services.formats.documents import Record, decode, decode_sheet, encode
from bot.services.party.ledger import Ledger, Outcome, open_ledger
from bot.services.party.session import NoParty
from bot.services.session.access import Access
from bot.services.session.base import Report
from bot.storage.database import Database
from bot.storage.queries import fights, lasting_sheets, log


async def give(database: Database, caller: Caller, amount: int, who: str | None) -> Outcome:
    async with open_ledger(database, caller) as ledger:
        session = ledger.party or ledger.fight
        if not session:
            raise NoParty
        session.access.require_gm("give XP")
        receivers = experience.earners(session.record.fight)
        if who:
            named = naming.several(who, ledger.everyone)
            # A group or a side means its PCs. A hireling gets a share only if they are named.
            alone = [each for each in named.fighters if each.name not in named.grouped]
            pcs = [each for each in named.fighters if each.owner is not None or each in alone]
            if dead := [each.name for each in alone if each.sheet.dead]:
                raise Refusal(f"{dead[0]} is dead, and gains no XP.")
            receivers = pcs or named.fighters
        return await _share(ledger, "/xp", amount, receivers)


async def award(database: Database, caller: Caller, fight_id: int) -> Outcome:
    """Pay the XP of a fight that has ended, unless it has been paid."""
    async with open_ledger(database, replace(caller, fight_id=None)) as ledger:
        row = await fights.in_channel(ledger.connection, fight_id, caller.channel_id)
        if row is None:
            raise Refusal("That fight is no longer stored. Give its XP with /xp.")
        record = decode(row.state, Record)
        Access(record.fight, caller).require_gm("award XP")
        if record.awarded and not await _was_taken_back(ledger, *record.awarded):
            raise Refusal("This fight's XP has already been awarded. /xp gives more.")
        if row.ended_at is None:
            raise Refusal("That fight is going on again. Award its XP when it has ended.")
        if ledger.log and ledger.log.record.fight.pending:
            raise Refusal("A question is open. Answer it first, and then press Award again.")
        amount, pcs = experience.earned_in(record.fight), experience.earners(record.fight)
        outcome = await _share(ledger, "Award", amount, pcs)
        logged = isinstance(outcome, Report) and (outcome.view.id, outcome.entries[0].command)
        record.awarded = logged or (0, 0)
        await fights.save(ledger.connection, replace(row, state=encode(record)))
        return outcome


async def _was_taken_back(ledger: Ledger, log_id: int, number: int) -> bool:
    """Say whether an award was undone in the log that would get the new one.

    In any other log it could still be redone, and then it would be paid twice.
    """
    if not ledger.log or ledger.log.row.id != log_id:
        return False
    later = await log.follow_ups(ledger.connection, log_id, number)
    return [kind for _, kind, command in later if command == number][-1:] == ["undo"]


async def _share(ledger: Ledger, label: str, amount: int, fighters: list[Fighter]) -> Outcome:
    names = {fighter.origin.id: fighter.name for fighter in fighters if fighter.origin}
    rows = await lasting_sheets.by_ids(ledger.connection, names)
    saved = {key: decode_sheet(rows[key].body).sheet for key in names if key in rows}
    living = {key: sheet for key, sheet in saved.items() if not sheet.dead}
    if not living:
        raise Refusal("There is no living saved PC to give XP to. /party join brings one.")
    share = int(amount / len(living))
    if not share:
        raise Refusal(f"{amount} XP is too little to share among {len(living)}. Nothing changed.")
    ready = [
        (names[key], key, sheet.level or 0, next_level_xp(sheet) or 0)
        for key, sheet in living.items()
        if can_level_up(replace(sheet, xp=sheet.xp + share))
    ]
    changes = [Change(Account("sheet", key), names[key], xp=share) for key in living]
    return await ledger.commit(
        label, changes, [XpShared([names[key] for key in living], share, ready)]
    )
