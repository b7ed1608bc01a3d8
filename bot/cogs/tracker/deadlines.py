"""Posts the reminders and timeouts of fights in which nobody has acted for a long time."""

import logging

from discord.ext import commands

from bot import clock
from bot.cogs.framework.dispatcher import Dispatcher
from bot.cogs.framework.responder import UNDELIVERED
from bot.services.caller import Caller
from bot.services.session import deadlines
from bot.storage.database import StorageFailure
from bot.ui.fight.deadlines import notices

log = logging.getLogger(__name__)


class Deadlines(commands.Cog):
    def __init__(self, client: commands.AutoShardedBot, dispatcher: Dispatcher) -> None:
        self._client = client
        self._dispatcher = dispatcher

    @commands.Cog.listener()
    async def on_clock_moved(self) -> None:
        """Act on every deadline that has passed."""
        database = self._dispatcher.database
        while callers := await deadlines.due(database, clock.now()):
            for caller in callers:
                try:
                    await self._fire(caller)
                except StorageFailure:
                    raise
                except Exception:
                    log.exception("A deadline of fight %s could not be kept", caller.fight_id)
                    await deadlines.give_up(database, caller)

    async def _fire(self, caller: Caller) -> None:
        dispatcher = self._dispatcher
        fired = await deadlines.fire(dispatcher.database, dispatcher.dice, caller)
        if not fired:
            return
        try:
            await dispatcher.announcer.post(self._client, caller, fired.report, notices(fired))
        except UNDELIVERED as error:
            log.warning("A reminder or a timeout could not be posted: %s", error)
            return
        if fired.what != "reminder":
            await dispatcher.trackers.refresh(
                self._client, caller.channel_id, fired.report.view, afresh=True
            )
