"""Saved sheets by part of their names, for autocomplete."""

from bot.rules.sheets.names import fold, tidy
from bot.rules.sheets.sheet import Character
from bot.services.formats.documents import SavedSheet, decode
from bot.storage.database import Database
from bot.storage.queries import sheet_search
from bot.storage.queries.sheets import Library


async def named_like(
    database: Database, library: Library, typed: str, most: int
) -> list[Character]:
    async with database.read() as connection:
        bodies = await sheet_search.bodies_like(connection, library, fold(tidy(typed)), most)
    return [decode(body, SavedSheet).character for body in bodies]
