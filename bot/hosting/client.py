"""Defines the Discord client. The practice table uses the same class."""

import logging
import time

import discord
from discord import app_commands
from discord.ext import commands

import bot.cogs
from bot.cogs.framework.dispatcher import DOUBLE_CLICK, Dispatcher
from bot.cogs.framework.permissions import is_user_install
from bot.cogs.framework.recent import Recent
from bot.cogs.tracker import trackers
from bot.dice import DiceSource
from bot.hosting.quota import edit_quota
from bot.hosting.settings import Settings
from bot.hosting.sync import sync_commands
from bot.refusal import Refusal
from bot.services.privacy import deletion
from bot.storage.admin.migrate import migrate
from bot.storage.database import Database, StorageFailure

log = logging.getLogger(__name__)

# The bot does not use voice, so discord.py need not warn that the voice libraries are missing.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

_NOTE_ACTIVITY_SECONDS = 3600


class Swordbreaker(commands.AutoShardedBot):
    """The bot. `force_sync` sends the commands even if the database says that Discord has them."""

    def __init__(
        self,
        settings: Settings,
        dice: DiceSource,
        *,
        force_sync: bool = False,
        tracker_pause: float = trackers.PAUSE,
        double_click: float = DOUBLE_CLICK,
    ) -> None:
        self.settings = settings
        self.database = Database(settings.database_url)
        self.dispatcher = Dispatcher(self.database, dice, tracker_pause, double_click)
        self._force_sync = force_sync
        self._active: Recent[int] = Recent()
        super().__init__(
            # There are no text commands. Any other prefix makes discord.py warn about an intent.
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            http_trace=edit_quota(),
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
            shard_count=settings.shard_count,
            shard_ids=list(settings.shards),
        )

    async def prepare(self) -> None:
        """Migrate the database. Call this first, so that a bad database does not waste a login."""
        await migrate(self.database)

    async def setup_hook(self) -> None:
        await bot.cogs.install(self, self.dispatcher)
        await self._sync(force=self._force_sync)

    async def on_ready(self) -> None:
        log.info("Connected as %s, on %d servers", self.user, len(self.guilds))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Delay the deletion of a server that uses the commands without having the bot as a member.

        Its interactions are the only sign that such a server still plays.
        """
        guild_id, now = interaction.guild_id, int(time.time())
        if not guild_id or is_user_install(interaction) or self.get_guild(guild_id):
            return
        if now - self._active.get(guild_id, 0) >= _NOTE_ACTIVITY_SECONDS:
            self._active.keep(guild_id, now)
            try:
                await deletion.note_activity(self.database, guild_id, now)
            except StorageFailure:
                self._active.pop(guild_id, None)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await deletion.note_departure(self.database, guild.id, int(time.time()))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await deletion.note_departure(self.database, guild.id, None)
        # Discord drops a server's own commands when the bot is removed from it.
        if guild.id == self.settings.guild_id:
            try:
                await self._sync(force=True)
            except Refusal as reason:
                log.error("%s", reason)

    async def on_thread_join(self, thread: discord.Thread) -> None:
        if thread.is_private():
            await self.dispatcher.trackers.let_in(self, thread)

    async def _sync(self, *, force: bool) -> None:
        listed = await sync_commands(self.tree, self.database, self.settings.guild_id, force=force)
        self.dispatcher.command_ids = {command.name: command.id for command in listed}
