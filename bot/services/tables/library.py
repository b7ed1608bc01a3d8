"""A member's random tables, and the shared and shipped ones that they may also roll."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.importers.random_tables import exports
from bot.importers.random_tables.numbers import without_die
from bot.importers.random_tables.shipped import shipped_tables
from bot.refusal import Refusal
from bot.rules.sheets.names import find, fold, tidy
from bot.rules.tables.table import MOST_TABLES, RandomTable
from bot.services.formats.documents import DamagedDocument, Document, decode, encode
from bot.services.library.library import FileFormat, Library
from bot.storage.database import Connection, Database
from bot.storage.queries import random_tables, sheets
from bot.storage.queries.random_tables import TableRow
from bot.storage.queries.sheets import SheetRow

_A_PAGE = 25


class SavedTable(Document):
    noun = "table"

    table: RandomTable


class Owned(Struct):
    table: RandomTable
    owner: int = 0
    """The member who saved the table, or 0 for a shipped one."""
    id: int = 0


class Page(Struct):
    tables: list[Owned]
    damaged: list[str]
    number: int
    pages: int


class TableLibrary(Library[RandomTable]):
    """Tables can be large, so only an export reads all of a member's documents."""

    kind = noun = random_tables.KIND
    plural = file_name = "tables"
    most = MOST_TABLES
    one_of_yours = "table of yours"
    if_none_to_export = "/table save makes a table."

    def encode(self, item: RandomTable) -> str:
        return encode(SavedTable(replace(item, shared=None)))

    def decode(self, body: str) -> RandomTable:
        return decode(body, SavedTable).table

    def write_file(self, items: Sequence[RandomTable], format: FileFormat) -> bytes:
        return exports.write(items, format)

    async def load(self, connection: Connection, row: SheetRow) -> RandomTable:
        return replace(self.decode(row.body), shared=row.active)

    async def store(self, connection: Connection, batch: Sequence[RandomTable]) -> list[SheetRow]:
        replaced = await super().store(connection, batch)
        for shared in (True, False):
            names = [fold(table.name) for table in batch if table.shared is shared]
            await random_tables.share(connection, self.guild_id, self.user_id, names, shared)
        return replaced

    def opened(self, row: TableRow) -> Owned:
        try:
            return Owned(replace(self.decode(row.body), shared=row.shared), row.user_id, row.id)
        except DamagedDocument:
            raise Refusal(f"The table “{row.folded_name}” is damaged. {self.if_damaged}") from None

    async def exactly(self, connection: Connection, name: str) -> Owned | None:
        """Return the member's own table that has this whole name, or else the shipped one."""
        name = fold(tidy(name))
        if row := await random_tables.own(connection, self.guild_id, self.user_id, name):
            return self.opened(row)
        return Owned(shipped_tables()[name]) if name in shipped_tables() else None

    async def to_roll(self, connection: Connection, typed: str) -> Owned:
        """Find a table. The member's own comes first, then a shared one, then a shipped one."""
        if (found := await self.exactly(connection, typed)) and found.owner:
            return found
        ids = await random_tables.usable(connection, self.guild_id, self.user_id)
        name = find(typed, sorted({*ids, *shipped_tables()}), "table", by_word=True)
        if name not in ids:
            return Owned(shipped_tables()[name])
        if found := await self.by_id(connection, ids[name]):
            return found
        raise Refusal("That table has just been deleted.")

    async def by_id(self, connection: Connection, table_id: int) -> Owned | None:
        """Return a table of any member of this server. The caller must check who may use it."""
        rows = await random_tables.by_ids(connection, self.guild_id, [table_id])
        return self.opened(rows[0]) if rows else None

    async def to_read(self, database: Database, typed: str) -> Owned:
        async with database.read() as connection:
            found = await self.exactly(connection, typed) or await self.to_roll(connection, typed)
        if found.owner not in (0, self.user_id):
            raise Refusal(
                f"{found.table.name} is another member's table. You can roll it, but not read it."
            )
        return found

    async def callable_names(self, connection: Connection) -> dict[str, str]:
        """Map each name that a row may call to a folded name. A call may leave out the die."""
        names = [*shipped_tables(), *await sheets.names(connection, self)]
        return {without_die(name): name for name in names} | {name: name for name in names}

    async def page(self, database: Database, number: int = 1, typed: str = "") -> Page:
        """Return one page of the tables that the member may roll, whose names contain `typed`."""
        async with database.read() as connection:
            ids = await random_tables.usable(connection, self.guild_id, self.user_id)
            wanted, shipped = fold(tidy(typed)), shipped_tables()
            names = [name for name in (*sorted(ids), *shipped) if wanted in name]
            names = sorted(dict.fromkeys(names), key=lambda name: not name.startswith(wanted))
            pages = max(1, -(-len(names) // _A_PAGE))
            page = Page([], [], min(number, pages), pages)
            names = names[(page.number - 1) * _A_PAGE :][:_A_PAGE]
            saved = [ids[name] for name in names if name in ids]
            rows = await random_tables.by_ids(connection, self.guild_id, saved)
        for row in rows:
            try:
                page.tables.append(self.opened(row))
            except Refusal:
                page.damaged.append(row.folded_name)
        page.tables += [Owned(shipped[name]) for name in names if name not in ids]
        return page

    async def require_exportable(self, database: Database, limit: int) -> None:
        async with database.read() as connection:
            if await random_tables.total_size(connection, self.guild_id, self.user_id) > limit:
                raise Refusal(
                    "Your tables are more than Discord lets the bot attach. Add name: to export "
                    "one at a time."
                )
