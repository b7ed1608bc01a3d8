"""Simulate a Discord server with simcord. The uses of simcord's private parts are all here."""

import hashlib
import re
from datetime import UTC, datetime
from functools import partial
from typing import Any

import discord
from simcord import ChannelHandle, Env, InteractionResult, MemberActor
from simcord.backend.models import Message
from simcord.interactions import command_leaves, resolve_handle

REGULARS = ("gm", "ann", "bob", "admin")
"""These members exist from the start. Any other is created when they first speak."""

NOBODY = "someone"
"""The name for an id that belongs to no member."""


def _id_for(kind: str, name: str) -> int:
    """Make an id from a name, so that members and channels in a saved database keep their ids."""
    digest = hashlib.sha256(f"{kind}/{name.casefold()}".encode()).digest()
    return 10**17 + int.from_bytes(digest[:8]) % 10**17


class Server:
    def __init__(self, env: Env) -> None:
        self.env = env
        self.members: dict[str, MemberActor] = {}
        self.channels: dict[int, ChannelHandle] = {}
        backend = env.backend
        self._last_id, self._chosen_ids = 0, list[int]()
        backend.snowflake = self._next_id  # type: ignore[method-assign]
        env._settle_internal = partial(env._settle_internal, idle=0.002)  # type: ignore[method-assign]
        backend.subscribers.insert(0, self._resolve_mentions)
        backend.bot_user.name = "Swordbreaker"
        self.guild = env.create_guild("Practice table", id=_id_for("guild", "practice"))
        managers = discord.Permissions(manage_guild=True)
        self._managers = self.guild.create_role("Managers", permissions=managers)
        for name in REGULARS:
            self.member(name)

    def member(self, name: str) -> MemberActor:
        if name.casefold() not in self.members:
            self._chosen_ids.append(_id_for("member", name))
            user = self.env.create_user(name)
            roles = [self._managers] if name.casefold() == "admin" else []
            self.members[name.casefold()] = self.guild.add_member(user, roles=roles)
        return self.members[name.casefold()]

    def channel(self, name: str) -> ChannelHandle:
        number = _id_for("channel", name)
        if number not in self.channels:
            self._chosen_ids.append(number)
            self.channels[number] = self.guild.create_text_channel(name)
        return self.channels[number]

    def thread(self, within: ChannelHandle, name: str) -> ChannelHandle:
        parent = (
            self.env.backend.get_channel(within.id).parent_id if within.is_thread else within.id
        )
        number = _id_for(f"thread/{parent}", name)
        if number not in self.channels:
            self._chosen_ids.append(number)
            thread = self.env.backend.create_thread(parent or 0, name, self.guild.owner.id)
            self.channels[number] = ChannelHandle(self.env, self.guild, thread)
        return self.channels[number]

    def layout(self) -> list[tuple[ChannelHandle, list[ChannelHandle]]]:
        """List each channel with its threads."""
        channels, stored = list(self.channels.values()), self.env.backend.get_channel
        return [
            (channel, [it for it in channels if stored(it.id).parent_id == channel.id])
            for channel in channels
            if not channel.is_thread
        ]

    def commands(self) -> dict[str, dict[str, Any]]:
        """Return what the bot told Discord about each slash command, by its full name."""
        roots = self._roots(discord.AppCommandType.chat_input)
        return {" ".join(path): leaf for root in roots for path, leaf in command_leaves(root)}

    def message_commands(self) -> list[str]:
        """Name the commands that are offered by a right click on a message."""
        return [root["name"] for root in self._roots(discord.AppCommandType.message)]

    def messages(self, channel: ChannelHandle) -> list[Message]:
        """List the messages that the bot has posted in a channel."""
        return [message for message in self.all_messages(channel) if self.is_from_bot(message)]

    def all_messages(self, channel: ChannelHandle) -> list[Message]:
        """List the bot's and the members' messages, without notices such as a new thread's."""
        posted = self.env.backend.messages.get(channel.id, {}).values()
        return [
            message
            for message in posted
            if self.is_from_bot(message) or message.type == discord.MessageType.default.value
        ]

    def is_from_bot(self, message: Message) -> bool:
        return message.author_id == self.env.backend.bot_user.id

    def download(self, attachment: dict[str, Any]) -> bytes:
        return self.env.backend.cdn.get(attachment["url"]) or b""

    def name_of(self, user_id: int) -> str:
        user = self.env.backend.users.get(user_id)
        return user.name if user else NOBODY

    def channel_name(self, channel_id: int) -> str:
        channel = self.channels.get(channel_id)
        return (channel and channel.name) or "unknown"

    def with_mentions(self, text: str) -> str:
        """Replace each name such as `@ann` with the mention that Discord's client would send."""
        names = sorted((member.name for member in self.members.values()), key=len, reverse=True)
        mention = rf"(?<![\w<])@({'|'.join(map(re.escape, names))})(?!\w)"
        return re.sub(mention, lambda match: self.member(match[1]).mention, text, flags=re.I)

    def forget_deleted_source(self, form: InteractionResult) -> None:
        """Let a form be submitted after the message that opened it is gone, as Discord does."""
        opened = form._interaction
        if opened.source_message_id not in self.env.backend.messages.get(opened.channel_id, {}):
            opened.source_message_id = None

    async def dispatch(self, event: str) -> None:
        """Send the bot an event, and wait until it has been handled.

        simcord waits only for tasks that were started inside `_bot_scope`.
        """
        with self.env._bot_scope():
            self.env.bot.dispatch(event)
        await self.env.settle()

    def _roots(self, kind: discord.AppCommandType) -> list[dict[str, Any]]:
        roots = self.env.backend.commands[None].values()
        return [root for root in roots if root["type"] == kind.value]

    def _resolve_mentions(self, event: str, payload: Any) -> None:
        """Add the members who are mentioned in text options to an interaction, as Discord does.

        simcord does that only for options whose type is a user.
        """
        if event == "INTERACTION_CREATE":
            data = payload["data"]
            for member in self.members.values():
                if member.mention in str(data.get("options")):
                    resolved = data.setdefault("resolved", {})
                    resolve_handle(member, member, resolved, channel_id=int(payload["channel_id"]))

    def _next_id(self) -> int:
        """Make an id that holds the present time, as Discord's ids do.

        simcord's own ids repeat in every run, and the bot refuses an id that it has seen.
        """
        if self._chosen_ids:
            return self._chosen_ids.pop()
        now = discord.utils.time_snowflake(datetime.now(UTC))
        self._last_id = max(self._last_id + 1, now)
        return self._last_id
