"""Reading any number of rows a few at a time, so that neither memory nor the loop is held."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from sqlalchemy import Column, ColumnElement, Table, select, tuple_

from bot.storage.database import Connection

Rows = list[dict[str, Any]]


async def pages(
    connection: Connection,
    table: Table,
    *where: ColumnElement[bool],
    by: Sequence[Column[Any]] = (),
    size: int = 100,
) -> AsyncIterator[Rows]:
    """In order of the primary key, or of the part of it that `where` leaves open."""
    key = by or list(table.primary_key)
    first = query = select(table).where(*where).order_by(*key).limit(size)
    while rows := [dict(row) for row in (await connection.execute(query)).mappings()]:
        query = first.where(tuple_(*key) > tuple(rows[-1][column.name] for column in key))
        yield rows
        if len(rows) < size:
            return
