"""Remembers the channels in which Discord does not let the bot post."""

import logging
import time

import discord

from bot.cogs.framework.invite import invite_link
from bot.cogs.framework.permissions import bot_lacks
from bot.cogs.framework.recent import Recent
from bot.cogs.framework.responder import Responder
from bot.ui.kit.message import Message
from bot.ui.kit.refusals import cannot_post, no_member, not_in_thread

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

    def should_skip(self, channel_id: int, interaction: discord.Interaction | None) -> bool:
        if channel_id not in self._channels:
            return False
        granted, since = self._channels[channel_id]
        unchanged = interaction is None or granted == interaction.app_permissions.value
        return unchanged and time.monotonic() - since < _RETRY_SECONDS

    def try_again(self, channel_id: int) -> None:
        """Allow the next post. If it is refused too, the players are not told a second time."""
        if channel_id in self._channels:
            self._channels[channel_id] = self._channels[channel_id][0], float("-inf")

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
            await responder.send(_advice(responder.interaction, error))


def _advice(interaction: discord.Interaction, error: Exception) -> Message:
    client, guild_id = interaction.client, interaction.guild_id
    link = invite_link(client.application_id) if guild_id else None
    code, missing = getattr(error, "code", 0), bot_lacks(interaction)
    is_member = code in (_MISSING_PERMISSION, _LOCKED_THREAD) or client.get_guild(guild_id or 0)
    is_private = getattr(interaction.channel, "type", None) is discord.ChannelType.private_thread
    if is_private and not missing and code != _LOCKED_THREAD:
        return not_in_thread()
    if link and not is_member and "Connect" not in missing:
        return no_member(link)
    # The invite does not ask for Connect, and cannot open a locked thread.
    return cannot_post(missing, link if missing and "Connect" not in missing else None)
