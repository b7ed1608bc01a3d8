"""Keeping each fight's tracker current, and near the bottom of its channel."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass

import discord

from bot.cogs.framework.recent import Recent
from bot.cogs.framework.responder import UNDELIVERED, Responder
from bot.cogs.tracker.blocked_channels import BlockedChannels, is_blocked
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.session.sessions import View, load_session, remember_tracker
from bot.storage.database import Database, StorageFailure
from bot.storage.queries import shown_trackers
from bot.ui.fight.tracker import tracker
from bot.ui.kit import wire

log = logging.getLogger(__name__)

PAUSE = 0.25
"""Seconds of quiet that end a burst of commands."""

EDITED_TOO_OFTEN = 30046

_STALEST = 2.0
_BURIED_BY = 5
# Deleted; too many edits to an old message; in an archived thread, which a new post reopens.
_POST_AFRESH = (10008, EDITED_TOO_OFTEN, 50083)
_CHANNEL_GONE = 10003
# Recovery leaves most of Discord's 50 requests a second to the tables that are playing.
_BETWEEN_RECOVERIES = 0.1


@dataclass
class _Channel:
    """Lives only while commands are in hand, whose views may predate the last repost."""

    messages: discord.PartialMessageable
    in_hand: int = 0
    arrivals: int = 0
    working: bool = False
    newest: View | None = None
    behind: bool = False
    responder: Responder | None = None
    """The last command that left the tracker out of date, if a command did."""
    afresh: bool = False
    posted: tuple[int, int, int] | None = None
    """The fight, message and version of the last tracker posted."""

    def outdate(self, view: View, afresh: bool) -> None:
        if not self.newest or (view.id, view.version) > (self.newest.id, self.newest.version):
            self.newest = view
        self.behind = True
        self.afresh |= afresh
        self.arrivals += 1

    def whereabouts(self, view: View) -> tuple[int | None, int]:
        if self.posted and self.posted[0] == view.id:
            return self.posted[1:]
        return view.tracker_id, view.tracker_version


class Trackers:
    def __init__(self, database: Database, pause: float) -> None:
        self._database = database
        self._pause = pause
        self._channels: dict[int, _Channel] = {}
        self._blocked = BlockedChannels()
        self._chatter: Recent[int] = Recent()
        self._shown: dict[int, int] = {}

    def in_hand(self, responder: Responder) -> AbstractContextManager[object]:
        return self._holding(responder.interaction.client, responder.caller.channel_id)

    def outdate(self, responder: Responder, view: View, *, afresh: bool = False) -> None:
        channel = self._channels[responder.caller.channel_id]
        channel.outdate(view, afresh)
        channel.responder = responder

    async def refresh(
        self, client: discord.Client, channel_id: int, view: View, *, afresh: bool = False
    ) -> None:
        """Bring a channel's tracker up to `view`, for a change that no interaction brought.

        Call it after the commit, outside any transaction. `afresh` posts it at the bottom of the
        channel instead of editing it, as at a new turn. If a command's burst is already at work on
        this tracker, it is left to that. Discord's errors are logged, never raised.
        """
        with self._holding(client, channel_id) as channel:
            channel.outdate(view, afresh)
        await self.catch_up(channel_id)

    async def recover(self, client: discord.Client, ours: Callable[[int], bool]) -> None:
        """Refresh the trackers that a crash left behind, on the servers that are `ours`."""
        for fight_id, version, guild_id, channel_id in await shown_trackers.behind(self._database):
            if not ours(guild_id):
                continue
            try:
                with self._holding(client, channel_id) as channel:
                    async with self._database.read() as connection:
                        nobody = Caller(0, guild_id, channel_id, fight_id=fight_id)
                        view = (await load_session(connection, nobody, even_ended=True)).view
                    channel.outdate(view, afresh=False)
            except Refusal:
                # It is damaged or deleted, or a later fight has the channel.
                self._shown[fight_id] = version
            finally:
                await self.catch_up(channel_id)
            await asyncio.sleep(_BETWEEN_RECOVERIES)

    async def record_shown(self) -> None:
        """Now and then, not after each edit: a mark lost in a crash costs one needless edit."""
        marks = dict(self._shown)
        with suppress(StorageFailure):
            await shown_trackers.mark(self._database, marks)
            self._shown = dict(self._shown.items() - marks.items())

    def count_chatter(self, channel_id: int, replies: int = 1) -> None:
        """A reply outside the fight's history, such as a roll, buries a tracker too.

        One inside it that only a GM saw does not, and is taken off.
        """
        if channel_id in self._chatter:
            self._chatter[channel_id] += replies

    async def catch_up(self, channel_id: int) -> None:
        """After each visit. One of a burst does the work for all."""
        channel = self._channels.get(channel_id)
        if channel is None or channel.working:
            return
        channel.working = True
        try:
            while channel.behind:
                await self._until_quiet(channel)
                responder, view, afresh = channel.responder, channel.newest, channel.afresh
                channel.behind, channel.responder, channel.afresh = False, None, False
                assert view
                await self._show(channel, responder, view, afresh)
        finally:
            channel.working = False
            if not channel.in_hand:
                del self._channels[channel_id]

    async def adopt(self, responder: Responder, view: View, message_id: int) -> None:
        """Make a message that is already posted the tracker, and delete the old one."""
        await self._adopt(self._channels[responder.caller.channel_id], responder, view, message_id)

    @contextmanager
    def _holding(self, client: discord.Client, channel_id: int) -> Iterator[_Channel]:
        if channel_id not in self._channels:
            self._channels[channel_id] = _Channel(client.get_partial_messageable(channel_id))
        channel = self._channels[channel_id]
        channel.in_hand += 1
        try:
            yield channel
        finally:
            channel.in_hand -= 1

    async def _adopt(
        self, channel: _Channel, responder: Responder | None, view: View, message_id: int
    ) -> None:
        channel_id = channel.messages.id
        old, _ = channel.whereabouts(view)
        channel.posted = view.id, message_id, view.version
        self._chatter.keep(channel_id, 0)
        if channel.newest and channel.newest.version > view.version:
            channel.behind, channel.responder = True, channel.responder or responder
        with suppress(StorageFailure):
            await remember_tracker(self._database, channel_id, view, message_id)
        if old and not self._blocked.holds(channel_id, responder):
            with suppress(*UNDELIVERED):
                await channel.messages.get_partial_message(old).delete()

    async def _until_quiet(self, channel: _Channel) -> None:
        loop = asyncio.get_running_loop()
        stale_at, seen = loop.time() + _STALEST, -1 if self._pause else channel.arrivals
        while (channel.in_hand or seen != channel.arrivals) and loop.time() < stale_at:
            seen = channel.arrivals
            await asyncio.sleep(self._pause or 0.005)

    async def _show(
        self, channel: _Channel, responder: Responder | None, view: View, afresh: bool
    ) -> None:
        channel_id = channel.messages.id
        try:
            if not self._blocked.holds(channel_id, responder):
                await self._edit_or_post(channel, responder, view, afresh)
        except UNDELIVERED as error:
            if is_blocked(error):
                await self._blocked.note(channel_id, responder, error)
            elif getattr(error, "code", 0) != _CHANNEL_GONE:
                log.warning("A tracker could not be updated: %s", error)
                return
        # Also where the bot cannot post, or else every start would try there again.
        self._shown[view.id] = view.version

    async def _edit_or_post(
        self, channel: _Channel, responder: Responder | None, view: View, afresh: bool
    ) -> None:
        message_id, posted_at = channel.whereabouts(view)
        passed = view.version - posted_at + self._chatter.get(channel.messages.id, 0)
        stays = view.fight.ended or not (afresh or passed >= _BURIED_BY)
        if message_id and stays and await _edited(channel, view, message_id):
            return
        if not view.fight.ended:
            posted = await channel.messages.send(**wire.to_send(tracker(view)))
            await self._adopt(channel, responder, view, posted.id)


async def _edited(channel: _Channel, view: View, message_id: int) -> bool:
    try:
        await channel.messages.get_partial_message(message_id).edit(**wire.to_edit(tracker(view)))
    except discord.HTTPException as error:
        if error.code not in _POST_AFRESH:
            raise
        return False
    return True
