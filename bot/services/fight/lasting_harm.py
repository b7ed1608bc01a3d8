"""Brings a saved character's harm into a fight, and saves it back when they leave.

A fight claims the character's sheet. Nothing else may change the harm on that sheet until the
fight releases it.
"""

from contextlib import suppress
from typing import cast

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import lasting
from bot.rules.actions import Enlist, Remove
from bot.rules.changes import WEALTH
from bot.rules.events import Event, PartyNews
from bot.rules.field.arrivals import BringParty
from bot.rules.fight import Fight, Fighter, Footing, Lasting
from bot.rules.sheets.names import listed
from bot.rules.sheets.sheet import Character, Sheet
from bot.services.formats.documents import (
    DamagedDocument,
    Record,
    decode,
    decode_sheet,
    encode_sheet,
)
from bot.storage.database import Connection
from bot.storage.queries import fights, lasting_sheets, sheets
from bot.storage.queries.lasting_sheets import LastingRow


def read(row: LastingRow) -> tuple[Character, Lasting]:
    """Return a saved character, and the part of it that fights and parties change."""
    saved, footing = decode_sheet(row.body), cast(Footing, row.footing)
    return saved, Lasting(saved.harm, saved.conditions, saved.standing_answers, footing)


def with_state(character: Character, state: Lasting) -> Character:
    name, sheet, harm = character.name, character.sheet, lasting.capped(character.sheet, state.harm)
    return Character(name, sheet, harm, state.conditions, state.standing_answers)


async def _save(
    connection: Connection, row: LastingRow, character: Character, state: Lasting
) -> None:
    row.body, row.footing = encode_sheet(with_state(character, state)), state.footing
    await lasting_sheets.save(connection, row)


async def save_difference(
    connection: Connection, row: LastingRow, before: Lasting, after: Lasting
) -> None:
    """Change a saved sheet by the difference from `before` to `after`."""
    character, saved = read(row)
    state = lasting.carried_over(saved, character.sheet, before, after)
    await _save(connection, row, character, state)


def by_sheet(fight: Fight) -> dict[int, Fighter]:
    """Return the fighters who come from saved sheets, by the ids of those sheets."""
    return {fighter.origin.id: fighter for fighter in fight.fighters.values() if fighter.origin}


def claimed(fight: Fight) -> dict[int, Fighter]:
    return {} if fight.ended else by_sheet(fight)


async def with_saved_harm(connection: Connection, action: Enlist) -> Enlist:
    """Lock the joining character's sheet, and return the action with the harm that it has now."""
    assert action.saved_as
    for row in (await lasting_sheets.by_ids(connection, [action.saved_as], "wait")).values():
        character, saved = read(row)
        require_alive(character)
        harm = lasting.fitted(saved.harm, character.sheet, action.character.sheet)
        return replace(action, character=with_state(action.character, replace(saved, harm=harm)))
    return action


async def lock_for_waiting(connection: Connection, record: Record) -> None:
    """Lock every sheet that the waiting commands could claim or release.

    One query locks them all in order of their ids, which prevents a deadlock.
    """
    if any(isinstance(order.action, Enlist | Remove | BringParty) for order in record.waiting):
        ids = [*by_sheet(record.fight), *waiting_to_join(record)]
        await lasting_sheets.by_ids(connection, ids, "wait")


def waiting_to_join(record: Record) -> list[int]:
    """Return the sheet ids of the characters whose command to join is waiting."""
    waiting = (order.action for order in record.waiting)
    return [action.saved_as for action in waiting if isinstance(action, Enlist) and action.saved_as]


async def claim_and_release(
    connection: Connection, fight_id: int, before: Fight, after: Fight, *, undoing: bool
) -> list[Event]:
    """Claim the sheets of characters who enter the fight, and release those of ones who leave.

    What each sheet held is noted on its fighter in `after`. Return warnings for the table.
    """
    were, are = claimed(before), claimed(after)
    warnings: list[Event] = []
    for row in (await lasting_sheets.by_ids(connection, were.keys() ^ are.keys(), "wait")).values():
        character, saved = read(row)
        if fighter := are.get(row.id):
            require_free(row.fight_id, fighter.name)
            if undoing:
                saved = _undo_leaving(after, fighter, character.sheet, saved, warnings)
            else:
                _bring_in(after, fighter, character.sheet, saved, warnings)
        elif not undoing:
            saved = lasting.after_fight(saved, character.sheet, before, were[row.id])
            if (still_listed := by_sheet(after).get(row.id)) and still_listed.origin:
                still_listed.origin = replace(still_listed.origin, left=saved)
        row.fight_id = fight_id if fighter else None
        await _save(connection, row, character, saved)
    return warnings


def _bring_in(
    fight: Fight, fighter: Fighter, sheet: Sheet, saved: Lasting, warnings: list[Event]
) -> None:
    origin = fighter.origin
    assert origin
    harm = lasting.fitted(saved.harm, sheet, fighter.sheet)
    # A redo brings back the fighter as they first joined, but the sheet may have changed since.
    outdated = origin.found != saved if origin.found else origin.harm != harm
    if outdated:
        lasting.assume(fight, fighter, replace(saved, harm=harm))
        warnings.append(PartyNews("rejoined", [fighter.name]))
    elif not origin.found:
        lasting.take_footing(fight, fighter, saved.footing)
    fighter.origin = replace(origin, harm=harm, found=saved)


def _undo_leaving(
    fight: Fight, fighter: Fighter, sheet: Sheet, saved: Lasting, warnings: list[Event]
) -> Lasting:
    """Give a returning fighter what has happened to their sheet since they left.

    Return what the sheet must hold during the fight, which also keeps that difference.
    """
    origin = fighter.origin
    assert origin
    # A fighter from format 1 has no `found`, so only the harm can be compared.
    found = origin.found or replace(saved, harm=origin.harm)
    left = lasting.after_fight(found, sheet, fight, fighter)
    left = left if origin.found else replace(saved, harm=left.harm)
    if saved == left:
        return found
    state = lasting.carried_over(lasting.of(fight, fighter), fighter.sheet, left, saved)
    if saved.harm.wounds < left.harm.wounds and fight.system_of(fighter) == "armor":
        state.footing = saved.footing
    lasting.move_to(fight, fighter, state)
    found = lasting.carried_over(found, sheet, left, saved)
    harm = lasting.fitted(found.harm, sheet, fighter.sheet)
    fighter.origin = replace(origin, harm=harm, found=found)
    warnings.append(PartyNews("changed-since", [fighter.name]))
    return found


def require_alive(character: Character) -> None:
    if character.sheet.dead:
        raise dead_refusal([character.name])


def dead_refusal(names: list[str]) -> Refusal:
    return Refusal(
        f"{listed(names)} {'are' if len(names) > 1 else 'is'} dead. /character generate rolls a "
        "new character, and /character edit stats:dead no brings one back."
    )


def require_free(fight_id: int | None, name: str) -> None:
    if fight_id is not None:
        raise Refusal(
            f"{name} is already in a fight, and can be in only one. End that fight, or take them "
            "out of it with /fight remove. Their player's /character show says where it is."
        )


async def as_they_stand(
    connection: Connection, row: sheets.SheetRow
) -> tuple[Character, int | None]:
    """Return a saved character with the harm from any fight that they are in, and its channel."""
    character, saved = read(LastingRow(row.id, row.fight_id, row.body, ""))
    if not row.fight_id:
        return character, None
    fight_row = await fights.by_id(connection, row.fight_id)
    state = so_far(fight_row, row.id, character.sheet, saved)
    return with_state(character, state), fight_row.channel_id


async def read_wealth(connection: Connection, fight: Fight) -> None:
    """Give the fighters the coins, gear and XP that their saved sheets have now."""
    fighters = by_sheet(fight)
    for row in (await lasting_sheets.by_ids(connection, fighters)).values():
        with suppress(DamagedDocument):
            saved = decode_sheet(row.body).sheet
            for name in WEALTH:
                setattr(fighters[row.id].sheet, name, getattr(saved, name))


def so_far(fight_row: fights.FightRow, sheet_id: int, sheet: Sheet, saved: Lasting) -> Lasting:
    """Return what would be saved to the sheet if its fight ended now."""
    with suppress(DamagedDocument):
        fight = decode(fight_row.state, Record).fight
        if fighter := claimed(fight).get(sheet_id):
            state = lasting.after_fight(saved, sheet, fight, fighter)
            # A stagger from before the fight still shows while it lasts.
            is_unchanged = lasting.of(fight, fighter).footing == saved.footing
            return replace(state, footing=saved.footing) if is_unchanged else state
    return saved
