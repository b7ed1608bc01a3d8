"""Slash commands and clicks. Each reads its options, calls a service, and sends what `ui` made."""

import importlib
import pkgutil

from discord import app_commands
from discord.ext import commands

from bot.cogs.framework.dispatcher import Dispatcher
from bot.cogs.framework.feature import Feature
from bot.cogs.tracker.deadlines import Deadlines
from bot.ui.kit.message import Control


def features() -> list[type[Feature]]:
    """Find every `Feature` in this package, except those that another one inherits from."""
    found = [
        member
        for module in pkgutil.walk_packages(__path__, f"{__name__}.")
        for member in vars(importlib.import_module(module.name)).values()
        if isinstance(member, type) and issubclass(member, Feature)
    ]
    return [feature for feature in dict.fromkeys(found) if not feature.__subclasses__()]


async def install(client: commands.AutoShardedBot, dispatcher: Dispatcher) -> None:
    """Add every cog to the client, and check that every control has a handler."""
    client.tree.error(dispatcher.on_command_failure)
    await client.add_cog(dispatcher)
    await client.add_cog(Deadlines(client, dispatcher))
    for feature in features():
        await client.add_cog(cog := feature(dispatcher))
        # discord.py does not find a right-click command in a cog by itself.
        for member in vars(cog).values():
            if isinstance(member, app_commands.ContextMenu):
                client.tree.add_command(member)
    if unhandled := Control.declared.keys() - dispatcher.clicks.keys():
        raise ValueError(f"These controls have no @click handler: {', '.join(sorted(unhandled))}.")
