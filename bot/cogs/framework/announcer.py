"""Telling the table what a command did."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import discord
from msgspec import Struct
from msgspec.structs import replace

from bot.cogs.framework.recent import Recent
from bot.cogs.framework.responder import UNDELIVERED, Responder
from bot.cogs.tracker.trackers import Trackers
from bot.refusal import Refusal
from bot.rules.fight import Fight
from bot.services.caller import Caller
from bot.services.session import question_messages
from bot.services.session.access import Access
from bot.services.session.sessions import Report
from bot.storage.database import Database, StorageFailure
from bot.ui.fight import replies
from bot.ui.kit import wire
from bot.ui.kit.message import Button, Message, Select

_MOST_COPIES = 10


class _Copy(Struct):
    """A question's private message. Only its interaction can edit it, for 15 minutes."""

    serial: int
    message_id: int
    webhook: discord.Webhook


class Announcer:
    def __init__(self, database: Database, trackers: Trackers) -> None:
        self._database = database
        self._trackers = trackers
        self._private_copies: Recent[list[_Copy]] = Recent()

    async def announce(
        self, responder: Responder, report: Report, *, secret: bool, buttons: Sequence[Button] = ()
    ) -> None:
        """Send the reply to a command. `Feature.announce` explains the keywords."""
        fight, interaction = report.view.fight, responder.interaction
        if not fight.between:
            self._trackers.outdate(responder, report.view, afresh=replies.new_turn(report))
        is_gm = Access(fight, responder.caller).is_gm
        for_gm = is_gm and (report.backstage or (secret and fight.rules.secrets == "on"))
        private = for_gm or report.entries[0].kind == "wait"
        if report.backstage:
            self._trackers.count_chatter(responder.caller.channel_id, -1)
        bare = interaction.response.type is discord.InteractionResponseType.message_update
        last = None
        by = responder.caller.user_id
        for message in replies.messages(report, for_gm=for_gm, by=by, buttons=buttons):
            message.private = private
            last = await responder.send(message)
        if is_gm and (aside := replies.renumbered(report)):
            await responder.send(aside)
        # The fight's own history counts this reply.
        responder.posted = False
        done = interaction.message.id if bare and interaction.message else None
        await self._retire_copies(report, done)
        if private and replies.asks(report):
            self.note_copy(responder, report.view.id, fight, last)
        posted = _asked_in(report, last) if replies.asks(report) and not private else {}
        if posted or any(it.kind in ("answer", "undo") for it in report.entries) or fight.ended:
            caller = replace(responder.caller, fight_id=report.view.id)
            await self._sweep(interaction.client, caller, posted, done)

    async def post(
        self, client: discord.Client, caller: Caller, report: Report, messages: list[Message]
    ) -> None:
        """For what no interaction brought. Discord's errors are the caller's to handle."""
        channel, posted = client.get_partial_messageable(caller.channel_id), {}
        for message in messages:
            sent = await channel.send(**wire.to_send(message))
            # Only a question has a select.
            if any(isinstance(row, Select) for row in message.rows):
                posted = _asked_in(report, sent.id)
        await self._retire_copies(report)
        await self._sweep(client, caller, posted)

    def note_copy(
        self, responder: Responder, fight_id: int, fight: Fight, message_id: int | None
    ) -> None:
        """That private message shows the open question, and must lose its buttons with it."""
        if message_id and fight.pending:
            copy = _Copy(fight.pending.serial, message_id, responder.interaction.followup)
            copies = [*self._private_copies.get(fight_id, ()), copy]
            self._private_copies.keep(fight_id, copies[-_MOST_COPIES:])

    async def _retire_copies(self, report: Report, done: int | None = None) -> None:
        fight, copies = report.view.fight, self._private_copies.pop(report.view.id, [])
        serial = fight.pending.serial if fight.pending and not fight.ended else None
        if still_open := [it for it in copies if it.serial == serial]:
            self._private_copies.keep(report.view.id, still_open)
        for copy in copies:
            if copy.serial != serial and copy.message_id != done:
                with suppress(*UNDELIVERED):
                    await copy.webhook.edit_message(
                        copy.message_id, view=None, allowed_mentions=discord.AllowedMentions.none()
                    )

    async def _sweep(
        self,
        client: discord.Client,
        caller: Caller,
        posted: Mapping[int, int],
        done: int | None = None,
    ) -> None:
        """Closed questions lose their buttons; `done` has already. Any that stay only refuse."""
        channel = client.get_partial_messageable(caller.channel_id)
        with suppress(Refusal, StorageFailure):
            for message_id in await question_messages.sweep(self._database, caller, posted):
                if message_id != done:
                    with suppress(*UNDELIVERED):
                        await channel.get_partial_message(message_id).edit(
                            view=None, allowed_mentions=discord.AllowedMentions.none()
                        )


def _asked_in(report: Report, message_id: int | None) -> dict[int, int]:
    pending = report.view.fight.pending
    return {message_id: pending.serial} if message_id and pending else {}
