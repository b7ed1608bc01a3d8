"""What every library can do. A library is one member's saved things of one kind on one server."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar, Generic, Literal, Protocol, TypeVar

from msgspec import Struct

from bot.refusal import Refusal
from bot.rules.sheets.names import find, fold, same_as, tidy
from bot.services.caller import Caller
from bot.services.formats.documents import DamagedDocument
from bot.storage.database import Connection, Database
from bot.storage.queries import sheets
from bot.storage.queries.sheets import SheetRow

FileFormat = Literal["json", "csv"]


class Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)


class Contents(Struct, Generic[T]):
    rows: list[SheetRow] = []
    """The rows that can be read, in the order of their names."""
    items: list[T] = []
    """What each of those rows holds."""
    damaged: list[str] = []
    """The folded names of the rows that cannot be read."""

    @property
    def active_first(self) -> list[T]:
        pairs = sorted(zip(self.rows, self.items, strict=True), key=lambda pair: not pair[0].active)
        return [item for _, item in pairs]


class Library(ABC, Generic[T]):
    """Each subclass describes one kind of library: its limit, its words and its documents."""

    kind: ClassVar[str]
    """This is stored with each row. It is also the name of the library's slash command."""
    most: ClassVar[int]
    noun: ClassVar[str]
    plural: ClassVar[str]
    one_of_yours: ClassVar[str]
    """These words complete the sentence "There is no ... called X"."""
    file_name: ClassVar[str]
    """The name of an exported file, without its ending."""
    if_damaged: ClassVar[str] = "Save it again, or delete it."
    if_none_missing: ClassVar[str] = "You already have all of those."
    """The refusal of a starter set whose names are all in use."""
    if_none_to_export: ClassVar[str]
    has_active: ClassVar[bool] = False
    """Whether one item is always the active one, which commands use by default."""

    def __init__(self, caller: Caller) -> None:
        self.guild_id, self.user_id = caller.guild_id, caller.user_id

    @abstractmethod
    def encode(self, item: T) -> str:
        """Return the document that stores an item."""

    @abstractmethod
    def decode(self, body: str) -> T:
        """Return the item in a stored document, or raise `DamagedDocument`."""

    @abstractmethod
    def write_file(self, items: Sequence[T], format: FileFormat) -> bytes:
        """Return a file that the library's import command reads back."""

    async def load(self, connection: Connection, row: SheetRow) -> T:
        """Return a row's item as the member should see it now."""
        return self.decode(row.body)

    async def rows(self, connection: Connection) -> dict[str, SheetRow]:
        """Return every row by its folded name."""
        return {row.folded_name: row for row in await sheets.in_library(connection, self)}

    async def contents(self, connection: Connection) -> Contents[T]:
        found: Contents[T] = Contents()
        for row in await sheets.in_library(connection, self):
            try:
                found.items.append(await self.load(connection, row))
                found.rows.append(row)
            except DamagedDocument:
                found.damaged.append(row.folded_name)
        return found

    async def browse(self, database: Database) -> Contents[T]:
        async with database.read() as connection:
            return await self.contents(connection)

    async def search(self, database: Database, typed: str, most: int) -> list[T]:
        """Return up to `most` items whose names contain `typed`, without reading the others."""
        async with database.read() as connection:
            return self.readable(await sheets.named_like(connection, self, fold(tidy(typed)), most))

    def readable(self, rows: Sequence[SheetRow]) -> list[T]:
        """Decode the rows, and leave out any that are damaged."""
        items = []
        for row in rows:
            with suppress(DamagedDocument):
                items.append(self.decode(row.body))
        return items

    def choose(self, contents: Contents[T], typed: str, others: Sequence[T] = ()) -> T:
        """Return the item whose name `typed` spells or begins. It may also be one of `others`."""
        if name := same_as(typed, contents.damaged):
            raise Refusal(f"Your {self.noun} “{name}” is damaged. {self.if_damaged}")
        by_name = {item.name: item for item in (*contents.items, *others)}
        return by_name[find(typed, list(by_name), self.one_of_yours)]

    async def pick(self, connection: Connection, typed: str) -> SheetRow:
        """Return the row of the item that `typed` names."""
        contents = await self.contents(connection)
        return contents.rows[contents.items.index(self.choose(contents, typed))]

    async def store(self, connection: Connection, batch: Sequence[T]) -> list[SheetRow]:
        """Save the whole batch or refuse. Return the rows that it replaced, as they were before."""
        bodies = {fold(item.name): self.encode(item) for item in batch}
        if (total := len({*await sheets.names(connection, self), *bodies})) > self.most:
            raise Refusal(
                f"That would make {total:,} {self.plural}, and the limit is {self.most:,}. "
                f"Make room with /{self.kind} delete."
            )
        rows = {row.folded_name: row for row in await sheets.all_called(connection, self, bodies)}
        replaced = [rows[name] for name in bodies if name in rows]
        changes = {row.id: bodies.pop(row.folded_name) for row in replaced}
        await sheets.replace_bodies(connection, changes)
        await sheets.add(connection, self, bodies)
        await self._ensure_active(connection, fold(batch[0].name))
        return replaced

    async def save(self, database: Database, batch: Sequence[T]) -> list[SheetRow]:
        """Run `store` in a transaction of its own."""
        async with database.write(self.user_id) as connection:
            return await self.store(connection, batch)

    async def save_missing(self, database: Database, batch: Sequence[T]) -> list[T]:
        """Save and return the items with unused names, so that none replaces the member's own."""
        async with database.write(self.user_id) as connection:
            rows = await self.rows(connection)
            missing = [item for item in batch if fold(item.name) not in rows]
            if not missing:
                raise Refusal(f"{self.if_none_missing} /{self.kind} list shows them.")
            await self.store(connection, missing)
        return missing

    async def delete(self, database: Database, typed: str) -> T | None:
        """Delete the item whose whole name was typed. Return it, or None if it was damaged."""
        async with database.write(self.user_id) as connection:
            row = await sheets.called(connection, self, fold(tidy(typed)))
            if row is None:
                meant = self.choose(await self.contents(connection), typed)
                raise Refusal(f"Deleting takes the whole name. Did you mean {meant.name}?")
            item = await self.load(connection, row) if self.readable([row]) else None
            await sheets.remove(connection, row.id)
            await self._ensure_active(connection)
        return item

    async def _ensure_active(self, connection: Connection, preferred: str | None = None) -> None:
        """If no row is active, activate the one with this folded name, or else the first."""
        rows = await sheets.in_library(connection, self) if self.has_active else []
        if rows and not any(row.active for row in rows):
            await sheets.activate(connection, self, preferred or rows[0].folded_name)
