"""One interaction, answered in time and by whatever way is still open."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import aiohttp
import discord
from msgspec.structs import replace

from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.ui.kit import wire
from bot.ui.kit.message import Form, Message

log = logging.getLogger(__name__)

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)

# Discord allows 3 seconds, and the trips there and back count against them.
_DEFER_AFTER = 1.5
_ALREADY_ANSWERED = 40060
_BETWEEN_FIGHTS = {
    *("hit", "heal", "repair", "condition", "save", "use"),
    *("answer", "policy", "undo", "redo", "party"),
}


def caller_of(interaction: discord.Interaction) -> Caller:
    channel = interaction.channel
    data: dict[str, object] = dict(interaction.data or {})
    return Caller(
        interaction.user.id,
        interaction.guild_id or 0,
        interaction.channel_id or 0,
        interaction.user.display_name,
        bool(interaction.guild_id) and interaction.permissions.manage_guild,
        interaction.id,
        parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
        reaches_party=data.get("name") in _BETWEEN_FIGHTS,
    )


class Responder:
    """`private` is the best guess at the reply, which deferring has to commit to."""

    def __init__(self, interaction: discord.Interaction, *, private: bool) -> None:
        self.interaction = interaction
        self.caller = caller_of(interaction)
        self.private = private
        self.posted = False
        self._thinking: bool | None = None
        self._speaking = asyncio.Lock()
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(_DEFER_AFTER, self._defer_now)

    def at_fight(self, fight_id: str, *, once: bool = False) -> Caller:
        """For a click. With `once`, the clicked message can change the fight a single time."""
        clicked = self.interaction.message
        receipt = clicked.id if once and clicked else self.interaction.id
        self.caller = replace(self.caller, fight_id=int(fight_id), receipt=receipt)
        return self.caller

    async def defer(self) -> None:
        async with self._speaking:
            if not self.interaction.response.is_done():
                with suppress(*UNDELIVERED):
                    await self.interaction.response.defer(ephemeral=self.private, thinking=True)
                    self._thinking = self.private

    async def send(self, message: Message) -> int | None:
        """Returns the id of the message, if it got through."""
        async with self._speaking:
            self._timer.cancel()
            self.posted |= not message.private
            try:
                return await self._respond(message)
            except UNDELIVERED as error:
                log.warning("A reply did not get through: %s", _without_token(error))
                if message.private or getattr(error, "code", 0) == _ALREADY_ANSWERED:
                    return None
            # What happened has happened, so the table should hear of it.
            with suppress(*UNDELIVERED):
                channel = self.interaction.client.get_partial_messageable(self.caller.channel_id)
                return (await channel.send(**wire.to_send(message))).id
            return None

    async def replace(self, message: Message) -> None:
        """Put this in place of the clicked message, if both are private; else send it."""
        clicked, edit = self.interaction.message, self.interaction.response.edit_message
        in_place = clicked and clicked.flags.ephemeral and message.private
        if not (in_place and await self._first(lambda: edit(**wire.to_edit(message)))):
            await self.send(message)

    async def retire_controls(self) -> None:
        edit, silent = self.interaction.response.edit_message, discord.AllowedMentions.none()
        await self._first(lambda: edit(view=None, allowed_mentions=silent))

    async def show(self, form: Form) -> None:
        if not await self._first(lambda: self.interaction.response.send_modal(wire.to_modal(form))):
            raise Refusal("The bot was too slow to open the form. Press the button again.")

    async def close(self) -> None:
        self._timer.cancel()
        if self._deferring:
            await self._deferring

    def _defer_now(self) -> None:
        self._deferring = asyncio.create_task(self.defer())

    async def _first(self, respond: Callable[[], Awaitable[object]]) -> bool:
        """Something that only a first response can do. Returns whether it was done."""
        async with self._speaking:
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
        thinking, self._thinking = self._thinking, None
        # An edit notifies nobody, so a message that must ping goes as a follow-up.
        if thinking == private and not message.pings:
            return (await interaction.edit_original_response(**wire.to_edit(message))).id
        if thinking is not None:
            # The first follow-up would take the placeholder's place, and its audience with it.
            await interaction.edit_original_response(content="…")
        follow_up = await interaction.followup.send(
            ephemeral=private, wait=True, **wire.to_send(message)
        )
        if thinking is not None:
            with suppress(*UNDELIVERED):
                await interaction.delete_original_response()
        return int(follow_up.id)


def _without_token(error: Exception) -> str:
    """aiohttp's errors may quote the URL, which holds the interaction's token."""
    return str(error) if isinstance(error, discord.HTTPException) else type(error).__name__
