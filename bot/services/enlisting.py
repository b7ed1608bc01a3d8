"""`/join` and `/fight add`: from a saved sheet, or from the options alone."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.dice import DiceSource
from bot.refusal import Refusal
from bot.rules.actions import Enlist
from bot.rules.field.roster import require_room
from bot.rules.sheets.names import LONGEST_NAME, checked, fighters_name, fold, near_misses, tidy
from bot.rules.sheets.options import new_character, read_options, revise
from bot.services import play
from bot.services.caller import Caller
from bot.services.lasting_harm import require_free
from bot.services.shelves import bestiary, character_of, characters
from bot.services.sitting import Report, sit
from bot.storage import sheets
from bot.storage.database import Database


async def join(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    name: str | None = None,
    side: str | None = None,
    area: str | None = None,
    typed: Mapping[str, object] | None = None,
) -> Report:
    options = read_options(typed or {})
    async with sit(database, caller) as sitting:
        wanted = fold(fighters_name(name)) if name else None
        row = await sheets.called(sitting.connection, characters(caller), wanted)
        if row:
            character = character_of(row)
            waiting = (order.action for order in sitting.record.waiting)
            if row.fight_id == sitting.row.id or any(
                isinstance(action, Enlist) and action.saved_as == row.id for action in waiting
            ):
                raise Refusal(
                    f"{character.name} has already joined. To bring a second fighter, use "
                    "/join name: with another name."
                )
            require_free(row, character.name)
            # Options are for this fight. They heal and repair nothing.
            revise(character, options)
            character.bear(character_of(row).harm)
        else:
            name = fighters_name(name or tidy(caller.name)[:LONGEST_NAME])
            character = new_character(name, options, pc=True)
        require_room(play.foreseen_seat(sitting).fight, 1)
        action = Enlist(character, owner=caller.user_id, saved_as=row.id if row else None)
        return await play.submit(sitting, dice, _placed(action, side, area))


async def add(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    name: str,
    count: int,
    side: str | None,
    area: str | None,
    master: str | None,
    typed: Mapping[str, object],
) -> tuple[Report, list[str]]:
    """Also returns the bestiary entries that a bare name may have been meant for."""
    async with sit(database, caller) as sitting:
        seat = play.foreseen_seat(sitting)
        seat.require_gm("add NPCs")
        require_room(seat.fight, count)
        name, options, meant = fighters_name(name), read_options(typed), []
        if row := await sheets.called(sitting.connection, bestiary(caller), fold(name)):
            character = character_of(row)
            revise(character, options)
        else:
            character = new_character(name, options, pc=False)
            saved = [] if options else await sheets.on_shelf(sitting.connection, bestiary(caller))
            meant = near_misses(name, [character_of(entry).name for entry in saved], cutoff=80)
        action = Enlist(character, count, master=master and seat.one(master).name)
        return await play.submit(sitting, dice, _placed(action, side, area)), meant


def _placed(action: Enlist, side: str | None, area: str | None) -> Enlist:
    return replace(
        action,
        side=side and checked(side, "A side's name"),
        area=area and checked(area, "An area's name"),
    )
