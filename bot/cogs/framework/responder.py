"""Answers one interaction in time, by whichever of Discord's methods is still available."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import aiohttp
import discord
from msgspec.structs import replace

from bot.cogs.framework import permissions
from bot.refusal import Refusal
from bot.rules.sheets.names import listed
from bot.services.caller import Caller
from bot.ui.kit import wire
from bot.ui.kit.message import Form, Message
from bot.ui.kit.text import CONTENT, escape, length

log = logging.getLogger(__name__)

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
"""The errors that mean that a request did not get through to Discord."""
ON_PARTY = "on_party"
"""Where `@slash` stores `on_party` in a command's `extras`. A group's extras can hold it too."""

# Discord wants a first response within 3 seconds, which include the time on the network.
_DEFER_AFTER = 1.5
_ALREADY_ANSWERED, _EXPIRED = 40060, 10062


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
    the reply is known. `blocked` says that Discord has lately refused the bot's posts here.
    `link` turns the commands that a message names into mentions.

    Discord shows the response to a click as a reply to the clicked message, which may be private
    or soon deleted. So a click's public answer is posted in the channel instead, where allowed.
    """

    def __init__(
        self,
        interaction: discord.Interaction,
        *,
        private: bool,
        blocked: bool = False,
        link: Callable[[Message], Message] = lambda message: message,
    ) -> None:
        self._link = link
        self.interaction = interaction
        self.caller = caller_of(interaction)
        self.private = private
        self.posted = False
        """Whether a public reply has pushed the tracker further up the channel."""
        self.expired = False
        """Whether Discord has told the member that the interaction failed."""
        self._stands_alone = bool(interaction.message) and not (
            blocked
            or permissions.is_user_install(interaction)
            or permissions.bot_lacks(interaction)
        )
        self._signed = False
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
        """What was typed or chosen in a submitted form, by key. Blanks and files are left out."""
        form: Any = self.interaction.data
        boxes = (label["component"] for label in form["components"])
        values = {
            box["custom_id"]: box.get("value") or "".join(box.get("values") or ())
            for box in boxes
            if box["type"] != discord.ComponentType.file_upload.value
        }
        return {key: value for key, value in values.items() if value.strip()}

    @property
    def form_file(self) -> discord.Attachment | None:
        """The file that was uploaded in a submitted form, if there is one."""
        form: Any = self.interaction.data
        for file in form.get("resolved", {}).get("attachments", {}).values():
            return discord.Attachment(data=file, state=self.interaction._state)
        return None

    def require_permissions(self) -> None:
        """Refuse a click by a member who could not have typed a command here."""
        if missing := permissions.member_lacks(self.interaction):
            raise Refusal(f"You need the permission {listed(missing)} here, so nothing changed.")

    async def acknowledge(self) -> bool:
        """Tell Discord that the interaction has arrived, and return whether it was still open."""
        if self.interaction.message:
            await self._respond_first(self.interaction.response.defer)
        await self.defer()
        return self.interaction.response.is_done()

    async def defer(self) -> None:
        """Show Discord's "thinking" placeholder, unless the interaction is already answered."""
        private = self.private or self._stands_alone

        async def think() -> None:
            await self.interaction.response.defer(ephemeral=private, thinking=True)
            self._placeholder_private = private

        await self._respond_first(think)

    async def send(self, message: Message) -> int | None:
        """Send a message and return its id, or None if it could not be delivered."""
        message = self._link(message)
        if not message.private and permissions.member_lacks(self.interaction):
            message = replace(message, private=True)
        self.posted |= not message.private
        if self._stands_alone and not message.private:
            await self.acknowledge()
            if message_id := await self._post(message):
                with suppress(*UNDELIVERED):
                    if await self._end_placeholder():
                        await self.interaction.delete_original_response()
                return message_id
            self._stands_alone = False
        async with self._lock:
            self._timer.cancel()
            try:
                return await self._respond(message)
            except UNDELIVERED as error:
                log.warning("A reply did not get through: %s", _without_token(error))
                if message.private or getattr(error, "code", 0) == _ALREADY_ANSWERED:
                    return None
            # The command has taken effect, so the table must still hear of it.
            return await self._post(message)

    async def replace(self, message: Message) -> None:
        """Replace the clicked message if both messages are private. Otherwise send a new one."""
        clicked = self.interaction.message
        in_place = clicked and clicked.flags.ephemeral and message.private
        if not (in_place and await self._edit_clicked(wire.to_edit(self._link(message)))):
            await self.send(message)

    async def retire_controls(self) -> None:
        """Remove the buttons and selects from the clicked message."""
        await self._edit_clicked(wire.WITHOUT_CONTROLS)

    async def show(self, form: Form) -> None:
        self.require_permissions()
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
            if self.interaction.response.is_done() or self.expired:
                return False
            try:
                await respond()
            except UNDELIVERED as error:
                self.expired = getattr(error, "code", 0) == _EXPIRED
                return False
            return True

    async def _edit_clicked(self, changes: dict[str, Any]) -> bool:
        """Edit the clicked message, and return whether that was still possible."""
        response = self.interaction.response
        if response.type is discord.InteractionResponseType.deferred_message_update:
            with suppress(*UNDELIVERED):
                await self.interaction.edit_original_response(**changes)
                return True
        return await self._respond_first(lambda: response.edit_message(**changes))

    async def _post(self, message: Message) -> int | None:
        """Post an ordinary message. Discord does not say who caused one, so the first one does."""
        channel = self.interaction.client.get_partial_messageable(self.caller.channel_id)
        byline = f"-# By {escape(self.interaction.user.display_name)}"
        with suppress(*UNDELIVERED):
            if not self._signed:
                content = f"{byline}\n{message.content}".rstrip()
                if length(content) <= CONTENT:
                    message = replace(message, content=content)
                else:
                    await channel.send(**wire.to_send(Message(byline)))
                self._signed = True
            return (await channel.send(**wire.to_send(message))).id
        return None

    async def _end_placeholder(self) -> bool:
        """End the "thinking" state, and return whether there was a placeholder.

        Otherwise the next follow-up would replace the placeholder, and have the same audience.
        """
        showing, self._placeholder_private = self._placeholder_private is not None, None
        if showing:
            await self.interaction.edit_original_response(content="…")
        return showing

    async def _respond(self, message: Message) -> int | None:
        interaction, private = self.interaction, message.private
        if not interaction.response.is_done():
            sent = await interaction.response.send_message(
                ephemeral=private, **wire.to_send(message)
            )
            return sent.message_id
        # An edit notifies nobody, so a message that must ping goes as a follow-up.
        if self._placeholder_private == private and not message.pings:
            self._placeholder_private = None
            return (await interaction.edit_original_response(**wire.to_edit(message))).id
        had_placeholder = await self._end_placeholder()
        follow_up = await interaction.followup.send(
            ephemeral=private, wait=True, **wire.to_send(message)
        )
        if had_placeholder:
            with suppress(*UNDELIVERED):
                await interaction.delete_original_response()
        return int(follow_up.id)


def _without_token(error: Exception) -> str:
    """Describe an error safely. aiohttp may quote a URL that holds the interaction's token."""
    return str(error) if isinstance(error, discord.HTTPException) else type(error).__name__
