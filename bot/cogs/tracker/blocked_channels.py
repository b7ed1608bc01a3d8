"""Remembers the channels in which Discord does not let the bot post."""

import logging
import time

import discord

from bot.cogs.framework.invite import invite_link
from bot.cogs.framework.recent import Recent
from bot.cogs.framework.responder import Responder
from bot.ui.kit.refusals import cannot_post, no_member

log = logging.getLogger(__name__)

_MISSING_PERMISSION = 50013
_LOCKED_THREAD = 160005
_RETRY_SECONDS = 600


def is_blocked(error: Exception) -> bool:
    return isinstance(error, discord.Forbidden) or getattr(error, "code", 0) == _LOCKED_THREAD


class BlockedChannels:
    """The channels in which the bot does not try to post until its permissions change.

    Discord bans an address whose requests keep being refused. Unlocking a thread changes no
    permission, so the bot also tries again every ten minutes.
    """

    def __init__(self) -> None:
        # Each value is the permissions that the bot had, and the time when it was refused.
        self._channels: Recent[tuple[int | None, float]] = Recent()

    def should_skip(self, channel_id: int, responder: Responder | None) -> bool:
        if channel_id not in self._channels:
            return False
        granted, since = self._channels[channel_id]
        unchanged = responder is None or granted == responder.interaction.app_permissions.value
        return unchanged and time.monotonic() - since < _RETRY_SECONDS

    async def record(self, channel_id: int, responder: Responder | None, error: Exception) -> None:
        """Record that a post was refused, and tell the players once what is missing.

        Without a responder the bot cannot tell them, so the next command does.
        """
        told, _ = self._channels.get(channel_id, (None, 0))
        granted = responder.interaction.app_permissions.value if responder else told
        self._channels.keep(channel_id, (granted, time.monotonic()))
        if responder is None:
            log.info("The bot may not post a tracker in channel %d", channel_id)
        elif told != granted:
            client, guild_id = responder.interaction.client, responder.caller.guild_id
            link = invite_link(client.application_id) if guild_id else None
            is_member = getattr(error, "code", 0) in (_MISSING_PERMISSION, _LOCKED_THREAD)
            if link and not (is_member or client.get_guild(guild_id)):
                await responder.send(no_member(link))
            else:
                await responder.send(cannot_post(_missing_permissions(responder), link))


def _missing_permissions(responder: Responder) -> list[str]:
    granted = responder.interaction.app_permissions
    needed = {"View Channel": granted.view_channel, "Embed Links": granted.embed_links}
    if isinstance(responder.interaction.channel, discord.Thread):
        needed["Send Messages in Threads"] = granted.send_messages_in_threads
    else:
        needed["Send Messages"] = granted.send_messages
    return [name for name, held in needed.items() if not held]
