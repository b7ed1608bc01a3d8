"""Alembic's entry point.

The bot passes in a connection. For `alembic revision --autogenerate`, this opens DATABASE_URL.
"""

import asyncio
import os

from alembic import context
from sqlalchemy import Connection

from bot.storage.database import Database
from bot.storage.tables import metadata


def run_on(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


async def run_alone() -> None:
    database = Database(os.environ.get("DATABASE_URL") or "sqlite:///swordbreaker.db")
    async with database.alter() as connection:
        await connection.run_sync(run_on)


if given := context.config.attributes.get("connection"):
    run_on(given)
else:
    asyncio.run(run_alone())
