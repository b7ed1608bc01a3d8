"""The life of `swordbreaker run`: start, serve, and stop cleanly."""

import asyncio
import logging
import signal
import time
from contextlib import AsyncExitStack, suppress

import aiohttp
import discord

from bot.hosting.client import Swordbreaker, invite_link
from bot.hosting.health import health_check
from bot.hosting.settings import TOKEN_HELP, BadSetting
from bot.hosting.upkeep import keep_up
from bot.refusal import Refusal
from bot.storage import starts
from bot.storage.database import StorageFailure

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 25
# Discord resets the token after 1,000 gateway logins in a day; each shard's start is one.
_STARTS_AN_HOUR, _BACK_OFF_SECONDS = 30, 150
_CLOSE_CODES = {
    4004: f"Discord no longer accepts DISCORD_TOKEN. {TOKEN_HELP}",
    4010: "Discord refused these shards. Check SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is on too many servers for its shards. Raise SHARD_COUNT: one for each 1,000.",
}


async def serve(client: Swordbreaker) -> None:
    """Until SIGTERM or Ctrl-C. Whatever a host can mend is raised as a refusal."""
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with client, AsyncExitStack() as stack:
        stack.push_async_callback(client.database.close)
        running = asyncio.create_task(_connect(client, stack))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait((running, stopping), return_when=asyncio.FIRST_COMPLETED)
        log.debug("Finishing the commands in hand")
        await client.desk.drain(_DRAIN_SECONDS)
        stopping.cancel()
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running
    log.info("Stopped")


async def _connect(client: Swordbreaker, stack: AsyncExitStack) -> None:
    settings = client.settings
    try:
        await client.prepare()
        await stack.enter_async_context(health_check(client))
        await log_in(client, settings.require_token())
        log.info("Invite the bot with %s", invite_link(client.application_id or 0))
        await _back_off(client)
        stack.callback(asyncio.create_task(keep_up(client)).cancel)
        await client.connect()
    except StorageFailure as failure:
        raise Refusal(failure.for_host(str(client.database.address))) from None
    except discord.ConnectionClosed as closed:
        raise Refusal(
            _CLOSE_CODES.get(closed.code, f"Discord closed the gateway: {closed}")
        ) from None


async def log_in(client: discord.Client, token: str) -> None:
    try:
        await client.login(token)
    except discord.LoginFailure:
        raise BadSetting(f"Discord rejected DISCORD_TOKEN. {TOKEN_HELP}") from None
    except (aiohttp.ClientError, OSError, discord.DiscordServerError) as error:
        raise Refusal(
            f"Discord cannot be reached ({error}). Check the network, and try again."
        ) from None


async def _back_off(client: Swordbreaker) -> None:
    shards = client.settings.shards
    recent = await starts.count_one(client.database, shards[0], int(time.time()), seconds=3600)
    if recent * client.settings.shard_count > _STARTS_AN_HOUR and recent > 3:
        seconds = _BACK_OFF_SECONDS * client.settings.shard_count
        log.warning("Started %d times in an hour; waiting %d seconds to connect", recent, seconds)
        await asyncio.sleep(seconds)
