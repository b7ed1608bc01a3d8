"""A player's commands for a saved character who is in neither the fight nor the party here.

They go through the engine, as a party of one that lasts for one command and keeps no history.
"""

from collections.abc import Sequence
from contextlib import suppress

from bot.dice import DiceSource, parse_faces
from bot.refusal import Refusal
from bot.rules import actions, engine, lasting
from bot.rules.events import Event, PartyNews
from bot.rules.fight import Fight, Fighter, Origin
from bot.rules.sheets.names import UnknownName, fold, same_as, split_number
from bot.services import lasting_harm, play, shelves
from bot.services.caller import Caller
from bot.services.documents import Damaged, Record, decode
from bot.services.muster import SIDE
from bot.services.seat import Seat
from bot.services.sitting import NoFight, NoParty, Sitting, find_party, is_insider
from bot.storage import fights, kept, parties, sheets
from bot.storage.database import Connection, Database


async def is_meant(database: Database, caller: Caller, typed: str | None) -> bool:
    """Whether that name, or leaving it out, means such a character."""
    async with database.read() as connection:
        row, shelf = await fights.latest(connection, caller.channel_id), shelves.characters(caller)
        if row and row.ended_at is None:
            # With a fight on, only a saved character's whole name does.
            if not typed or not await sheets.called(connection, shelf, fold(typed)):
                return False
            sitting = Sitting(connection, caller, row, decode(row.state, Record))
            return not _is_a_name(play.foreseen_seat(sitting), typed)
        try:
            seat = play.foreseen_seat(await find_party(connection, caller))
        except (NoParty, Damaged):
            return True
        if is_insider(seat):
            if not typed or _is_a_name(seat, typed):
                return False
            if await sheets.called(connection, shelf, fold(typed)):
                return True
            with suppress(Refusal):
                return not seat.many(typed)
        with suppress(Refusal):
            return bool(await shelves.pick(connection, shelf, typed))
        return False


def _is_a_name(seat: Seat, typed: str) -> bool:
    names = seat.fight.names
    return bool(same_as(typed, [*names, *(split_number(name)[0] for name in names)]))


async def tend(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    names: Sequence[str | None],
    intent: play.Intent,
    rolls: str | None,
) -> list[Event]:
    """`names` are those that the command has in it. None is the active character."""
    async with database.write(caller.user_id) as connection:
        ids = await _sheets_called(connection, caller, names)
        rows, before = await kept.by_ids(connection, ids, "wait"), Fight("hp", between=True)
        for row in rows.values():
            character, held = lasting_harm.read(row)
            if row.fight_id:
                raise Refusal(f"{character.name} is in a fight. Use this in that fight's channel.")
            if row.id == ids[0]:
                only_wounded = held.harm.wounds and not held.harm.hp
                before.system = character.sheet.system or ("armor" if only_wounded else "hp")
            fighter = Fighter(character.name, character.sheet, id=row.id, side=SIDE)
            fighter.owner, fighter.origin = caller.user_id, Origin(row.id, held.harm)
            before.fighters[row.id] = fighter
        for row in rows.values():
            lasting.assume(before, before.fighters[row.id], lasting_harm.read(row)[1])
        seat = Seat(before, caller)
        seat.active = ids[0]
        action = intent(seat)
        after, events = engine.act(before, action, dice, parse_faces(rolls or ""))
        if after.pending:
            raise Refusal("That would raise a question, which takes a fight or a party to answer.")
        in_full = isinstance(action, actions.Heal) and not (action.amount or action.debility)
        for key, fighter in after.fighters.items():
            # Only a party can rest, so nothing else would bring them back.
            if in_full and fighter.harm.used and not await parties.of_sheet(connection, key):
                fighter.harm.used = {}
                events.append(PartyNews("uses-back", [fighter.name]))
            character, held = lasting_harm.read(rows[key])
            change = lasting.of(before, before.fighters[key]), lasting.of(after, fighter)
            held = lasting.carried_over(held, character.sheet, *change)
            await lasting_harm.keep(connection, rows[key], character, held)
        return events


async def _sheets_called(
    connection: Connection, caller: Caller, names: Sequence[str | None]
) -> list[int]:
    shelf = shelves.characters(caller)
    if not await sheets.called(connection, shelf, None):
        raise UnknownName(
            f"{NoFight()} Between fights, this is for a party, or for a saved character of yours."
        )
    try:
        return [(await shelves.pick(connection, shelf, name)).id for name in names]
    except UnknownName as unknown:
        raise UnknownName(f"There is no fight in this channel. {unknown}") from None
