"""Send Discord the slash commands only when they changed: it allows 200 creations a day."""

import asyncio
import hashlib
import json
import logging
import time
from typing import Any

import discord
from discord import app_commands

from bot.storage import synced
from bot.storage.database import Database

log = logging.getLogger(__name__)

_CLAIM_SECONDS = 30


async def sync_commands(
    tree: app_commands.CommandTree[Any], database: Database, guild_id: int | None, *, force: bool
) -> None:
    guild = discord.Object(guild_id) if guild_id else None
    if guild:
        tree.copy_global_to(guild=guild)
    commands = [command.to_dict(tree) for command in tree.get_commands(guild=guild)]
    commands.sort(key=lambda command: command["name"])
    digest = hashlib.sha256(json.dumps(commands, sort_keys=True).encode()).hexdigest()
    scope = f"{tree.client.application_id}/{guild_id or 'global'}"

    while not force:
        now = int(time.time())
        claim = await synced.claim(database, scope, digest, now=now, seconds=_CLAIM_SECONDS)
        if claim == "synced":
            log.info("The commands have not changed")
            return
        if claim == "yours":
            break
        await asyncio.sleep(0.25)
    try:
        await tree.sync(guild=guild)
    except BaseException:
        await synced.forget(database, scope)
        raise
    await synced.remember(database, scope, digest)
    where = f"server {guild_id}" if guild_id else "every server"
    log.info("Synced %d commands to %s", len(commands), where)
