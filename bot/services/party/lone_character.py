"""Runs a command on a player's saved character who is not in the channel's fight or party.

The rules run on a temporary party, which lasts for that one command and has no history.
"""

from collections.abc import Sequence
from contextlib import suppress

from bot.dice import DiceSource, parse_faces
from bot.refusal import Refusal
from bot.rules import actions, engine, lasting
from bot.rules.events import Event, PartyNews
from bot.rules.fight import Fight, Fighter, Origin
from bot.rules.sheets.names import UnknownName, fold, same_as, split_number
from bot.services.caller import Caller
from bot.services.fight import lasting_harm
from bot.services.fight.session import FightSession
from bot.services.formats.documents import DamagedDocument, Record, decode
from bot.services.library import saved_sheets
from bot.services.party.members import SIDE
from bot.services.party.session import NoParty, find_party
from bot.services.session import play
from bot.services.session.access import Access
from bot.services.session.sessions import NoFight
from bot.storage.database import Connection, Database
from bot.storage.queries import fights, lasting_sheets, parties, sheets


async def is_meant(database: Database, caller: Caller, typed: str | None) -> bool:
    """Return True if the typed name, or the lack of one, means such a saved character."""
    async with database.read() as connection:
        row = await fights.latest(connection, caller.channel_id)
        library = saved_sheets.characters(caller)
        if row and row.ended_at is None:
            # During a fight, the character's whole name must be typed.
            if not typed or not await sheets.called(connection, library, fold(typed)):
                return False
            session = FightSession(connection, caller, row, decode(row.state, Record))
            return not _names_a_fighter(session.foreseen_access(), typed)
        try:
            access = (await find_party(connection, caller)).foreseen_access()
        except (NoParty, DamagedDocument):
            return True
        if access.takes_part:
            if not typed or _names_a_fighter(access, typed):
                return False
            if await sheets.called(connection, library, fold(typed)):
                return True
            with suppress(Refusal):
                return not access.many(typed)
        with suppress(Refusal):
            return bool(await saved_sheets.pick(connection, library, typed))
        return False


def _names_a_fighter(access: Access, typed: str) -> bool:
    """Return True if `typed` is the whole name of a fighter or of a numbered group."""
    names = access.fight.names
    return bool(same_as(typed, [*names, *(split_number(name)[0] for name in names)]))


async def act(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    names: Sequence[str | None],
    intent: play.Intent,
    rolls: str | None,
) -> list[Event]:
    """Run the command. `names` has the characters it names, where None means the active one."""
    async with database.write(caller.user_id) as connection:
        ids = await _sheets_called(connection, caller, names)
        rows = await lasting_sheets.by_ids(connection, ids, "wait")
        before = Fight("hp", between=True)
        for row in rows.values():
            character, saved = lasting_harm.read(row)
            lasting_harm.require_alive(character)
            if row.fight_id:
                raise Refusal(f"{character.name} is in a fight. Use this in that fight's channel.")
            if row.id == ids[0]:
                only_wounded = saved.harm.wounds and not saved.harm.hp
                before.system = character.sheet.system or ("armor" if only_wounded else "hp")
            fighter = Fighter(character.name, character.sheet, id=row.id, side=SIDE)
            fighter.owner, fighter.origin = caller.user_id, Origin(row.id, saved.harm)
            before.fighters[row.id] = fighter
        for row in rows.values():
            lasting.assume(before, before.fighters[row.id], lasting_harm.read(row)[1])
        access = Access(before, caller)
        access.active = ids[0]
        action = intent(access)
        after, events = engine.act(before, action, dice, parse_faces(rolls or ""))
        if after.pending:
            raise Refusal("That would raise a question, which takes a fight or a party to answer.")
        in_full = isinstance(action, actions.Heal) and not (action.amount or action.debility)
        for key, fighter in after.fighters.items():
            # Only a party can rest, so for anyone else a full heal also restores spent uses.
            if in_full and fighter.harm.used and not await parties.of_sheet(connection, key):
                fighter.harm.used = {}
                events.append(PartyNews("uses-back", [fighter.name]))
            change = lasting.of(before, before.fighters[key]), lasting.of(after, fighter)
            await lasting_harm.save_difference(connection, rows[key], *change)
        return events


async def _sheets_called(
    connection: Connection, caller: Caller, names: Sequence[str | None]
) -> list[int]:
    library = saved_sheets.characters(caller)
    if not await sheets.called(connection, library, None):
        raise UnknownName(
            f"{NoFight()} Between fights, this is for a party, or for a saved character of yours."
        )
    try:
        return [(await saved_sheets.pick(connection, library, name)).id for name in names]
    except UnknownName as unknown:
        raise UnknownName(f"There is no fight in this channel. {unknown}") from None
