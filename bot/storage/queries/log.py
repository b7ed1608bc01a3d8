"""Queries that look over a fight's entries without fetching them."""

from collections.abc import Sequence

from sqlalchemy import func, or_, select

from bot.storage.database import Connection
from bot.storage.tables import entries

# An entry's JSON begins with its format, kind, user, label and command.
_KIND, _OPENING = 32, 400


async def sizes(
    connection: Connection, fight_id: int, first: int, last: int
) -> list[tuple[int, int]]:
    """Each entry's number and length, in order."""
    query = (
        select(entries.c.number, func.length(entries.c.body))
        .where(entries.c.fight_id == fight_id, entries.c.number.between(first, last))
        .order_by(entries.c.number)
    )
    return [(number, size) for number, size in await connection.execute(query)]


async def openings(
    connection: Connection, fight_id: int, kinds: Sequence[str], after: int, most: int
) -> list[tuple[int, str]]:
    """The number and the start of the next entries of those kinds."""
    start = func.substr(entries.c.body, 1, _KIND)
    query = (
        select(entries.c.number, func.substr(entries.c.body, 1, _OPENING))
        .where(entries.c.fight_id == fight_id, entries.c.number > after)
        .where(or_(*(start.like(f'%"{kind}"%') for kind in kinds)))
        .order_by(entries.c.number)
        .limit(most)
    )
    return [(number, opening) for number, opening in await connection.execute(query)]
