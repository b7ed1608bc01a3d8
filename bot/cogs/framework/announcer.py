"""Sends the reply to a command, and removes the buttons of questions that have closed."""

from collections.abc import Callable, Mapping, Sequence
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
    """A private message that shows a question.

    Only the webhook of its own interaction can edit it, and only for 15 minutes.
    """

    serial: int
    message_id: int
    webhook: discord.Webhook


class Announcer:
    def __init__(
        self, database: Database, trackers: Trackers, link: Callable[[Message], Message]
    ) -> None:
        self._link = link
        self._database = database
        self._trackers = trackers
        self._private_copies: Recent[list[_Copy]] = Recent()

    async def announce(
        self, responder: Responder, report: Report, *, secret: bool, buttons: Sequence[Button] = ()
    ) -> None:
        """Send the reply to a command. `Feature.announce` explains the keywords."""
        fight, interaction = report.view.fight, responder.interaction
        if not fight.between:
            # A tracker that moved for a hidden fighter's undo would show that there is one.
            rewound = report.entries[0].kind in ("undo", "redo") and not report.backstage
            afresh = rewound or replies.new_turn(report)
            self._trackers.outdate(responder, report.view, afresh=afresh)
        is_gm = Access(fight, responder.caller).is_gm
        for_gm = is_gm and (report.backstage or (secret and fight.rules.secrets == "on"))
        private = for_gm or report.entries[0].kind == "wait"
        if report.backstage:
            self._trackers.count_chatter(responder.caller.channel_id, -1)
        edited_click = interaction.response.type is discord.InteractionResponseType.message_update
        last_id, by = None, responder.caller.user_id
        for message in replies.messages(report, for_gm=for_gm, by=by, buttons=buttons):
            message.private = private
            last_id = await responder.send(message)
        if is_gm and (aside := replies.renumbered(report)):
            await responder.send(aside)
        # The tracker counts this reply through the fight's history, so do not count it twice.
        responder.posted = False
        retired = interaction.message.id if edited_click and interaction.message else None
        await self._retire_copies(report, retired)
        if private and replies.asks(report):
            self.remember_copy(responder, report.view.id, fight, last_id)
        posted = _asked_in(report, last_id) if replies.asks(report) and not private else {}
        closes_question = any(entry.kind in ("answer", "undo") for entry in report.entries)
        if posted or closes_question or fight.ended:
            caller = replace(responder.caller, fight_id=report.view.id)
            await self._retire_public(interaction.client, caller, posted, retired)

    async def post(
        self, client: discord.Client, caller: Caller, report: Report, messages: list[Message]
    ) -> None:
        """Post messages that answer no interaction. The caller must handle Discord's errors."""
        channel, posted = client.get_partial_messageable(caller.channel_id), {}
        for message in messages:
            sent = await channel.send(**wire.to_send(self._link(message)))
            # A message with a select is the question, because no other has one.
            if any(isinstance(row, Select) for row in message.rows):
                posted = _asked_in(report, sent.id)
        await self._retire_copies(report)
        await self._retire_public(client, caller, posted)

    def remember_copy(
        self, responder: Responder, fight_id: int, fight: Fight, message_id: int | None
    ) -> None:
        """Remember a private copy of the open question, so that its buttons are removed later."""
        if message_id and fight.pending:
            copy = _Copy(fight.pending.serial, message_id, responder.interaction.followup)
            copies = [*self._private_copies.get(fight_id, ()), copy]
            self._private_copies.keep(fight_id, copies[-_MOST_COPIES:])

    async def _retire_copies(self, report: Report, retired: int | None = None) -> None:
        """Remove the buttons from the private copies of closed questions.

        `retired` is the id of a message that has lost its buttons already.
        """
        fight, copies = report.view.fight, self._private_copies.pop(report.view.id, [])
        serial = fight.pending.serial if fight.pending and not fight.ended else None
        if still_open := [copy for copy in copies if copy.serial == serial]:
            self._private_copies.keep(report.view.id, still_open)
        for copy in copies:
            if copy.serial != serial and copy.message_id != retired:
                with suppress(*UNDELIVERED):
                    await copy.webhook.edit_message(copy.message_id, **wire.WITHOUT_CONTROLS)

    async def _retire_public(
        self,
        client: discord.Client,
        caller: Caller,
        posted: Mapping[int, int],
        retired: int | None = None,
    ) -> None:
        """Record newly `posted` questions, and remove the buttons from closed ones.

        A failure does no harm, because the buttons of a closed question only give a refusal.
        """
        channel = client.get_partial_messageable(caller.channel_id)
        with suppress(Refusal, StorageFailure):
            for message_id in await question_messages.sweep(self._database, caller, posted):
                if message_id != retired:
                    with suppress(*UNDELIVERED):
                        await channel.get_partial_message(message_id).edit(**wire.WITHOUT_CONTROLS)


def _asked_in(report: Report, message_id: int | None) -> dict[int, int]:
    """Map the id of the message that asks the open question to that question's serial number."""
    pending = report.view.fight.pending
    return {message_id: pending.serial} if message_id and pending else {}
