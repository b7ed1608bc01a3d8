"""Writes changes to saved sheets and packs: all of a command's changes, or none of them."""

from msgspec import Struct
from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import bookkeeping
from bot.rules.bookkeeping import ChangeSkipped, PursesNow
from bot.rules.changes import Account, Change, add_xp, without_wealth
from bot.rules.events import Event
from bot.rules.sheets import goods
from bot.rules.sheets.goods import Pack, StoredPack
from bot.rules.sheets.names import fold
from bot.rules.sheets.sheet import Character
from bot.services.formats.documents import Record, decode, decode_sheet, encode, encode_sheet
from bot.storage.database import Connection
from bot.storage.queries import fights, lasting_sheets, parties
from bot.storage.queries.lasting_sheets import LastingRow


class Applied(Struct):
    changes: list[Change]
    """What was really changed. The opposite of these takes it back."""
    events: list[Event]
    rows: dict[int, LastingRow]
    """The sheets as they are now."""
    packs: dict[int, Pack]


async def apply(
    connection: Connection, changes: list[Change], open_packs: dict[int, StoredPack] | None = None
) -> Applied:
    """Lock the packs and sheets, and change them.

    `open_packs` has the pack of a party that the caller has loaded. Its new value is returned for
    the caller to save.
    """
    accounts = {account for each in changes for account in (each.account, each.partner) if account}
    packs, stored = {key: goods.copy_of(pack) for key, pack in (open_packs or {}).items()}, {}
    for party_id in sorted({each.id for each in accounts if each.kind == "pack"} - packs.keys()):
        if party_row := await parties.by_id(connection, party_id, lock=True):
            record = decode(party_row.state, Record)
            stored[party_id], packs[party_id] = (
                (party_row, record),
                goods.copy_of(record.fight.pack),
            )
    ids = [account.id for account in accounts if account.kind == "sheet"]
    # An open party holds its members' sheets already, so waiting for another could deadlock.
    rows = await lasting_sheets.by_ids(connection, ids, "or fail" if open_packs else "wait")
    characters = {sheet_id: decode_sheet(row.body) for sheet_id, row in rows.items()}
    names = {sheet_id: fold(character.name) for sheet_id, character in characters.items()}
    applied = _changed(changes, characters, packs)
    for sheet_id, character in characters.items():
        is_renamed = fold(character.name) != names[sheet_id]
        if is_renamed and not await lasting_sheets.rename(
            connection, sheet_id, fold(character.name)
        ):
            raise Refusal(f"Their player has another character called {character.name}.")
        rows[sheet_id].body = encode_sheet(character)
    await lasting_sheets.save_bodies(connection, rows.values())
    for party_row, record in stored.values():
        record.fight.pack = packs[party_row.id].stored()
        party_row.state = encode(record)
        await fights.save(connection, party_row)
    return replace(applied, rows=rows)


def _changed(
    changes: list[Change], characters: dict[int, Character], packs: dict[int, Pack]
) -> Applied:
    def exists(account: Account) -> bool:
        return account.id in (characters if account.kind == "sheet" else packs)

    applied, purses = Applied([], [], {}, packs), {}
    for change in changes:
        if not exists(change.account):
            applied.events.append(ChangeSkipped(change.name))
        elif change.partner is None or exists(change.partner):
            key, is_pack = change.account.id, change.account.kind == "pack"
            if not is_pack:
                change = _edit(characters, change, applied.events)
            holder = packs[key] if is_pack else characters[key].sheet
            change = replace(change, goods=goods.add(holder, change.goods, change.name))
            if change.goods.coins:
                purses[change.account] = change.name, goods.coins_of(holder)
            if change:
                applied.changes.append(change)
    if purses:
        applied.events.append(PursesNow(list(purses.values())))
    return applied


def _edit(characters: dict[int, Character], change: Change, events: list[Event]) -> Change:
    """Apply a change's edit and XP. Return the change with the edit as it really was."""
    sheet_id = change.account.id
    now = characters[sheet_id]
    if change.before and change.after:
        characters[sheet_id], kept = bookkeeping.edited(now, change.before, change.after)
        if kept:
            events.append(ChangeSkipped(change.name, kept))
        change = replace(change, before=without_wealth(now))
        change.after = without_wealth(characters[sheet_id])
    add_xp(characters[sheet_id].sheet, change.xp, change.name)
    return change
