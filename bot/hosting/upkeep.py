"""Chores beside the commands: deleting what is no longer needed, and minding the trackers."""

import asyncio
import logging
import time

from bot.hosting.client import Swordbreaker
from bot.services.privacy import deletion

log = logging.getLogger(__name__)

_RECORD_SHOWN_SECONDS = 10


async def keep_trackers(client: Swordbreaker) -> None:
    trackers = client.dispatcher.trackers
    try:
        await trackers.recover(client, client.settings.serves)
    except Exception:
        log.exception("Some trackers may stay behind until their next command")
    while True:
        await asyncio.sleep(_RECORD_SHOWN_SECONDS)
        await trackers.record_shown()


async def keep_up(client: Swordbreaker) -> None:
    settings = client.settings

    await client.wait_until_ready()
    while True:
        now, present = int(time.time()), {guild.id for guild in client.guilds}
        try:
            await deletion.prune(client.database, now, settings.keep_ended_days)
            # While a shard reconnects its servers are unlisted, which is not the bot leaving them.
            if not any(shard.is_closed() for shard in client.shards.values()):
                await deletion.sweep_servers(client.database, now, present, settings.serves)
        except Exception:
            log.exception("Upkeep failed, and will run again in an hour")
        await asyncio.sleep(3600)
