"""Rebuilds an earlier report from the history, so that its reply can be shown again."""

from bot.services.caller import Caller
from bot.services.session.base import Report
from bot.services.session.sessions import load_session
from bot.storage.database import Database


async def recall(database: Database, caller: Caller, first: int, last: int) -> Report:
    async with database.read() as connection:
        session = await load_session(connection, caller, even_ended=True)
        return Report(session.view, list((await session.entries(first, last)).values()))
