"""Slash commands and clicks: read the options, call a service, send what `ui` made."""

from discord.ext import commands

from bot.cogs.abilities import Abilities
from bot.cogs.acting import Acting
from bot.cogs.battlefield import Battlefield
from bot.cogs.buttons import Buttons
from bot.cogs.care import Care
from bot.cogs.data import Data
from bot.cogs.deadlines import Deadlines
from bot.cogs.desk import Desk
from bot.cogs.effects import Effects
from bot.cogs.fight import FightCommands
from bot.cogs.forms import Forms
from bot.cogs.joining import Joining
from bot.cogs.odds import Odds
from bot.cogs.party import Party
from bot.cogs.reference import Reference
from bot.cogs.rolling import Rolling
from bot.cogs.setting_up import SettingUp
from bot.cogs.sheets import Bestiary, Characters
from bot.cogs.turns import Turns

FEATURES = (
    FightCommands,
    Joining,
    Turns,
    Acting,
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


async def install(client: commands.AutoShardedBot, desk: Desk) -> None:
    client.tree.error(desk.on_command_failure)
    await client.add_cog(desk)
    await client.add_cog(Deadlines(client, desk))
    for feature in FEATURES:
        await client.add_cog(feature(desk))
