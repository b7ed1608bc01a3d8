"""Saved characters enter a fight with their harm, and leave it with whatever it did to them."""

from contextlib import suppress

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.sheet import Character, Harm
from bot.services.documents import Damaged, Record, SavedSheet, decode, encode
from bot.storage import fights, sheets
from bot.storage.database import Connection


def _saved(fight: Fight) -> dict[int, Fighter]:
    fighters = () if fight.ended else fight.fighters.values()
    return {fighter.origin.id: fighter for fighter in fighters if fighter.origin}


async def follow(
    connection: Connection, fight_id: int, before: Fight, after: Fight, *, undoing: bool
) -> list[str]:
    """Claim the characters that a change brings in, and release those that it lets go.

    Returns those whom an undo took back, although their harm had changed since they left.
    """
    were, are, overtaken = _saved(before), _saved(after), []
    for sheet_id in sorted(were.keys() ^ are.keys()):
        row = await sheets.by_id(connection, sheet_id)
        if row is None:
            continue
        fighter, saved = are.get(sheet_id) or were[sheet_id], decode(row.body, SavedSheet)
        character, entering = saved.character, sheet_id in are
        assert fighter.origin
        if entering:
            require_free(row, fighter.name)
        if entering and undoing:
            if character.harm != _left_by(fighter, character):
                overtaken.append(fighter.name)
            character.bear(fighter.origin.harm)
        elif not entering and not undoing:
            character.harm = _left_by(fighter, character)
        row.fight_id, row.body = fight_id if entering else None, encode(saved)
        await sheets.save(connection, row)
    return overtaken


def _left_by(fighter: Fighter, character: Character) -> Harm:
    """The fight may have had other maximums, but only one who left it at 0 is at 0."""
    sheet, harm = character.sheet, fighter.harm
    hp = min(harm.hp, sheet.hp - 1) if fighter.hp else sheet.hp
    wounds = min(harm.wounds, sheet.wounds - 1) if fighter.wounds else sheet.wounds
    afterwards = Character(character.name, sheet)
    afterwards.bear(replace(harm, hp=hp, wounds=wounds))
    return afterwards.harm


def require_free(row: sheets.SheetRow, name: str) -> None:
    if row.fight_id is not None:
        raise Refusal(
            f"{name} is already in a fight, and can be in only one. End that fight, or take them "
            "out of it with /fight remove. Their player's /character show says where it is."
        )


async def as_they_stand(
    connection: Connection, row: sheets.SheetRow
) -> tuple[Character, int | None]:
    """A saved character with the harm of any fight that they are in, and that fight's channel."""
    character = decode(row.body, SavedSheet).character
    if not row.fight_id:
        return character, None
    fight = await fights.by_id(connection, row.fight_id)
    with suppress(Damaged):
        if fighter := _saved(decode(fight.state, Record).fight).get(row.id):
            character.harm = _left_by(fighter, character)
    return character, fight.channel_id
