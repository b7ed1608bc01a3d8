"""Posts the reminders and timeouts of fights in which nobody has acted for a long time."""

import logging
from contextlib import suppress

import discord
from discord.ext import commands

from bot import clock
from bot.cogs.framework.dispatcher import Dispatcher
from bot.cogs.framework.responder import UNDELIVERED
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.session import deadlines
from bot.storage.database import StorageFailure
from bot.ui.fight.deadlines import cannot_move_on, notices, time_is_up
from bot.ui.kit import wire
from bot.ui.kit.message import Message

log = logging.getLogger(__name__)


class Deadlines(commands.Cog):
    def __init__(self, client: commands.AutoShardedBot, dispatcher: Dispatcher) -> None:
        self._client = client
        self._dispatcher = dispatcher

    @commands.Cog.listener()
    async def on_clock_moved(self) -> None:
        """Act on every deadline that has passed."""
        database, postponed = self._dispatcher.database, list[Caller]()
        while callers := [
            caller
            for caller in await deadlines.due(database, clock.now())
            if caller not in postponed
        ]:
            for caller in callers:
                try:
                    await self._fire(caller)
                    continue
                except StorageFailure:
                    raise
                except Refusal as reason:
                    with suppress(*UNDELIVERED):
                        await self._post(caller, cannot_move_on(reason))
                except UNDELIVERED as error:
                    log.warning("A timeout could not be posted, so the fight waits: %s", error)
                    # Only an answer in the 400s means that Discord would refuse it again.
                    if getattr(error, "status", 500) >= 500:
                        postponed.append(caller)
                        continue
                except Exception:
                    log.exception("A deadline of fight %s could not be kept", caller.fight_id)
                await deadlines.give_up(database, caller)

    async def _post(self, caller: Caller, message: Message) -> discord.Message:
        channel = self._client.get_partial_messageable(caller.channel_id)
        return await channel.send(**wire.to_send(self._dispatcher.link(message)))

    async def _fire(self, caller: Caller) -> None:
        dispatcher, fired = self._dispatcher, None
        # A timeout is announced before it happens, so that no turn is skipped unseen.
        hours = await deadlines.hours_run_out(dispatcher.database, caller)
        announcement = await self._post(caller, time_is_up(hours)) if hours else None
        try:
            fired = await deadlines.fire(dispatcher.database, dispatcher.dice, caller)
        finally:
            if announcement and not fired:
                with suppress(*UNDELIVERED):
                    await announcement.delete()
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
