"""Keeping each fight's tracker current, and near the bottom of its channel."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

import discord

from bot.cogs.visit import UNDELIVERED, Visit
from bot.services.sitting import View, remember_tracker
from bot.storage.database import Database, StorageFailure
from bot.ui import wire
from bot.ui.refusals import cannot_post
from bot.ui.tracker import tracker

log = logging.getLogger(__name__)

PAUSE = 0.25
"""Seconds of quiet that end a burst of commands."""

_STALEST = 2.0
_BURIED_BY = 5
_REMEMBERED = 10_000
# Deleted; too many edits to an old message; in an archived thread, which a new post reopens.
_POST_AFRESH = (10008, 30046, 50083)
_LOCKED_THREAD = 160005
_DENIED_SECONDS = 600

T = TypeVar("T")


@dataclass
class _Channel:
    """Lives only while commands are in hand, whose views may predate the last repost."""

    in_hand: int = 0
    arrivals: int = 0
    working: bool = False
    newest: View | None = None
    visit: Visit | None = None
    """The command that left the tracker out of date, if any has."""
    afresh: bool = False
    posted: tuple[int, int, int] | None = None
    """The fight, message and version of the last tracker posted."""


class Trackers:
    def __init__(self, database: Database, pause: float) -> None:
        self._database = database
        self._pause = pause
        self._channels: dict[int, _Channel] = {}
        self._denied: OrderedDict[int, tuple[int, float]] = OrderedDict()
        self._chatter: OrderedDict[int, int] = OrderedDict()

    @contextmanager
    def in_hand(self, visit: Visit) -> Iterator[None]:
        channel_id = visit.caller.channel_id
        channel = self._channels.setdefault(channel_id, _Channel())
        channel.in_hand += 1
        try:
            yield
        finally:
            channel.in_hand -= 1

    def outdate(self, visit: Visit, view: View, *, afresh: bool = False) -> None:
        channel = self._channels[visit.caller.channel_id]
        if not channel.newest or (view.id, view.version) > (
            channel.newest.id,
            channel.newest.version,
        ):
            channel.newest = view
        channel.visit = visit
        channel.afresh |= afresh
        channel.arrivals += 1

    def count_chatter(self, channel_id: int) -> None:
        """A reply that is not in the fight's history, such as a roll, buries a tracker too."""
        if channel_id in self._chatter:
            self._chatter[channel_id] += 1

    async def catch_up(self, channel_id: int) -> None:
        """After each visit. One of a burst does the work for all."""
        channel = self._channels.get(channel_id)
        if channel is None or channel.working:
            return
        channel.working = True
        try:
            while channel.visit:
                await self._until_quiet(channel)
                visit, view, afresh = channel.visit, channel.newest, channel.afresh
                channel.visit, channel.afresh = None, False
                assert view
                await self._show(visit, channel, view, afresh)
        finally:
            channel.working = False
            if not channel.in_hand:
                del self._channels[channel_id]

    async def adopt(self, visit: Visit, view: View, message_id: int) -> None:
        """Make a message that is already posted the tracker, and delete the old one."""
        channel_id = visit.caller.channel_id
        channel = self._channels[channel_id]
        old, _ = _whereabouts(channel, view)
        channel.posted = view.id, message_id, view.version
        _remember(self._chatter, channel_id, 0)
        if channel.newest and channel.newest.version > view.version:
            channel.visit = channel.visit or visit
        with suppress(StorageFailure):
            await remember_tracker(self._database, channel_id, view, message_id)
        if old and not self._is_denied(visit):
            with suppress(*UNDELIVERED):
                await _messages(visit).get_partial_message(old).delete()

    async def _until_quiet(self, channel: _Channel) -> None:
        loop = asyncio.get_running_loop()
        stale_at, seen = loop.time() + _STALEST, -1 if self._pause else channel.arrivals
        while (channel.in_hand or seen != channel.arrivals) and loop.time() < stale_at:
            seen = channel.arrivals
            await asyncio.sleep(self._pause or 0.005)

    async def _show(self, visit: Visit, channel: _Channel, view: View, afresh: bool) -> None:
        if self._is_denied(visit):
            return
        message_id, posted_at = _whereabouts(channel, view)
        passed = view.version - posted_at + self._chatter.get(visit.caller.channel_id, 0)
        stays = view.fight.ended or not (afresh or passed >= _BURIED_BY)
        try:
            if message_id and stays and await _edited(visit, view, message_id):
                return
            if not view.fight.ended:
                posted = await _messages(visit).send(**wire.to_send(tracker(view)))
                await self.adopt(visit, view, posted.id)
        except UNDELIVERED as error:
            if isinstance(error, discord.Forbidden) or getattr(error, "code", 0) == _LOCKED_THREAD:
                await self._deny(visit)
            else:
                log.warning("A tracker could not be updated: %s", error)

    async def _deny(self, visit: Visit) -> None:
        channel_id, granted = visit.caller.channel_id, visit.interaction.app_permissions.value
        known, _ = self._denied.get(channel_id, (None, 0))
        _remember(self._denied, channel_id, (granted, time.monotonic()))
        if known != granted:
            await visit.send(cannot_post(_missing(visit)))

    def _is_denied(self, visit: Visit) -> bool:
        """Discord bans an address that keeps being refused, so wait for new permissions.

        Unlocking a thread changes none, hence a quiet try now and then.
        """
        granted, since = self._denied.get(visit.caller.channel_id, (None, 0))
        unchanged = granted == visit.interaction.app_permissions.value
        return unchanged and time.monotonic() - since < _DENIED_SECONDS


async def _edited(visit: Visit, view: View, message_id: int) -> bool:
    try:
        await _messages(visit).get_partial_message(message_id).edit(**wire.to_edit(tracker(view)))
    except discord.HTTPException as error:
        if error.code not in _POST_AFRESH:
            raise
        return False
    return True


def _messages(visit: Visit) -> discord.PartialMessageable:
    return visit.interaction.client.get_partial_messageable(visit.caller.channel_id)


def _whereabouts(channel: _Channel, view: View) -> tuple[int | None, int]:
    if channel.posted and channel.posted[0] == view.id:
        return channel.posted[1:]
    return view.tracker_id, view.tracker_version


def _missing(visit: Visit) -> list[str]:
    granted = visit.interaction.app_permissions
    needed = {"View Channel": granted.view_channel, "Embed Links": granted.embed_links}
    if isinstance(visit.interaction.channel, discord.Thread):
        needed["Send Messages in Threads"] = granted.send_messages_in_threads
    else:
        needed["Send Messages"] = granted.send_messages
    return [name for name, held in needed.items() if not held]


def _remember(memory: OrderedDict[int, T], channel_id: int, value: T) -> None:
    memory[channel_id] = value
    memory.move_to_end(channel_id)
    if len(memory) > _REMEMBERED:
        memory.popitem(last=False)
