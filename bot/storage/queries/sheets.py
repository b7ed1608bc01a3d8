"""Queries on saved characters and bestiary entries."""

from collections.abc import Mapping

from msgspec import Struct
from sqlalchemy import ColumnElement, and_, bindparam, delete, insert, select, update

from bot.storage.database import Connection
from bot.storage.tables import sheets


class Library(Struct, frozen=True):
    """One member's characters, or their bestiary, on one server."""

    guild_id: int
    user_id: int
    kind: str


class SheetRow(Struct):
    id: int
    folded_name: str
    active: bool
    fight_id: int | None
    body: str


_ROWS = select(*(sheets.c[name] for name in SheetRow.__struct_fields__))


def _on(library: Library) -> ColumnElement[bool]:
    return and_(
        sheets.c.guild_id == library.guild_id,
        sheets.c.user_id == library.user_id,
        sheets.c.shelf == library.kind,
    )


async def in_library(connection: Connection, library: Library) -> list[SheetRow]:
    rows = await connection.execute(_ROWS.where(_on(library)))
    return sorted((SheetRow(*row) for row in rows), key=lambda row: row.folded_name)


async def called(
    connection: Connection, library: Library, folded_name: str | None
) -> SheetRow | None:
    """Without a name, the active one."""
    which = sheets.c.active if folded_name is None else sheets.c.folded_name == folded_name
    row = (await connection.execute(_ROWS.where(_on(library), which))).first()
    return SheetRow(*row) if row else None


async def by_id(connection: Connection, sheet_id: int) -> SheetRow | None:
    """Locks the row until the transaction ends."""
    query = _ROWS.where(sheets.c.id == sheet_id).with_for_update()
    row = (await connection.execute(query)).first()
    return SheetRow(*row) if row else None


async def add(connection: Connection, library: Library, bodies: Mapping[str, str]) -> None:
    owner = {"guild_id": library.guild_id, "user_id": library.user_id, "shelf": library.kind}
    rows = [{**owner, "active": False, "folded_name": n, "body": b} for n, b in bodies.items()]
    if rows:
        await connection.execute(insert(sheets), rows)


async def save(connection: Connection, row: SheetRow) -> None:
    values = {"folded_name": row.folded_name, "fight_id": row.fight_id, "body": row.body}
    await connection.execute(update(sheets).filter_by(id=row.id).values(values))


async def replace_bodies(connection: Connection, bodies: Mapping[int, str]) -> None:
    """By id, in one statement."""
    rows = [{"sheet": sheet_id, "text": bodies[sheet_id]} for sheet_id in sorted(bodies)]
    if rows:
        change = update(sheets).where(sheets.c.id == bindparam("sheet"))
        await connection.execute(change.values(body=bindparam("text")), rows)


async def activate(connection: Connection, library: Library, folded_name: str) -> None:
    chosen = sheets.c.folded_name == folded_name
    affected = update(sheets).where(_on(library), sheets.c.active | chosen)
    await connection.execute(affected.values(active=chosen))


async def remove(connection: Connection, sheet_id: int) -> None:
    await connection.execute(delete(sheets).filter_by(id=sheet_id))
