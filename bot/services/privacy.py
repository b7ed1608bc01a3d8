"""Handing over and deleting what is stored: on request, and when it is no longer needed."""

import json
from collections.abc import Callable, Collection
from typing import Any

import msgspec

from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.documents import FORMAT, Entry, Record, decode
from bot.storage import retention
from bot.storage.database import HOUSEKEEPING, Database

DAYS_AFTER_LEAVING = 30
DAYS_OF_ROLLS = 90

_DAY = 86_400
_DOCUMENTS = ("state", "body", "house_rules")
_BATCH = 20


def require_manager(caller: Caller) -> None:
    if not caller.guild_id:
        raise Refusal("This is not a server. Leave scope out for your own data.")
    if not caller.manages_server:
        raise Refusal("A server's data takes Manage Server. Leave scope out for your own data.")


async def export_server(database: Database, caller: Caller) -> dict[str, Any]:
    require_manager(caller)
    async with database.read() as connection:
        tables = await retention.of_server(connection, caller.guild_id)
    return {"format": FORMAT, "server_id": caller.guild_id, **_unpacked(tables)}


async def export_member(database: Database, user_id: int) -> dict[str, Any]:
    """Of a fight, only their own part: the rest may be a GM's secret."""
    async with database.read() as connection:
        tables = await retention.of_member(connection, user_id)
    for row in tables["fights"]:
        fight = decode(row.pop("state"), Record).fight
        own = [fighter for fighter in fight.fighters.values() if fighter.owner == user_id]
        row |= {"gm": user_id in fight.gms, "fighters": msgspec.to_builtins(own)}
    for row in tables["entries"]:
        entry = decode(row.pop("body"), Entry)
        row |= {"kind": entry.kind, "command": entry.label}
    return {"format": FORMAT, "user_id": user_id, **_unpacked(tables)}


def _unpacked(tables: dict[str, retention.Rows]) -> dict[str, retention.Rows]:
    return {
        name: [{k: json.loads(v) if k in _DOCUMENTS else v for k, v in row.items()} for row in rows]
        for name, rows in tables.items()
    }


async def delete_server(database: Database, caller: Caller) -> None:
    require_manager(caller)
    async with database.write(HOUSEKEEPING) as connection:
        await retention.delete_server(connection, caller.guild_id)


async def delete_member(database: Database, user_id: int) -> None:
    """Fights belong to their tables, so they stay, without the member's id."""
    async with database.read() as connection:
        channels = await retention.fights_naming(connection, user_id)
    for fight_id, channel_id in channels.items():
        async with database.write(channel_id) as connection:
            await retention.anonymise(connection, fight_id, user_id)
    async with database.write(user_id) as connection:
        await retention.delete_member(connection, user_id)


async def note_departure(database: Database, guild_id: int, left_at: int | None) -> None:
    """None when the bot is back."""
    async with database.write(HOUSEKEEPING) as connection:
        await retention.set_departed(connection, guild_id, left_at)


async def note_activity(database: Database, guild_id: int, now: int) -> None:
    async with database.write(HOUSEKEEPING) as connection:
        await retention.put_off_deletion(connection, guild_id, now)


async def sweep_servers(
    database: Database, now: int, present: Collection[int], ours: Callable[[int], bool]
) -> None:
    """`present` is where the bot is, of the servers that are `ours` by their shard.

    Discord does not announce a removal that happened while the bot was down.
    """
    async with database.read() as connection:
        stored, departed = await retention.servers(connection), await retention.departed(connection)
    for guild_id in filter(ours, stored | departed.keys()):
        left_at = departed.get(guild_id)
        if (guild_id in present) != (left_at is None):
            await note_departure(database, guild_id, now if left_at is None else None)
        elif left_at is not None and now - left_at >= DAYS_AFTER_LEAVING * _DAY:
            async with database.write(HOUSEKEEPING) as connection:
                await retention.delete_server(connection, guild_id)


async def prune(database: Database, now: int, keep_ended_days: int | None) -> None:
    async with database.write(HOUSEKEEPING) as connection:
        await retention.delete_rolls(connection, now - DAYS_OF_ROLLS * _DAY)
    # A few fights at a time, so that no command waits long for the lock.
    while keep_ended_days is not None:
        async with database.write(HOUSEKEEPING) as connection:
            if not await retention.delete_ended(connection, now - keep_ended_days * _DAY, _BATCH):
                return
