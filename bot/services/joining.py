"""`/join`: a PC from a saved character, or from the options alone."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.bestiary import read_sheet
from bot.dice import DiceSource
from bot.refusal import Refusal
from bot.rules.actions import Enlist
from bot.rules.field import naming
from bot.rules.field.roster import require_room
from bot.rules.sheets.names import LONGEST_NAME, fighters_name, fold, tidy
from bot.rules.sheets.options import new_character, revise
from bot.services import play
from bot.services.caller import Caller
from bot.services.enlisting import placed
from bot.services.hints import never_read_hints
from bot.services.lasting_harm import require_free
from bot.services.shelves import character_of, characters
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
    reading = read_sheet(typed or {})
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
            revise(character, reading.options)
            character.bear(character_of(row).harm)
        else:
            name = fighters_name(name or tidy(caller.name)[:LONGEST_NAME])
            character = new_character(name, reading.options, pc=True)
        fight = play.foreseen_seat(sitting).fight
        require_room(fight, 1)
        action = Enlist(character, owner=caller.user_id, saved_as=row.id if row else None)
        action.player = naming.digest(caller.name)
        report = await play.submit(sitting, dice, placed(action, side, area))
        hints = never_read_hints(fight, fight.system_of(character), typed or {})
        return replace(report, notes=reading.notes + hints)
