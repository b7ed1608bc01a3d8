"""Saved characters enter a fight with their harm, and leave it with whatever it did to them."""

from bot.refusal import Refusal
from bot.rules.fight import Fight, Fighter
from bot.rules.sheet import Character, Harm
from bot.services.documents import Record, SavedSheet, decode, encode
from bot.storage import fights, sheets
from bot.storage.database import Connection


def _saved(fight: Fight) -> dict[int, Fighter]:
    fighters = () if fight.ended else fight.fighters.values()
    return {fighter.origin.id: fighter for fighter in fighters if fighter.origin}


async def follow(
    connection: Connection, fight_id: int, before: Fight, after: Fight, *, undoing: bool
) -> None:
    """Claim the characters that a change brings in, and release those that it lets go."""
    were, are = _saved(before), _saved(after)
    for sheet_id in sorted(were.keys() ^ are.keys()):
        row = await sheets.by_id(connection, sheet_id)
        if row is None:
            continue
        fighter = are.get(sheet_id) or were[sheet_id]
        assert fighter.origin
        harm: Harm | None
        if sheet_id in are:
            require_free(row, fighter.name)
            row.fight_id, harm = fight_id, fighter.origin.harm if undoing else None
        else:
            row.fight_id, harm = None, None if undoing else fighter.harm
        if harm is not None:
            saved = decode(row.body, SavedSheet)
            saved.character.bear(harm)
            row.body = encode(saved)
        await sheets.save(connection, row)


def require_free(row: sheets.SheetRow, name: str) -> None:
    if row.fight_id is not None:
        raise Refusal(
            f"{name} is already in a fight, and can be in only one. End that fight, or take them "
            "out of it with /fight remove."
        )


async def as_they_stand(connection: Connection, row: sheets.SheetRow) -> Character:
    """A saved character, with the harm of the fight that they are in."""
    character = decode(row.body, SavedSheet).character
    if row.fight_id:
        record = decode((await fights.by_id(connection, row.fight_id)).state, Record)
        if fighter := _saved(record.fight).get(row.id):
            character.bear(fighter.harm)
    return character
