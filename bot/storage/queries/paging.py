"""Reads many rows a page at a time, which saves memory and lets other commands run."""

from collections.abc import AsyncIterator, Collection, Sequence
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
    without: Collection[str] = (),
) -> AsyncIterator[Rows]:
    """Yield the rows that match `where`, `size` at a time, in order of the primary key.

    If `where` fixes a part of that key, give the rest of it as `by`. `without` names the columns
    to leave out.
    """
    columns = [column for column in table.columns if column.name not in without]
    key = by or list(table.primary_key)
    first = query = select(*columns).where(*where).order_by(*key).limit(size)
    while rows := [dict(row) for row in (await connection.execute(query)).mappings()]:
        query = first.where(tuple_(*key) > tuple(rows[-1][column.name] for column in key))
        yield rows
        if len(rows) < size:
            return
