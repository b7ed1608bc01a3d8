"""Which messages show a question's buttons, so that they lose them once it is closed."""

from collections.abc import Mapping

from bot.services.caller import Caller
from bot.services.formats.documents import Record, encode
from bot.services.session.sessions import load_session, open_session
from bot.storage.database import Database
from bot.storage.queries import fights

_MOST = 10


async def sweep(database: Database, caller: Caller, posted: Mapping[int, int]) -> list[int]:
    """Remember the `posted` messages, by their question's serial. Forget those whose question is
    closed, and return them: one of them may have been answered before it got here."""
    if not posted:
        async with database.read() as connection:
            if not _closed((await load_session(connection, caller, even_ended=True)).record):
                return []
    async with open_session(database, caller, even_ended=True) as session:
        record = session.record
        record.prompts |= posted
        closed = _closed(record)
        kept = [pair for pair in record.prompts.items() if pair[0] not in closed]
        record.prompts = dict(kept[-_MOST:])
        # Not `sitting.save`: this is nobody's command, and must not move a deadline.
        session.row.state = encode(record)
        await fights.save(session.connection, session.row)
    return closed


def _closed(record: Record) -> list[int]:
    fight = record.fight
    still_open = fight.pending.serial if fight.pending and not fight.ended else None
    return [message for message, serial in record.prompts.items() if serial != still_open]
