"""Tracks the messages that show a question's buttons, so that the buttons can be removed later."""

from collections.abc import Mapping

from bot.services.caller import Caller
from bot.services.formats.documents import Record, encode
from bot.services.session.sessions import load_session, open_session
from bot.storage.database import Database
from bot.storage.queries import fights

_MOST = 10


async def sweep(database: Database, caller: Caller, posted: Mapping[int, int]) -> list[int]:
    """Remember the `posted` messages. Then forget and return all whose question is closed.

    `posted` maps message ids to question serials. Such a question may already have been answered.
    """
    if not posted:
        async with database.read() as connection:
            if not _closed((await load_session(connection, caller, even_ended=True)).record):
                return []
    async with open_session(database, caller, even_ended=True) as session:
        record = session.record
        record.prompts |= posted
        closed = _closed(record)
        still_open = [pair for pair in record.prompts.items() if pair[0] not in closed]
        record.prompts = dict(still_open[-_MOST:])
        # `session.save` would restart the deadline, which only a command should do.
        session.row.state = encode(record)
        await fights.save(session.connection, session.row)
    return closed


def _closed(record: Record) -> list[int]:
    fight = record.fight
    still_open = fight.pending.serial if fight.pending and not fight.ended else None
    return [message for message, serial in record.prompts.items() if serial != still_open]
