"""`/heal` and `/repair` for a saved character who is not in a fight."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from bot.dice import DiceSource, GivenDice, parse_amount, parse_faces
from bot.refusal import Refusal
from bot.rules import care
from bot.rules.events import Event, Remarked, SpareFaces
from bot.rules.referee import roll_amount
from bot.rules.sheets.names import UnknownName, fold, same_as, split_number
from bot.rules.sheets.sheet import Character
from bot.services import play, shelves
from bot.services.caller import Caller
from bot.services.intents import plain_amount
from bot.services.sitting import NoFight, take_seat
from bot.storage import sheets
from bot.storage.database import Database


async def means_saved_character(database: Database, caller: Caller, typed: str) -> bool:
    """With a fight on, only a saved character's whole name does, and only if no fighter has it."""
    async with database.read() as connection:
        with suppress(NoFight):
            names = play.foreseen_seat(await take_seat(connection, caller)).fight.names
            if same_as(typed, [*names, *(split_number(name)[0] for name in names)]):
                return False
            return bool(await sheets.called(connection, shelves.characters(caller), fold(typed)))
        return True


async def heal(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    name: str,
    amount: str | None,
    debility: str | None,
    rolls: str | None,
) -> list[Event]:
    healing = parse_amount(plain_amount(amount, "Healing")) if amount else None
    faces = parse_faces(rolls or "")
    given = GivenDice(faces, dice)

    def treat(character: Character) -> list[Event]:
        if debility:
            return [care.cure(character, debility)]
        roll = roll_amount(healing, given) if healing else None
        roll = roll and replace(roll, given=len(faces) - len(given.spare))
        events: list[Event] = []
        if character.harm.wounds:
            events.append(care.restored(character, "wounds", roll.total if roll else None, roll))
        if character.harm.hp or not events:
            events.append(care.restored(character, "hp", roll.total if roll else None, roll))
        return [*events, SpareFaces(tuple(given.spare))] if given.spare else events

    return await _tend(database, caller, name, treat)


async def repair(
    database: Database, caller: Caller, name: str, piece: str | None, amount: int | None
) -> list[Event]:
    return await _tend(
        database,
        caller,
        name,
        lambda character: (
            care.mend(character, piece, amount) or [Remarked("nothing-to-repair", character.name)]
        ),
    )


async def _tend(
    database: Database, caller: Caller, name: str, treat: Callable[[Character], list[Event]]
) -> list[Event]:
    shelf = shelves.characters(caller)
    async with database.write(caller.user_id) as connection:
        if not await sheets.on_shelf(connection, shelf):
            raise UnknownName(
                "There is no fight here, and you have no saved character. Between fights, each "
                "player heals and repairs their own."
            )
        row = await shelves.pick_to_change(connection, shelf, name)
        character = shelves.character_of(row)
        if row.fight_id:
            raise Refusal(f"{character.name} is in a fight. Use this in that fight's channel.")
        events = treat(character)
        row.body = shelves.body_of(character)
        await sheets.save(connection, row)
        return events
