"""What a reply told, read back from the history."""

from bot.services.caller import Caller
from bot.services.sitting import Report, take_seat
from bot.storage.database import Database


async def recall(database: Database, caller: Caller, first: int, last: int) -> Report:
    async with database.read() as connection:
        sitting = await take_seat(connection, caller, even_ended=True)
        return Report(sitting.view, list((await sitting.entries(first, last)).values()))
