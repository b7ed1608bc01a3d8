"""Receives every command and click, runs each only once, and turns any failure into a reply."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.framework.announcer import Announcer
from bot.cogs.framework.gate import Gate, Lateness
from bot.cogs.framework.recent import Recent
from bot.cogs.framework.responder import Responder
from bot.cogs.tracker.trackers import Trackers
from bot.dice import DiceSource
from bot.refusal import Refusal
from bot.services.formats.documents import DamagedDocument
from bot.services.worker import Workers
from bot.storage.database import Database, StorageFailure, guarded_by
from bot.ui.kit.command_mentions import with_mentions
from bot.ui.kit.message import PREFIX, Message
from bot.ui.kit.refusals import APOLOGY, refusal

log = logging.getLogger(__name__)

Handler = Callable[..., Awaitable[None]]

DOUBLE_CLICK = 1.0
"""Two presses within this many seconds may be one double click."""

_OUTDATED = "The bot has changed since Discord showed you that. Reload Discord and try again."


class Dispatcher(commands.Cog):
    def __init__(
        self,
        database: Database,
        dice: DiceSource,
        tracker_pause: float,
        double_click: float = DOUBLE_CLICK,
    ) -> None:
        self.double_click = double_click
        self.command_ids: dict[str, int] = {}
        """The id that Discord has given to each top-level command, by its name."""
        self.command_names: set[str] = set()
        """The full name of each command that can be run, such as `fight add`."""
        self.database = database
        self.dice = dice
        self.workers = Workers()
        self.trackers = Trackers(database, tracker_pause, self.link)
        self.announcer = Announcer(database, self.trackers, self.link)
        self.clicks: dict[str, tuple[Handler, bool]] = {}
        self._lateness = Lateness()
        self._seen: Recent[None] = Recent()
        self._serving: set[asyncio.Task[object]] = set()
        self._closing = False

    async def serve(
        self,
        interaction: discord.Interaction,
        work: Callable[[Responder], Awaitable[None]],
        *,
        private: bool = False,
    ) -> None:
        """Run `work` for an interaction, answer any failure, and then update the tracker.

        `private` says whether a slow reply is deferred privately.
        """
        if not self.first_time(interaction.id):
            return
        blocked = self.trackers.blocked.should_skip(interaction.channel_id or 0, interaction)
        responder = Responder(interaction, private=private, blocked=blocked, link=self.link)
        gate = Gate(responder, late=self._lateness.looks_late(interaction))
        task = asyncio.current_task()
        assert task
        self._serving.add(task)
        task.add_done_callback(self._serving.discard)
        with self.trackers.in_hand(responder):
            try:
                if self._closing:
                    raise Refusal("The bot is restarting, so nothing changed. Try again shortly.")
                with guarded_by(gate):
                    await work(responder)
            except Refusal as reason:
                if isinstance(reason, DamagedDocument):
                    where = responder.caller.channel_id
                    log.error("A document for channel %d is damaged: %s", where, reason.cause)
                await responder.send(refusal(reason))
            except StorageFailure as failure:
                log.error("%s", failure.for_host(str(self.database.address)))
                await responder.send(refusal(failure))
            except Exception:
                log.exception("A command failed")
                await responder.send(refusal(APOLOGY))
            finally:
                await responder.close()
        if responder.posted:
            self.trackers.count_chatter(responder.caller.channel_id)
        await self.trackers.catch_up(responder.caller.channel_id)

    def link(self, message: Message) -> Message:
        """Make the commands that a message names clickable, if Discord has given their ids."""
        return with_mentions(message, self._id_of)

    def _id_of(self, name: str) -> int | None:
        return self.command_ids.get(name.split()[0]) if name in self.command_names else None

    def first_time(self, snowflake: int) -> bool:
        """Remember a Discord id, and return whether it is new to this process.

        A change to a fight is also guarded by a receipt in the database, which survives a restart.
        """
        if snowflake in self._seen:
            return False
        self._seen.keep(snowflake, None)
        return True

    def add_click(self, handler: Handler, verb: str, private: bool) -> None:
        if verb in self.clicks:
            raise ValueError(f"The control {verb!r} has two @click handlers.")
        self.clicks[verb] = handler, private

    async def drain(self, seconds: float) -> None:
        """Refuse new commands, and wait up to `seconds` for the running ones to finish."""
        self._closing = True
        if self._serving:
            await asyncio.wait(set(self._serving), timeout=seconds)

    async def cog_unload(self) -> None:
        await self.workers.close()

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Send a click on a button or a select, or a submitted form, to its handler."""
        data: dict[str, object] = dict(interaction.data or {})
        prefix, _, rest = str(data.get("custom_id", "")).partition(":")
        if prefix != PREFIX:
            return
        verb, *arguments = rest.split(":")
        chosen = data.get("values")
        arguments += chosen if isinstance(chosen, list) else []
        handler, private = self.clicks.get(verb, (_outdated, True))
        await self.serve(
            interaction, lambda responder: _call(handler, responder, arguments), private=private
        )

    async def on_command_failure(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        """Answer a command that failed before it reached `serve`."""
        log.error("A command could not be run", exc_info=error)
        if interaction.type is discord.InteractionType.application_command:
            await self.serve(interaction, _outdated, private=True)


async def _call(handler: Handler, responder: Responder, arguments: list[str]) -> None:
    """Call a click's handler, with each argument as the type that its parameter asks for."""
    signature = inspect.signature(handler)
    call = signature.bind(responder, *arguments)
    for name, text in call.arguments.items():
        if signature.parameters[name].annotation is int:
            call.arguments[name] = int(text)
    if "fight_id" in call.arguments:
        responder.at_fight(call.arguments["fight_id"])
    await handler(*call.args)


async def _outdated(responder: Responder, *_: str) -> None:
    raise Refusal(_OUTDATED)
