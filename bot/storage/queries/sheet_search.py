"""Finding a few sheets on a long shelf by part of their names."""

from sqlalchemy import select

from bot.storage.database import Connection
from bot.storage.queries.sheets import Library
from bot.storage.tables import sheets


async def bodies_like(
    connection: Connection, library: Library, folded: str, most: int
) -> list[str]:
    """Those whose names begin with it come first."""
    name = sheets.c.folded_name
    query = (
        select(sheets.c.body)
        .filter_by(guild_id=library.guild_id, user_id=library.user_id, shelf=library.kind)
        .where(name.contains(folded, autoescape=True))
        .order_by(~name.startswith(folded, autoescape=True), name)
        .limit(most)
    )
    return list(await connection.scalars(query))
