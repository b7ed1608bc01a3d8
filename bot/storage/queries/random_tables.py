"""Queries on random tables. They are rows of `sheets`, where `active` means "shared"."""

from collections.abc import Collection

from msgspec import Struct
from sqlalchemy import bindparam, func, select, update

from bot.storage.database import Connection
from bot.storage.tables import sheets

KIND = "table"


class TableRow(Struct):
    id: int
    user_id: int
    folded_name: str
    shared: bool
    body: str


_ON_SERVER = (sheets.c.guild_id == bindparam("guild")) & (sheets.c.shelf == KIND)
_OWN = sheets.c.user_id == bindparam("user")
_ROWS = select(*sheets.c["id", "user_id", "folded_name", "active", "body"]).where(_ON_SERVER)
_OWN_CALLED = _ROWS.where(_OWN, sheets.c.folded_name == bindparam("name"))


async def own(connection: Connection, guild_id: int, user_id: int, name: str) -> TableRow | None:
    values = {"guild": guild_id, "user": user_id, "name": name}
    row = (await connection.execute(_OWN_CALLED, values)).first()
    return TableRow(*row) if row else None


async def by_ids(connection: Connection, guild_id: int, ids: Collection[int]) -> list[TableRow]:
    rows = await connection.execute(_ROWS.where(sheets.c.id.in_(ids)), {"guild": guild_id})
    return sorted((TableRow(*row) for row in rows), key=lambda row: row.folded_name)


async def usable(connection: Connection, guild_id: int, user_id: int) -> dict[str, int]:
    """Map the folded name of each table that a member may roll to its id.

    If several have one name, the member's own wins, and then the oldest.
    """
    query = select(sheets.c.folded_name, sheets.c.id).where(_ON_SERVER, _OWN | sheets.c.active)
    query = query.order_by(_OWN, sheets.c.id.desc())
    rows = await connection.execute(query, {"guild": guild_id, "user": user_id})
    return {row.folded_name: row.id for row in rows}


async def total_size(connection: Connection, guild_id: int, user_id: int) -> int:
    query = select(func.sum(func.length(sheets.c.body))).where(_ON_SERVER, _OWN)
    return await connection.scalar(query, {"guild": guild_id, "user": user_id}) or 0


async def share(
    connection: Connection, guild_id: int, user_id: int, names: Collection[str], shared: bool
) -> None:
    if names:
        chosen = update(sheets).where(_ON_SERVER, _OWN, sheets.c.folded_name.in_(names))
        await connection.execute(chosen.values(active=shared), {"guild": guild_id, "user": user_id})
