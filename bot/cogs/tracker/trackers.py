"""Keeps each fight's tracker up to date, and near the bottom of its channel."""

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
from bot.services.session.sessions import View, load_session, look, remember_tracker
from bot.storage.database import Database, StorageFailure
from bot.storage.queries import shown_trackers
from bot.ui.fight.tracker import tracker
from bot.ui.kit import wire
from bot.ui.kit.message import Message

log = logging.getLogger(__name__)

PAUSE = 0.25
"""A burst of commands ends after this many seconds without one. Then the tracker is edited."""

EDITED_TOO_OFTEN = 30046

# A burst of commands delays the tracker by this many seconds at most.
_LONGEST_DELAY = 2.0
# After this many replies below it, the tracker is posted again at the bottom.
_REPOST_AFTER = 5
# An edit fails with these codes if the message was deleted, was edited too often, or is in an
# archived thread. A new post works in each case.
_POST_AFRESH = (10008, EDITED_TOO_OFTEN, 50083)
_CHANNEL_GONE = 10003
# Recovery leaves most of Discord's 50 requests a second to the channels that are playing.
_BETWEEN_RECOVERIES = 0.1


@dataclass
class _Channel:
    """The state of one channel's tracker. It exists only while commands run in that channel."""

    messages: discord.PartialMessageable
    running: int = 0
    arrivals: int = 0
    updating: bool = False
    newest: View | None = None
    behind: bool = False
    responder: Responder | None = None
    """The last command that left the tracker out of date, if a command did."""
    afresh: bool = False
    posted: tuple[int, int, int] | None = None
    """The fight, message and version of the last tracker posted. A view may be older than this."""

    def outdate(self, view: View, afresh: bool) -> None:
        if not self.newest or (view.id, view.version) > (self.newest.id, self.newest.version):
            self.newest = view
        self.behind = True
        self.afresh |= afresh
        self.arrivals += 1

    def message_and_version(self, view: View) -> tuple[int | None, int]:
        if self.posted and self.posted[0] == view.id:
            return self.posted[1:]
        return view.tracker_id, view.tracker_version


class Trackers:
    """Edits or reposts the trackers, once for each burst of commands.

    This class is public, so its methods keep the released name `visit` for a `Responder`.
    """

    def __init__(
        self,
        database: Database,
        pause: float,
        link: Callable[[Message], Message] = lambda message: message,
    ) -> None:
        self._link = link
        self._database = database
        self._pause = pause
        self._channels: dict[int, _Channel] = {}
        self.blocked = BlockedChannels()
        self._chatter: Recent[int] = Recent()
        self._shown: dict[int, int] = {}

    def in_hand(self, visit: Responder) -> AbstractContextManager[object]:
        """Mark a command as running for the length of a `with` block, so that edits wait for it."""
        return self._using(visit.interaction.client, visit.caller.channel_id)

    def outdate(self, visit: Responder, view: View, *, afresh: bool = False) -> None:
        """Note that a running command changed the fight. `catch_up` then shows `view`."""
        channel = self._channels[visit.caller.channel_id]
        channel.outdate(view, afresh)
        channel.responder = visit

    async def refresh(
        self, client: discord.Client, channel_id: int, view: View, *, afresh: bool = False
    ) -> None:
        """Bring a channel's tracker up to `view`, for a change that no interaction brought.

        Call it after the commit, outside any transaction. `afresh` posts it at the bottom of the
        channel instead of editing it, as at a new turn. If a command is already updating this
        tracker, that command does the work. Discord's errors are logged, never raised.
        """
        with self._using(client, channel_id) as channel:
            channel.outdate(view, afresh)
        await self.catch_up(channel_id)

    async def let_in(self, client: discord.Client, thread: discord.Thread) -> None:
        """Post the tracker in a private thread to which the bot has just been added."""
        self.blocked.try_again(thread.id)
        with suppress(Refusal, StorageFailure):
            view = await look(self._database, Caller(0, thread.guild.id, thread.id))
            await self.refresh(client, thread.id, view)

    async def recover(self, client: discord.Client, ours: Callable[[int], bool]) -> None:
        """Refresh the trackers that a crash left outdated. `ours` picks this process's servers."""
        for fight_id, version, guild_id, channel_id in await shown_trackers.behind(self._database):
            if not ours(guild_id):
                continue
            try:
                with self._using(client, channel_id) as channel:
                    async with self._database.read() as connection:
                        nobody = Caller(0, guild_id, channel_id, fight_id=fight_id)
                        view = (await load_session(connection, nobody, even_ended=True)).view
                    channel.outdate(view, afresh=False)
            except Refusal:
                # The fight is damaged or deleted, or the channel has a newer one.
                self._shown[fight_id] = version
            finally:
                await self.catch_up(channel_id)
            await asyncio.sleep(_BETWEEN_RECOVERIES)

    async def record_shown(self) -> None:
        """Store which version each tracker shows, for `recover`.

        This runs every few seconds and not after each edit. If a crash loses a record, the only
        cost is one needless edit.
        """
        marks = dict(self._shown)
        with suppress(StorageFailure):
            await shown_trackers.mark(self._database, marks)
            self._shown = dict(self._shown.items() - marks.items())

    def count_chatter(self, channel_id: int, replies: int = 1) -> None:
        """Count replies that push the tracker up the channel but add no entry, such as a roll.

        Pass -1 for an entry whose reply only a GM saw, since that does not move the tracker.
        """
        if channel_id in self._chatter:
            self._chatter[channel_id] += replies

    async def catch_up(self, channel_id: int) -> None:
        """Update the tracker after a command. In a burst, the first caller does it for all."""
        channel = self._channels.get(channel_id)
        if channel is None or channel.updating:
            return
        channel.updating = True
        try:
            while channel.behind:
                await self._until_quiet(channel)
                responder, view, afresh = channel.responder, channel.newest, channel.afresh
                channel.behind, channel.responder, channel.afresh = False, None, False
                assert view
                await self._show(channel, responder, view, afresh)
        finally:
            channel.updating = False
            if not channel.running:
                del self._channels[channel_id]

    async def adopt(self, visit: Responder, view: View, message_id: int) -> None:
        """Make a message that is already posted the tracker, and delete the old one."""
        self.blocked.try_again(visit.caller.channel_id)
        await self._adopt(self._channels[visit.caller.channel_id], visit, view, message_id)

    @contextmanager
    def _using(self, client: discord.Client, channel_id: int) -> Iterator[_Channel]:
        if channel_id not in self._channels:
            self._channels[channel_id] = _Channel(client.get_partial_messageable(channel_id))
        channel = self._channels[channel_id]
        channel.running += 1
        try:
            yield channel
        finally:
            channel.running -= 1

    def _is_blocked(self, channel_id: int, responder: Responder | None) -> bool:
        return self.blocked.should_skip(channel_id, responder.interaction if responder else None)

    async def _adopt(
        self, channel: _Channel, responder: Responder | None, view: View, message_id: int
    ) -> None:
        channel_id = channel.messages.id
        old, _ = channel.message_and_version(view)
        channel.posted = view.id, message_id, view.version
        self._chatter.keep(channel_id, 0)
        if channel.newest and channel.newest.version > view.version:
            channel.behind, channel.responder = True, channel.responder or responder
        with suppress(StorageFailure):
            await remember_tracker(self._database, channel_id, view, message_id)
        if old and not self._is_blocked(channel_id, responder):
            with suppress(*UNDELIVERED):
                await channel.messages.get_partial_message(old).delete()

    async def _until_quiet(self, channel: _Channel) -> None:
        """Wait until no command is running, and none has changed the fight for one pause."""
        loop = asyncio.get_running_loop()
        stale_at = loop.time() + _LONGEST_DELAY
        seen = None if self._pause else channel.arrivals
        while (channel.running or seen != channel.arrivals) and loop.time() < stale_at:
            seen = channel.arrivals
            await asyncio.sleep(self._pause or 0.005)

    async def _show(
        self, channel: _Channel, responder: Responder | None, view: View, afresh: bool
    ) -> None:
        channel_id = channel.messages.id
        try:
            if not self._is_blocked(channel_id, responder):
                await self._edit_or_post(channel, responder, view, afresh)
        except UNDELIVERED as error:
            if is_blocked(error):
                await self.blocked.record(channel_id, responder, error)
            elif getattr(error, "code", 0) != _CHANNEL_GONE:
                log.warning("A tracker could not be updated: %s", error)
                return
        # Record this even if the bot may not post here, or every start would try again.
        self._shown[view.id] = view.version

    async def _edit_or_post(
        self, channel: _Channel, responder: Responder | None, view: View, afresh: bool
    ) -> None:
        message_id, posted_at = channel.message_and_version(view)
        replies_below = view.version - posted_at + self._chatter.get(channel.messages.id, 0)
        stays = view.fight.ended or not (afresh or replies_below >= _REPOST_AFTER)
        message = self._link(tracker(view))
        if message_id and stays and await _try_to_edit(channel, message, message_id):
            return
        if not view.fight.ended:
            posted = await channel.messages.send(**wire.to_send(message))
            await self._adopt(channel, responder, view, posted.id)


async def _try_to_edit(channel: _Channel, message: Message, message_id: int) -> bool:
    """Edit the tracker. Return False if it must be posted again instead."""
    try:
        await channel.messages.get_partial_message(message_id).edit(**wire.to_edit(message))
    except discord.HTTPException as error:
        if error.code not in _POST_AFRESH:
            raise
        return False
    return True
