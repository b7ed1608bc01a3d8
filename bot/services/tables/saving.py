"""Saves tables, and finds what their owner should be warned of."""

from msgspec import Struct
from msgspec.structs import replace

from bot.importers.random_tables.reading import Found
from bot.rules.sheets.names import fold, listed
from bot.rules.tables.table import RandomTable
from bot.services.tables.library import TableLibrary
from bot.storage.database import Database


class Saved(Struct):
    found: Found
    replaced: list[str] = []
    """The names of the tables that took the place of older ones."""


async def save(database: Database, library: TableLibrary, found: Found) -> Saved:
    async with database.write(library.user_id) as connection:
        replaced = {row.folded_name: row for row in await library.store(connection, found.tables)}
        known = await library.callable_names(connection)
    unknown = [name for name in found.calls if fold(name) not in known]
    notes = list(found.notes)
    if unknown:
        names = listed([f"[{name}]" for name in unknown], "or")
        notes.append(f"You have no table called {names}, so that stays as text until you save one.")
    shared = {name for name, row in replaced.items() if row.active}
    tables = [
        replace(table, shared=fold(table.name) in shared) if table.shared is None else table
        for table in found.tables
    ]
    again = [table.name for table in tables if fold(table.name) in replaced]
    return Saved(replace(found, tables=tables, notes=notes), again)


async def own_table(database: Database, library: TableLibrary, name: str) -> RandomTable | None:
    async with database.read() as connection:
        owned = await library.exactly(connection, name)
    return owned.table if owned and owned.owner else None
