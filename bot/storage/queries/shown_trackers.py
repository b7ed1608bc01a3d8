"""Queries that record which version of each fight its tracker is known to show."""

from collections.abc import Mapping

from sqlalchemy import bindparam, select, update

from bot.storage.database import HOUSEKEEPING, Database
from bot.storage.tables import fights

_MARK = (
    update(fights)
    .where(fights.c.id == bindparam("fight"), fights.c.shown_version < bindparam("shown"))
    .values(shown_version=bindparam("shown"))
)
_AT_ONCE = 50


async def mark(database: Database, versions: Mapping[int, int]) -> None:
    rows = [{"fight": fight, "shown": version} for fight, version in versions.items()]
    for start in range(0, len(rows), _AT_ONCE):
        async with database.write(HOUSEKEEPING) as connection:
            await connection.execute(_MARK, rows[start : start + _AT_ONCE])


async def behind(database: Database) -> list[tuple[int, int, int, int]]:
    """Return the id, version, server and channel of each fight whose tracker may be outdated."""
    query = (
        select(fights.c.id, fights.c.version, fights.c.guild_id, fights.c.channel_id)
        .where(fights.c.shown_version < fights.c.version)
        .order_by(fights.c.id.desc())
    )
    async with database.read() as connection:
        return [tuple(row) for row in await connection.execute(query)]
