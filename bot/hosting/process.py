"""Starts the bot for `swordbreaker run`, keeps it running, and stops it cleanly."""

import asyncio
import logging
import signal
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress

import discord

from bot.cogs.framework.invite import invite_link
from bot.hosting.client import Swordbreaker
from bot.hosting.health import health_check
from bot.hosting.login import log_in
from bot.hosting.settings import TOKEN_HELP
from bot.hosting.upkeep import Upkeep
from bot.refusal import Refusal
from bot.storage.database import StorageFailure
from bot.storage.queries import starts

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 25
# Discord resets the token after 1,000 gateway logins in a day. Each shard logs in at every start.
_STARTS_AN_HOUR, _BACK_OFF_SECONDS = 30, 150
_CLOSE_CODES = {
    4004: f"Discord no longer accepts DISCORD_TOKEN. {TOKEN_HELP}",
    4010: "Discord refused these shards. Check SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is on too many servers for its shards. Raise SHARD_COUNT: one for each 1,000.",
}


async def serve(client: Swordbreaker) -> None:
    """Run the bot until SIGTERM or Ctrl-C. Raise a `Refusal` for a problem that a host can fix."""
    async with client, AsyncExitStack() as stack:
        stop = stack.enter_context(_stop_signals())
        stack.push_async_callback(client.database.close)
        upkeep = Upkeep(client)
        running = asyncio.create_task(_connect(client, stack, upkeep))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait((running, stopping), return_when=asyncio.FIRST_COMPLETED)
        log.debug("Finishing the commands in hand")
        await client.dispatcher.drain(_DRAIN_SECONDS)
        stopping.cancel()
        running.cancel()
        await upkeep.stop()
        await client.dispatcher.trackers.record_shown()
        # A shard that is reconnecting ignores the cancellation, so the client must be closed
        # before anything waits for it.
        await client.close()
        with suppress(asyncio.CancelledError):
            await running
    log.info("Stopped")


@contextmanager
def _stop_signals() -> Iterator[asyncio.Event]:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    names = ("SIGTERM", "SIGINT", "SIGBREAK")
    before = {}
    for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:
            # This happens on Windows, where asyncio's own handler would cancel running commands.
            before[number] = signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


async def _connect(client: Swordbreaker, stack: AsyncExitStack, upkeep: Upkeep) -> None:
    try:
        await client.prepare()
        await stack.enter_async_context(health_check(client))
        token = client.settings.require_token()
        await _back_off(client)
        await log_in(client, token)
        log.info("Invite the bot with %s", invite_link(client.application_id))
        upkeep.start()
        await client.connect()
    except StorageFailure as failure:
        raise Refusal(failure.for_host(str(client.database.address))) from None
    except discord.ConnectionClosed as closed:
        raise Refusal(
            _CLOSE_CODES.get(closed.code, f"Discord closed the gateway: {closed}")
        ) from None


async def _back_off(client: Swordbreaker) -> None:
    """Wait before logging in if the bot keeps restarting, even because its login is refused.

    Otherwise Discord would reset the token, or ban the address.
    """
    shards = client.settings.shards
    recent = await starts.count_one(client.database, shards[0], int(time.time()), seconds=3600)
    if recent * client.settings.shard_count > _STARTS_AN_HOUR and recent > 3:
        seconds = _BACK_OFF_SECONDS * client.settings.shard_count
        log.warning("Started %d times in an hour; waiting %d seconds to connect", recent, seconds)
        await asyncio.sleep(seconds)
