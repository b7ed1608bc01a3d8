"""Queries on the rows of libraries: saved characters, bestiary entries, abilities and tables."""

from collections.abc import Collection, Mapping
from typing import ClassVar, Protocol

from msgspec import Struct
from sqlalchemy import ColumnElement, and_, bindparam, delete, insert, select, update

from bot.storage.database import Connection
from bot.storage.tables import sheets


class Library(Protocol):
    """Identifies one member's saved things of one kind on one server."""

    guild_id: int
    user_id: int
    kind: ClassVar[str]


class SheetRow(Struct):
    id: int
    folded_name: str
    active: bool
    fight_id: int | None
    body: str


_ROWS = select(*(sheets.c[name] for name in SheetRow.__struct_fields__))


def _in(library: Library) -> ColumnElement[bool]:
    return and_(
        sheets.c.guild_id == library.guild_id,
        sheets.c.user_id == library.user_id,
        sheets.c.shelf == library.kind,
    )


async def in_library(connection: Connection, library: Library) -> list[SheetRow]:
    rows = await connection.execute(_ROWS.where(_in(library)))
    return sorted((SheetRow(*row) for row in rows), key=lambda row: row.folded_name)


async def called(
    connection: Connection, library: Library, folded_name: str | None
) -> SheetRow | None:
    """Return the row with this name. Without a name, return the active row."""
    which = sheets.c.active if folded_name is None else sheets.c.folded_name == folded_name
    row = (await connection.execute(_ROWS.where(_in(library), which))).first()
    return SheetRow(*row) if row else None


async def named_like(
    connection: Connection, library: Library, folded: str, most: int
) -> list[SheetRow]:
    """Return rows whose names contain this text. Those that begin with it come first."""
    name = sheets.c.folded_name
    query = _ROWS.where(_in(library), name.contains(folded, autoescape=True))
    query = query.order_by(~name.startswith(folded, autoescape=True), name).limit(most)
    return [SheetRow(*row) for row in await connection.execute(query)]


async def by_id(connection: Connection, sheet_id: int) -> SheetRow | None:
    """Return the row, and lock it until the transaction ends."""
    query = _ROWS.where(sheets.c.id == sheet_id).with_for_update()
    row = (await connection.execute(query)).first()
    return SheetRow(*row) if row else None


async def add(connection: Connection, library: Library, bodies: Mapping[str, str]) -> None:
    owner = {"guild_id": library.guild_id, "user_id": library.user_id, "shelf": library.kind}
    rows = [
        {**owner, "active": False, "folded_name": name, "body": bodies[name]} for name in bodies
    ]
    if rows:
        await connection.execute(insert(sheets), rows)


async def save(connection: Connection, row: SheetRow) -> None:
    values = {"folded_name": row.folded_name, "fight_id": row.fight_id, "body": row.body}
    await connection.execute(update(sheets).filter_by(id=row.id).values(values))


async def replace_bodies(connection: Connection, bodies: Mapping[int, str]) -> None:
    """Set the body of each row, given by its id, in one statement."""
    rows = [{"sheet": sheet_id, "text": bodies[sheet_id]} for sheet_id in sorted(bodies)]
    if rows:
        change = update(sheets).where(sheets.c.id == bindparam("sheet"))
        await connection.execute(change.values(body=bindparam("text")), rows)


async def activate(connection: Connection, library: Library, folded_name: str) -> None:
    chosen = sheets.c.folded_name == folded_name
    affected = update(sheets).where(_in(library), sheets.c.active | chosen)
    await connection.execute(affected.values(active=chosen))


async def remove(connection: Connection, sheet_id: int) -> None:
    await connection.execute(delete(sheets).filter_by(id=sheet_id))


async def all_called(
    connection: Connection, library: Library, folded_names: Collection[str]
) -> list[SheetRow]:
    query = _ROWS.where(_in(library), sheets.c.folded_name.in_(folded_names))
    return [SheetRow(*row) for row in await connection.execute(query)]


async def names(connection: Connection, library: Library) -> list[str]:
    """Return the folded names in order, without reading any document."""
    return sorted(await connection.scalars(select(sheets.c.folded_name).where(_in(library))))
