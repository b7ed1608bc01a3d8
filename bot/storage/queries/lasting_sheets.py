"""Queries on saved characters and hirelings, whose harm lasts from one fight to the next."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct
from sqlalchemy import bindparam, insert, select, update

from bot.storage.database import Connection
from bot.storage.tables import sheets


class LastingRow(Struct):
    id: int
    fight_id: int | None
    body: str
    footing: str


_ROWS = select(*(sheets.c[name] for name in LastingRow.__struct_fields__)).order_by(sheets.c.id)


def hirelings_library(party_id: int) -> str:
    return f"hirelings of {party_id}"


async def by_ids(
    connection: Connection, ids: Collection[int], lock: Literal["wait", "or fail"] | None = None
) -> dict[int, LastingRow]:
    """Fetch the sheets, and with `lock`, lock them in order of id.

    A caller that already holds some sheets must pass "or fail", since waiting could deadlock.
    """
    if not ids:
        return {}
    query = _ROWS.where(sheets.c.id.in_(list(ids)))
    if lock:
        query = query.with_for_update(nowait=lock == "or fail")
    return {row.id: LastingRow(*row) for row in await connection.execute(query)}


async def save(connection: Connection, row: LastingRow) -> None:
    values = {"fight_id": row.fight_id, "body": row.body, "footing": row.footing}
    await connection.execute(update(sheets).filter_by(id=row.id).values(values))


async def save_bodies(connection: Connection, rows: Collection[LastingRow]) -> None:
    if rows:
        change = update(sheets).where(sheets.c.id == bindparam("sheet"))
        values = [{"sheet": row.id, "text": row.body} for row in rows]
        await connection.execute(change.values(body=bindparam("text")), values)


async def rename(connection: Connection, sheet_id: int, folded_name: str) -> bool:
    """File a character under a new name, or return False if their player already uses it.

    A hireling is filed under a number, which stays.
    """
    library = sheets.c.guild_id, sheets.c.user_id, sheets.c.shelf
    row = (await connection.execute(select(*library).where(sheets.c.id == sheet_id))).one()
    if row.user_id:
        same_name = select(sheets.c.id).filter_by(**row._asdict(), folded_name=folded_name)
        if await connection.scalar(same_name):
            return False
        await connection.execute(
            update(sheets).filter_by(id=sheet_id).values(folded_name=folded_name)
        )
    return True


async def add_hireling(
    connection: Connection, guild_id: int, party_id: int, key: str, body: str, footing: str
) -> LastingRow:
    """Save a new hireling. It belongs to the party and to no member, so its user id is 0."""
    library = {"guild_id": guild_id, "user_id": 0, "shelf": hirelings_library(party_id)}
    new = insert(sheets).values(
        **library, folded_name=key, active=False, body=body, footing=footing
    )
    added = await connection.execute(new.returning(sheets.c.id))
    return LastingRow(added.scalar_one(), None, body, footing)
