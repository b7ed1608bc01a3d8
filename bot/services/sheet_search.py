"""Saved sheets by part of their names, for autocomplete."""

from bot.rules.sheets.names import fold, tidy
from bot.rules.sheets.sheet import Character
from bot.services.documents import SavedSheet, decode
from bot.storage import sheet_search
from bot.storage.database import Database
from bot.storage.sheets import Shelf


async def named_like(database: Database, shelf: Shelf, typed: str, most: int) -> list[Character]:
    async with database.read() as connection:
        bodies = await sheet_search.bodies_like(connection, shelf, fold(tidy(typed)), most)
    return [decode(body, SavedSheet).character for body in bodies]
