"""Hourly deletion of what is no longer needed."""

import asyncio
import logging
import time

from bot.hosting.client import Swordbreaker
from bot.services import privacy

log = logging.getLogger(__name__)


async def keep_up(client: Swordbreaker) -> None:
    settings = client.settings

    def ours(guild_id: int) -> bool:
        return (guild_id >> 22) % settings.shard_count in settings.shards

    await client.wait_until_ready()
    while True:
        now, present = int(time.time()), {guild.id for guild in client.guilds}
        try:
            await privacy.prune(client.database, now, settings.keep_ended_days)
            # While a shard reconnects its servers are unlisted, which is not the bot leaving them.
            if not any(shard.is_closed() for shard in client.shards.values()):
                await privacy.sweep_servers(client.database, now, present, ours)
        except Exception:
            log.exception("Upkeep failed, and will run again in an hour")
        await asyncio.sleep(3600)
