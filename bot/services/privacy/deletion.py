"""Deletes stored data, either on request or when it is no longer needed.

A long history is deleted in small parts, so that no command waits long for the database.
"""

from collections.abc import Callable, Collection
from contextlib import suppress

from msgspec import Struct

from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.formats.documents import Record, decode
from bot.services.privacy import personal_text
from bot.storage.database import HOUSEKEEPING, Connection, Database
from bot.storage.queries import parties, retention

DAYS_AFTER_LEAVING = 30
DAYS_OF_ROLLS = 90

_DAY = 86_400
_ENTRIES_AT_ONCE = 100

_Words = dict[personal_text.Word, str]
"""Maps each piece of personal text to its replacement."""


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
        named = await retention.fights_naming(connection, user_id)
    for fight_id, channel_id in private.items():
        async with database.write(channel_id) as connection:
            await retention.delete_house_rules(connection, channel_id)
        await _delete_fight(database, fight_id, channel_id)
    for fight_id, channel_id in named.items():
        await _take_out_of_fight(database, fight_id, channel_id, user_id)
    async with database.write(user_id) as connection:
        await retention.delete_member(connection, user_id)


async def _take_out_of_fight(
    database: Database, fight_id: int, channel_id: int, user_id: int
) -> None:
    """Remove a member's id and text from one fight or party.

    The history is cleaned from newest to oldest. Copies of a text are newer than its original, so
    after a crash a second try still finds the original and knows what to look for.

    Play can go on meanwhile, and an undo can bring the member back into the state. So the state
    is cleaned again at the end, together with any new entries.
    """
    async with database.read() as connection:
        words = await _words_of(connection, fight_id, user_id)
    if parties.is_party(channel_id):
        # A party is chosen by its name, so it must have one.
        words |= {word: f"Party {fight_id}" for word in words if word[0] == "title"}
    async with database.write(channel_id) as connection:
        version = await _take_out_of_state(connection, fight_id, user_id, words)
    for last in range(version, 0, -_ENTRIES_AT_ONCE):
        async with database.write(channel_id) as connection:
            numbers = range(last + 1 - _ENTRIES_AT_ONCE, last + 1)
            await _take_out_of_history(connection, fight_id, numbers, user_id, words)
    async with database.write(channel_id) as connection:
        newest = await _take_out_of_state(connection, fight_id, user_id, words)
        since = range(version + 1, newest + 1)
        await _take_out_of_history(connection, fight_id, since, user_id, words)


async def _words_of(connection: Connection, fight_id: int, user_id: int) -> _Words:
    _, state = await retention.state_of(connection, fight_id) or (0, "")
    words = personal_text.names_in(state, user_id)
    async for rows in retention.with_keys(connection, fight_id, personal_text.KEYS):
        for row in rows:
            words += personal_text.names_in(row["body"], user_id)
            words += personal_text.written_in(row["body"]) if row["user_id"] == user_id else []
    return dict.fromkeys(words, "")


async def _take_out_of_state(
    connection: Connection, fight_id: int, user_id: int, words: _Words
) -> int:
    """Clean the stored state. Return the fight's version, or 0 if the fight no longer exists."""
    version, state = await retention.state_of(connection, fight_id) or (0, "")
    clean = personal_text.replaced(state, words, told_by_another=False).replace(str(user_id), "0")
    if clean != state:
        await retention.rewrite_state(connection, fight_id, clean)
    return version


async def _take_out_of_history(
    connection: Connection, fight_id: int, numbers: range, user_id: int, words: _Words
) -> None:
    if words:
        async for rows in retention.with_keys(
            connection, fight_id, personal_text.KEYS, numbers=numbers
        ):
            for row in rows:
                another = row["user_id"] != user_id
                body = personal_text.replaced(row["body"], words, told_by_another=another)
                if body != row["body"]:
                    await retention.rewrite_entry(connection, fight_id, row["number"], body)
    await retention.anonymise(connection, fight_id, numbers, user_id)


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
