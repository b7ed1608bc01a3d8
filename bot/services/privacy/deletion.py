"""Deletes stored data, either on request or when it is no longer needed.

A long history is deleted in small parts, so that no command waits long for the database.
"""

from collections.abc import Callable, Collection
from contextlib import suppress

from msgspec import Struct

from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.formats.documents import Record, decode
from bot.services.privacy import forgetting
from bot.storage.database import HOUSEKEEPING, Database
from bot.storage.queries import retention

DAYS_AFTER_LEAVING = 30
DAYS_OF_ROLLS = 90

_DAY = 86_400


class Stakes(Struct):
    """What a member's deletion would do to fights and parties."""

    in_private: bool
    """True if the member has fights in direct messages, which are deleted whole."""
    fights_without_gm: list[int] = []
    """The channels of the fights that would be left without a GM."""
    parties_without_gm: list[str] = []


def require_manager(caller: Caller) -> None:
    if not caller.guild_id:
        raise Refusal("This is not a server. Leave scope out for your own data.")
    if not caller.manages_server:
        raise Refusal("A server's data takes Manage Server. Leave scope out for your own data.")


async def stakes(database: Database, user_id: int) -> Stakes:
    async with database.read() as connection:
        found = Stakes(bool(await retention.fights_in_private(connection, user_id)))
        async for rows in retention.live_fights_naming(connection, user_id):
            for row in rows:
                with suppress(Refusal):
                    fight = decode(row["state"], Record).fight
                    if not row["guild_id"] or set(fight.gms) - {0} != {user_id}:
                        continue
                    if fight.between:
                        found.parties_without_gm.append(fight.title)
                    else:
                        found.fights_without_gm.append(row["channel_id"])
    return found


async def delete_member(database: Database, user_id: int) -> None:
    """Delete a member's data. Shared fights and parties stay, without their id and their text."""
    async with database.read() as connection:
        private = await retention.fights_in_private(connection, user_id)
    for fight_id, channel_id in private.items():
        async with database.write(channel_id) as connection:
            await retention.delete_house_rules(connection, channel_id)
        await _delete_fight(database, fight_id, channel_id)
    await forgetting.take_out_everywhere(database, user_id)
    async with database.write(user_id) as connection:
        await retention.delete_member(connection, user_id)


async def delete_server(database: Database, caller: Caller) -> None:
    require_manager(caller)
    await _delete_server(database, caller.guild_id)


async def _delete_server(database: Database, guild_id: int) -> None:
    async with database.read() as connection:
        fights = await retention.fights_of_server(connection, guild_id)
    for fight_id, channel_id in fights.items():
        await _delete_fight(database, fight_id, channel_id)
    more = True
    while more:
        async with database.write(HOUSEKEEPING) as connection:
            more = await retention.delete_some_of_server(connection, guild_id)


async def _delete_fight(
    database: Database, fight_id: int, channel_id: int, ended_before: int | None = None
) -> None:
    more = True
    while more:
        async with database.write(channel_id) as connection:
            more = await retention.delete_some_of_fight(connection, fight_id, ended_before)


async def note_departure(database: Database, guild_id: int, left_at: int | None) -> None:
    """Record when the bot left a server. Pass None when it has come back."""
    async with database.write(HOUSEKEEPING) as connection:
        await retention.set_departed(connection, guild_id, left_at)


async def note_activity(database: Database, guild_id: int, now: int) -> None:
    async with database.write(HOUSEKEEPING) as connection:
        await retention.put_off_deletion(connection, guild_id, now)


async def sweep_servers(
    database: Database, now: int, present: Collection[int], ours: Callable[[int], bool]
) -> None:
    """Note which servers the bot has left, and delete the data of those that it left long ago.

    Discord does not announce a removal that happened while the bot was down. `present` has the
    servers that the bot is in now. `ours` says whether a server belongs to this process's shards.
    """
    async with database.read() as connection:
        stored, departed = await retention.servers(connection), await retention.departed(connection)
    long_ago = now - DAYS_AFTER_LEAVING * _DAY
    for guild_id in filter(ours, stored | departed.keys()):
        left_at = departed.get(guild_id)
        if (guild_id in present) != (left_at is None):
            await note_departure(database, guild_id, now if left_at is None else None)
        elif left_at is not None and left_at <= long_ago:
            # A command may have come from there while other servers were being deleted.
            async with database.read() as connection:
                still_silent = await retention.left_at(connection, guild_id) == left_at
            if still_silent:
                await _delete_server(database, guild_id)


async def prune(database: Database, now: int, keep_ended_days: int | None) -> None:
    async with database.write(HOUSEKEEPING) as connection:
        await retention.delete_rolls(connection, now - DAYS_OF_ROLLS * _DAY)
    if keep_ended_days is not None:
        before = now - keep_ended_days * _DAY
        async with database.read() as connection:
            old = await retention.fights_ended(connection, before)
        for fight_id, channel_id in old.items():
            await _delete_fight(database, fight_id, channel_id, before)
