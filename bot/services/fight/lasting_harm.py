"""Saved characters enter a fight with their harm, and leave it with whatever it did to them.

A sheet holds its character's harm. A fight claims the sheet, and nothing else changes that harm
until the fight lets it go.
"""

from contextlib import suppress
from typing import cast

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules import lasting
from bot.rules.actions import Enlist, Remove
from bot.rules.events import Event, PartyNews, Remarked
from bot.rules.fight import Fight, Fighter, Footing, Lasting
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
    it = decode_sheet(row.body)
    return it, Lasting(it.harm, it.conditions, it.standing_answers, cast(Footing, row.footing))


def holding(character: Character, held: Lasting) -> Character:
    harm = lasting.borne(character.sheet, held.harm)
    return Character(character.name, character.sheet, harm, held.conditions, held.standing_answers)


async def keep(
    connection: Connection, row: LastingRow, character: Character, held: Lasting
) -> None:
    row.body, row.footing = encode_sheet(holding(character, held)), held.footing
    await lasting_sheets.save(connection, row)


def by_sheet(fight: Fight) -> dict[int, Fighter]:
    return {fighter.origin.id: fighter for fighter in fight.fighters.values() if fighter.origin}


def _claimed(fight: Fight) -> dict[int, Fighter]:
    return {} if fight.ended else by_sheet(fight)


async def as_saved(connection: Connection, action: Enlist) -> Enlist:
    """With the harm that the sheet has now, under its lock."""
    assert action.saved_as
    for row in (await lasting_sheets.by_ids(connection, [action.saved_as], "wait")).values():
        saved, held = read(row)
        harm = lasting.fitted(held.harm, saved.sheet, action.character.sheet)
        return replace(action, character=holding(action.character, replace(held, harm=harm)))
    return action


async def lock_for(connection: Connection, record: Record) -> None:
    """At once and so in order, all the sheets that the waiting commands could claim or release."""
    waiting = [it.action for it in record.waiting if isinstance(it.action, Enlist | Remove)]
    if waiting:
        await lasting_sheets.by_ids(connection, [*by_sheet(record.fight), *awaited(record)], "wait")


def awaited(record: Record) -> list[int]:
    """The sheets of those who are waiting in line to join."""
    waiting = (order.action for order in record.waiting)
    return [it.saved_as for it in waiting if isinstance(it, Enlist) and it.saved_as]


async def follow(
    connection: Connection, fight_id: int, before: Fight, after: Fight, *, undoing: bool
) -> list[Event]:
    """Claim the characters that a change brings in, and release those that it lets go.

    It notes in `after` what their sheets held, and returns what the table must be warned of.
    """
    were, are = _claimed(before), _claimed(after)
    told: list[Event] = []
    for row in (await lasting_sheets.by_ids(connection, were.keys() ^ are.keys(), "wait")).values():
        character, held = read(row)
        if fighter := are.get(row.id):
            require_free(row.fight_id, fighter.name)
            if undoing:
                held = _take_back(after, fighter, character.sheet, held, told)
            else:
                _bring_in(after, fighter, character.sheet, held, told)
        elif not undoing:
            held = lasting.after_fight(held, character.sheet, before, were[row.id])
            if (stays := by_sheet(after).get(row.id)) and stays.origin:
                stays.origin = replace(stays.origin, left=held)
        row.fight_id = fight_id if fighter else None
        await keep(connection, row, character, held)
    return told


def _bring_in(
    fight: Fight, fighter: Fighter, sheet: Sheet, held: Lasting, told: list[Event]
) -> None:
    origin = fighter.origin
    assert origin
    harm = lasting.fitted(held.harm, sheet, fighter.sheet)
    # Only a redo brings in a fighter who was made from the sheet as it once was.
    if origin.found != held if origin.found else origin.harm != harm:
        lasting.assume(fight, fighter, replace(held, harm=harm))
        told.append(PartyNews("rejoined", [fighter.name]))
    elif not origin.found:
        lasting.take_footing(fight, fighter, held.footing)
    fighter.origin = replace(origin, harm=harm, found=held)


def _take_back(
    fight: Fight, fighter: Fighter, sheet: Sheet, held: Lasting, told: list[Event]
) -> Lasting:
    """What the sheet held while they were in the fight."""
    assert fighter.origin
    found = fighter.origin.found or Lasting(fighter.origin.harm)
    left = lasting.after_fight(found, sheet, fight, fighter)
    # Format 1 saved no standing answers.
    if held != (left if fighter.origin.found else replace(held, harm=left.harm)):
        told.append(Remarked("overtaken", fighter.name))
    return found


def require_free(fight_id: int | None, name: str) -> None:
    if fight_id is not None:
        raise Refusal(
            f"{name} is already in a fight, and can be in only one. End that fight, or take them "
            "out of it with /fight remove. Their player's /character show says where it is."
        )


async def as_they_stand(
    connection: Connection, row: sheets.SheetRow
) -> tuple[Character, int | None]:
    """A saved character with the harm of any fight that they are in, and that fight's channel."""
    character, held = read(LastingRow(row.id, row.fight_id, row.body, ""))
    if not row.fight_id:
        return character, None
    claimant = await fights.by_id(connection, row.fight_id)
    return holding(character, so_far(claimant, row.id, character.sheet, held)), claimant.channel_id


def so_far(claimant: fights.FightRow, sheet_id: int, sheet: Sheet, held: Lasting) -> Lasting:
    """What the sheet would be given if its fight ended now."""
    with suppress(DamagedDocument):
        fight = decode(claimant.state, Record).fight
        if fighter := _claimed(fight).get(sheet_id):
            return lasting.after_fight(held, sheet, fight, fighter)
    return held
