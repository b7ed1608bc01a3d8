"""Answers one interaction in time, by whichever of Discord's methods is still available."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import aiohttp
import discord
from msgspec.structs import replace

from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.ui.kit import wire
from bot.ui.kit.message import Form, Message

log = logging.getLogger(__name__)

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
"""The errors that mean that a request did not get through to Discord."""
ON_PARTY = "on_party"
"""Where `@slash` stores `on_party` in a command's `extras`. A group's extras can hold it too."""

# Discord wants a first response within 3 seconds, which include the time on the network.
_DEFER_AFTER = 1.5
_ALREADY_ANSWERED = 40060


def caller_of(interaction: discord.Interaction) -> Caller:
    channel, command = interaction.channel, interaction.command
    group = getattr(command, "parent", None)
    return Caller(
        interaction.user.id,
        interaction.guild_id or 0,
        interaction.channel_id or 0,
        interaction.user.display_name,
        bool(interaction.guild_id) and interaction.permissions.manage_guild,
        interaction.id,
        parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
        reaches_party=any(each.extras.get(ON_PARTY) for each in (command, group) if each),
    )


class Responder:
    """Sends the replies to one interaction, and defers it if the first reply is slow.

    `private` says whether the reply is expected to be private. Deferring has to choose that before
    the reply is known.
    """

    def __init__(self, interaction: discord.Interaction, *, private: bool) -> None:
        self.interaction = interaction
        self.caller = caller_of(interaction)
        self.private = private
        self.posted = False
        """Whether a public reply has pushed the tracker further up the channel."""
        # This is None while no placeholder is showing.
        self._placeholder_private: bool | None = None
        self._lock = asyncio.Lock()
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(_DEFER_AFTER, self._defer_now)

    def at_fight(self, fight_id: int, *, once: bool = False) -> Caller:
        """Point the caller at the fight that a button was made for.

        With `once`, the clicked message can change the fight only one time.
        """
        clicked = self.interaction.message
        receipt = clicked.id if once and clicked else self.interaction.id
        self.caller = replace(self.caller, fight_id=fight_id, receipt=receipt)
        return self.caller

    @property
    def form_values(self) -> dict[str, str]:
        """The text in each box of a submitted form, by its key. Blank boxes are left out."""
        form: Any = self.interaction.data
        boxes = (label["component"] for label in form["components"])
        return {box["custom_id"]: box["value"] for box in boxes if (box.get("value") or "").strip()}

    async def defer(self) -> None:
        """Show Discord's "thinking" placeholder, unless the interaction is already answered."""
        async with self._lock:
            if not self.interaction.response.is_done():
                with suppress(*UNDELIVERED):
                    await self.interaction.response.defer(ephemeral=self.private, thinking=True)
                    self._placeholder_private = self.private

    async def send(self, message: Message) -> int | None:
        """Send a message and return its id, or None if it could not be delivered."""
        async with self._lock:
            self._timer.cancel()
            self.posted |= not message.private
            try:
                return await self._respond(message)
            except UNDELIVERED as error:
                log.warning("A reply did not get through: %s", _without_token(error))
                if message.private or getattr(error, "code", 0) == _ALREADY_ANSWERED:
                    return None
            # The command has taken effect, so try to post its reply as an ordinary message.
            with suppress(*UNDELIVERED):
                channel = self.interaction.client.get_partial_messageable(self.caller.channel_id)
                return (await channel.send(**wire.to_send(message))).id
            return None

    async def replace(self, message: Message) -> None:
        """Replace the clicked message if both messages are private. Otherwise send a new one."""
        clicked, edit = self.interaction.message, self.interaction.response.edit_message
        in_place = clicked and clicked.flags.ephemeral and message.private
        if not (in_place and await self._respond_first(lambda: edit(**wire.to_edit(message)))):
            await self.send(message)

    async def retire_controls(self) -> None:
        """Remove the buttons and selects from the clicked message."""
        edit = self.interaction.response.edit_message
        await self._respond_first(lambda: edit(**wire.WITHOUT_CONTROLS))

    async def show(self, form: Form) -> None:
        modal = wire.to_modal(form)
        if not await self._respond_first(lambda: self.interaction.response.send_modal(modal)):
            raise Refusal("The bot was too slow to open the form. Press the button again.")

    async def close(self) -> None:
        self._timer.cancel()
        if self._deferring:
            await self._deferring

    def _defer_now(self) -> None:
        self._deferring = asyncio.create_task(self.defer())

    async def _respond_first(self, respond: Callable[[], Awaitable[object]]) -> bool:
        """Call `respond` if nothing has been sent yet, and return whether that succeeded."""
        async with self._lock:
            if not self.interaction.response.is_done():
                with suppress(*UNDELIVERED):
                    await respond()
                    return True
            return False

    async def _respond(self, message: Message) -> int | None:
        interaction, private = self.interaction, message.private
        if not interaction.response.is_done():
            sent = await interaction.response.send_message(
                ephemeral=private, **wire.to_send(message)
            )
            return sent.message_id
        placeholder_private, self._placeholder_private = self._placeholder_private, None
        # An edit notifies nobody, so a message that must ping goes as a follow-up.
        if placeholder_private == private and not message.pings:
            return (await interaction.edit_original_response(**wire.to_edit(message))).id
        if placeholder_private is not None:
            # Otherwise the follow-up would replace the placeholder, and have the same audience.
            await interaction.edit_original_response(content="…")
        follow_up = await interaction.followup.send(
            ephemeral=private, wait=True, **wire.to_send(message)
        )
        if placeholder_private is not None:
            with suppress(*UNDELIVERED):
                await interaction.delete_original_response()
        return int(follow_up.id)


def _without_token(error: Exception) -> str:
    """Describe an error safely. aiohttp may quote a URL that holds the interaction's token."""
    return str(error) if isinstance(error, discord.HTTPException) else type(error).__name__
