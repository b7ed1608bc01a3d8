"""The bot itself: the same class on Discord and at the practice table."""

import logging

import discord
from discord.ext import commands

import bot.cogs
from bot.dice import DiceSource
from bot.hosting.settings import Settings
from bot.hosting.sync import sync_commands
from bot.storage.database import Database
from bot.storage.migrate import migrate

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


class Swordbreaker(commands.AutoShardedBot):
    """`force_sync` is for a Discord that has forgotten what the database says it was sent."""

    def __init__(self, settings: Settings, dice: DiceSource, *, force_sync: bool = False) -> None:
        self.settings = settings
        self.database = Database(settings.database_url)
        self.desk = None
        self._dice = dice
        self._force_sync = force_sync
        super().__init__(
            # There are no text commands; any other prefix warns of a missing intent.
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
            shard_count=settings.shard_count,
            shard_ids=list(settings.shards),
        )

    async def setup_hook(self) -> None:
        await migrate(self.database)
        self.desk = await bot.cogs.install(self, self.database, self._dice)
        await sync_commands(
            self.tree, self.database, self.settings.guild_id, force=self._force_sync
        )

    async def release(self) -> None:
        """Free all that `setup_hook` took, without touching the gateway."""
        desk, self.desk = self.desk, None
        try:
            if desk:
                await desk.close()
        finally:
            await self.database.close()

    async def close(self) -> None:
        try:
            await self.release()
        finally:
            await super().close()
