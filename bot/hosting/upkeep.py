"""The chores that repeat for as long as the bot runs."""

import asyncio
import logging
import time

from discord.ext import tasks

from bot.cogs.tracker.deadlines import Deadlines
from bot.hosting.client import Swordbreaker
from bot.services.privacy import deletion
from bot.storage.database import StorageFailure

log = logging.getLogger(__name__)


class Upkeep:
    """Starts and stops the chores. The practice table has its own clock, and runs none of them."""

    def __init__(self, client: Swordbreaker) -> None:
        self._client = client
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        chores = self.record_trackers, self.fire_deadlines, self.delete_old_data
        self._tasks = [chore.start() for chore in chores]

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    @tasks.loop(seconds=10)
    async def record_trackers(self) -> None:
        await self._client.dispatcher.trackers.record_shown()

    @record_trackers.before_loop
    async def recover_trackers(self) -> None:
        client = self._client
        try:
            await client.dispatcher.trackers.recover(client, client.settings.serves)
        except Exception:
            log.exception("Some trackers may stay behind until their next command")

    @tasks.loop(seconds=30)
    async def fire_deadlines(self) -> None:
        await self._client.wait_until_ready()
        cog = self._client.get_cog("Deadlines")
        assert isinstance(cog, Deadlines)
        try:
            await cog.on_clock_moved()
        except StorageFailure as failure:
            log.warning("Deadlines must wait: the database is %s", failure.trouble)

    @tasks.loop(hours=1)
    async def delete_old_data(self) -> None:
        client, settings = self._client, self._client.settings
        await client.wait_until_ready()
        now, present = int(time.time()), {guild.id for guild in client.guilds}
        try:
            await deletion.prune(client.database, now, settings.keep_ended_days)
            # While a shard reconnects, its servers are not listed. The bot has not left them.
            if not any(shard.is_closed() for shard in client.shards.values()):
                await deletion.sweep_servers(client.database, now, present, settings.serves)
        except Exception:
            log.exception("Upkeep failed, and will run again in an hour")
