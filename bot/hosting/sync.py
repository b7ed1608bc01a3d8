"""Sends the slash commands to Discord only when they change, since it limits their creation.

The limit is 200 commands a day.
"""

import asyncio
import hashlib
import json
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import discord
from discord import app_commands

from bot.cogs.framework.invite import invite_link
from bot.hosting.login import wait_asked
from bot.hosting.settings import BadSetting
from bot.refusal import Refusal
from bot.storage.database import Database
from bot.storage.queries import synced_commands
from bot.ui.kit.text import clip

log = logging.getLogger(__name__)

Tree = app_commands.CommandTree[Any]

_CLAIM_SECONDS = 30
_GLOBAL = "global"


async def sync_commands(
    tree: Tree, database: Database, guild_id: int | None, *, force: bool
) -> list[app_commands.AppCommand]:
    """Bring Discord's list of commands up to date, and return that list."""
    try:
        with _only_supported_installs(tree):
            listed = await _send(tree, database, guild_id, force)
        await _clear_other_servers(tree, database, guild_id)
        return listed
    except (discord.HTTPException, discord.RateLimited) as error:
        if isinstance(error, discord.DiscordServerError):
            raise
        raise _refusal(tree, guild_id, error) from None


@contextmanager
def _only_supported_installs(tree: Tree) -> Iterator[None]:
    """Hide the commands' install options during a sync, if the application has no user install.

    Discord refuses all the commands if one of them names an option that the application lacks.
    """
    application = tree.client.application
    declared = [
        (command, command.allowed_installs, command.allowed_contexts)
        for command in tree.get_commands()
    ]
    if not (application and application.user_integration_config):
        for command, _, _ in declared:
            command.allowed_installs = command.allowed_contexts = None
    try:
        yield
    finally:
        for command, installs, contexts in declared:
            command.allowed_installs, command.allowed_contexts = installs, contexts


async def _send(
    tree: Tree, database: Database, guild_id: int | None, force: bool
) -> list[app_commands.AppCommand]:
    guild = discord.Object(guild_id) if guild_id else None
    if guild:
        tree.copy_global_to(guild=guild)
    commands = [command.to_dict(tree) for command in tree.get_commands(guild=guild)]
    commands.sort(key=lambda command: command["name"])
    digest = hashlib.sha256(json.dumps(commands, sort_keys=True).encode()).hexdigest()
    scope = f"{tree.client.application_id}/{guild_id or _GLOBAL}"

    while not force:
        now = int(time.time())
        claim = await synced_commands.claim(
            database, scope, digest, now=now, seconds=_CLAIM_SECONDS
        )
        if claim == "synced":
            listed = await _fetch(tree, guild)
            # A server loses its commands if it removes the bot, even while the bot is stopped.
            if listed == []:
                break
            log.info("The commands have not changed")
            return listed or []
        if claim == "yours":
            break
        await asyncio.sleep(0.25)
    try:
        listed = await tree.sync(guild=guild)
    except BaseException:
        await synced_commands.mark_unknown(database, scope)
        raise
    await synced_commands.remember(database, scope, digest)
    where = f"server {guild_id}" if guild_id else "every server"
    log.info("Synced %d commands to %s", len(commands), where)
    return listed


async def _fetch(tree: Tree, guild: discord.Object | None) -> list[app_commands.AppCommand] | None:
    """Return the commands that Discord has, or None if it will not say. The bot can do without."""
    with suppress(discord.HTTPException, discord.RateLimited):
        return await tree.fetch_commands(guild=guild)
    return None


async def _clear_other_servers(tree: Tree, database: Database, guild_id: int | None) -> None:
    """Remove commands that were synced to a single server earlier, or it lists them twice."""
    prefix = f"{tree.client.application_id}/"
    for scope in await synced_commands.scopes(database, prefix):
        where = scope.removeprefix(prefix)
        if where == _GLOBAL and guild_id:
            # Clearing these would remove the commands from every other server.
            log.warning(
                "The commands are also synced to every server, so server %d lists them twice "
                "until DISCORD_GUILD_ID is unset. Develop with an application of its own",
                guild_id,
            )
        elif where not in (_GLOBAL, str(guild_id)):
            # A server that has removed the bot has lost its commands too.
            with suppress(discord.Forbidden, discord.NotFound):
                await tree.sync(guild=discord.Object(int(where)))
                log.info("Cleared the commands that were synced to server %s alone", where)
            await synced_commands.forget(database, scope)


def _refusal(
    tree: Tree, guild_id: int | None, error: discord.HTTPException | discord.RateLimited
) -> Refusal:
    if guild_id and isinstance(error, discord.Forbidden | discord.NotFound):
        return BadSetting(
            "The bot is not on the server in DISCORD_GUILD_ID. Correct that setting, or invite "
            f"the bot with {invite_link(tree.client.application_id)}"
        )
    if wait := wait_asked(error):
        return Refusal(
            f"Discord takes no more changes to the commands for now (429). Wait {wait}, and start "
            "the bot again without --sync."
        )
    said = clip(" ".join(str(error).split()), 400)
    return Refusal(
        f"Discord refused the commands ({said}). In the Developer Portal, check on the "
        "Installation page that Guild Install is ticked. If it is, this is a bug in Swordbreaker: "
        "report it with this message."
    )
