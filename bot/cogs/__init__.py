"""Slash commands and clicks: read the options, call a service, send what `ui` made."""

from discord.ext import commands

from bot.cogs.advice.odds import Odds
from bot.cogs.fight.attacks import Attacks
from bot.cogs.fight.battlefield import Battlefield
from bot.cogs.fight.buttons import Buttons
from bot.cogs.fight.care import Care
from bot.cogs.fight.effects import Effects
from bot.cogs.fight.fight_commands import FightCommands
from bot.cogs.fight.forms import Forms
from bot.cogs.fight.joining import Joining
from bot.cogs.fight.setting_up import SettingUp
from bot.cogs.fight.turns import Turns
from bot.cogs.framework.dispatcher import Dispatcher
from bot.cogs.help.reference import Reference
from bot.cogs.library.abilities import Abilities
from bot.cogs.library.sheets import Bestiary, Characters
from bot.cogs.party.party_commands import Party
from bot.cogs.privacy.data import Data
from bot.cogs.rolls.rolling import Rolling
from bot.cogs.tracker.deadlines import Deadlines

FEATURES = (
    FightCommands,
    Joining,
    Turns,
    Attacks,
    Effects,
    Battlefield,
    Care,
    Party,
    Abilities,
    Buttons,
    Forms,
    SettingUp,
    Rolling,
    Odds,
    Characters,
    Bestiary,
    Reference,
    Data,
)


async def install(client: commands.AutoShardedBot, dispatcher: Dispatcher) -> None:
    client.tree.error(dispatcher.on_command_failure)
    await client.add_cog(dispatcher)
    await client.add_cog(Deadlines(client, dispatcher))
    for feature in FEATURES:
        await client.add_cog(feature(dispatcher))
