"""Run a bare discord.py bot, whose command makes one transaction, one reply and one edit."""

import asyncio
import os

import discord
from discord import app_commands
from sqlalchemy import BigInteger, Column, Integer, MetaData, Table, event, insert, select, update
from sqlalchemy.ext.asyncio import create_async_engine

counters = Table(
    "counters",
    MetaData(),
    Column("channel_id", BigInteger, primary_key=True),
    Column("message_id", BigInteger),
    Column("count", Integer),
)
url = os.environ["DATABASE_URL"]
on_sqlite = url.startswith("sqlite")
url = url.replace(":", "+aiosqlite:" if on_sqlite else "+asyncpg:", 1)
engine = create_async_engine(url, pool_size=1 if on_sqlite else 10, max_overflow=0)
client = discord.Client(
    intents=discord.Intents(guilds=True),
    max_messages=None,
    shard_id=int(os.environ["SHARD_IDS"]),
    shard_count=int(os.environ["SHARD_COUNT"]),
)
tree = app_commands.CommandTree(client)


def configure(connection, _):
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}").close()


def begin(connection):
    connection.exec_driver_sql("BEGIN IMMEDIATE")


if on_sqlite:
    event.listen(engine.sync_engine, "connect", configure)
    event.listen(engine.sync_engine, "begin", begin)


@tree.command()
async def start(interaction: discord.Interaction) -> None:
    message = await client.get_partial_messageable(interaction.channel_id).send("0")
    row = {"channel_id": interaction.channel_id, "message_id": message.id, "count": 0}
    async with engine.begin() as connection:
        await connection.execute(insert(counters).values(row))
    await interaction.response.send_message("Started.")


@tree.command()
async def attack(interaction: discord.Interaction, target: str, by: str) -> None:
    here = counters.c.channel_id == interaction.channel_id
    async with engine.begin() as connection:
        _, message_id, count = (await connection.execute(select(counters).where(here))).one()
        await connection.execute(update(counters).where(here).values(count=count + 1))
    await interaction.response.send_message(f"{by} attacks {target}.")
    channel = client.get_partial_messageable(interaction.channel_id)
    await channel.get_partial_message(message_id).edit(content=str(count + 1))


async def main() -> None:
    async with engine.begin() as connection:
        await connection.run_sync(counters.metadata.create_all)
    await client.start(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    asyncio.run(main())
