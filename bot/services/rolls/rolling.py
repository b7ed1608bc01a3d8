"""What `/roll` needs from the database: the caller's stats and their recent rolls."""

import time
from contextlib import suppress

from msgspec import Struct

from bot.services.caller import Caller
from bot.services.fight.lasting_harm import as_they_stand
from bot.services.formats.documents import decode, encode
from bot.services.library import saved_sheets
from bot.services.session.sessions import NoFight, load_session
from bot.storage.database import Database
from bot.storage.queries import rolls, sheets

_REMEMBERED = 25


class Roller(Struct):
    name: str | None = None
    stats: dict[str, int] | None = None
    system: str | None = None
    """The system of the channel's fight, if there is one."""


async def roller(database: Database, caller: Caller) -> Roller:
    """Find whose stats a roll uses: the caller's only PC here, or else their active character."""
    found = Roller()
    async with database.read() as connection:
        row = await sheets.called(connection, saved_sheets.characters(caller), None)
        character = (await as_they_stand(connection, row))[0] if row else None
        with suppress(NoFight):
            fight = (await load_session(connection, caller)).record.fight
            pcs = [pc for pc in fight.fighters.values() if pc.owner == caller.user_id]
            character = pcs[0] if len(pcs) == 1 else character
            found.system = fight.system
    if character:
        found.name, found.stats = character.name, character.stats
    return found


async def recent(database: Database, user_id: int) -> list[str]:
    async with database.read() as connection:
        return decode(await rolls.recent(connection, user_id) or "[]", list[str])


async def remember(database: Database, user_id: int, text: str) -> None:
    async with database.write(user_id) as connection:
        old = decode(await rolls.recent(connection, user_id) or "[]", list[str])
        newest_first = list(dict.fromkeys([text, *old]))[:_REMEMBERED]
        await rolls.keep(connection, user_id, encode(newest_first), int(time.time()))
