"""Queries that look at a fight's entries without fetching their bodies."""

from sqlalchemy import func, select

from bot.storage.database import Connection
from bot.storage.tables import entries


async def sizes(
    connection: Connection, fight_id: int, first: int, last: int
) -> list[tuple[int, int]]:
    """Return the number and the length of each entry from `first` to `last`, in order."""
    query = (
        select(entries.c.number, func.length(entries.c.body))
        .where(entries.c.fight_id == fight_id, entries.c.number.between(first, last))
        .order_by(entries.c.number)
    )
    return [(number, size) for number, size in await connection.execute(query)]


async def follow_ups(
    connection: Connection, fight_id: int, last: int
) -> list[tuple[int, str, int]]:
    """Find the entries after `last` that answer, undo or redo a command from `last` or before.

    Return the number, the kind and the command of each, in order.
    """
    query = (
        select(entries.c.number, entries.c.kind, entries.c.command)
        .where(entries.c.fight_id == fight_id, entries.c.number > last)
        .where(entries.c.kind.in_(["answer", "undo", "redo"]), entries.c.command <= last)
        .order_by(entries.c.number)
    )
    return [(number, kind, command) for number, kind, command in await connection.execute(query)]
