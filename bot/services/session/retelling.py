"""What a reply told, read back from the history."""

from bot.services.caller import Caller
from bot.services.session.sessions import Report, load_session
from bot.storage.database import Database


async def recall(database: Database, caller: Caller, first: int, last: int) -> Report:
    async with database.read() as connection:
        session = await load_session(connection, caller, even_ended=True)
        return Report(session.view, list((await session.entries(first, last)).values()))
