"""The `/party` commands, for characters who stay together between fights."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.fight.fight_commands import SYSTEM_CHOICES
from bot.cogs.fight.log import Logbook
from bot.cogs.fight.roster import person
from bot.cogs.fight.stock_offers import stock_offers
from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.options import ROLLS, suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.framework.suggesting import Source
from bot.services.caller import Caller
from bot.services.party import parties
from bot.services.session.access import Access
from bot.storage.database import Database
from bot.ui.fight import suggestions
from bot.ui.fight.suggestions import Filled, Offer
from bot.ui.kit.message import Control
from bot.ui.kit.text import counted
from bot.ui.library import cards
from bot.ui.party.roll_call import PAGE, roll_call

_LOG = Control("party-log")


def _in_party(offer: Callable[[Access, Filled], list[Offer]]) -> Source:
    """Make `offer` suggest from the party, even while the channel has a fight."""

    async def source(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
        return offer(Access((await parties.show(database, caller)).view.fight, caller), filled)

    return source


def _own_characters(access: Access, filled: Filled) -> list[Offer]:
    members = access.fight.fighters.values()
    return [(member.name, "") for member in members if member.owner == access.caller.user_id]


async def _parties(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    run = await parties.run_by(database, caller)
    return [(party.title, counted(len(party.fighters), "member")) for party in run]


class Party(Feature, commands.GroupCog, group_name="party", group_extras={"on_party": True}):
    """Keep a party together between fights"""

    @app_commands.choices(system=SYSTEM_CHOICES)
    @slash(
        "Make a party for this channel, with you as its GM",
        {"name": "What it is called", "system": "How traps harm it, and its fights by default"},
    )
    async def create(self, responder: Responder, name: str, system: str) -> None:
        report = await parties.create(self.database, responder.caller, name, system)
        await self.announce(responder, report)

    @slash(
        "Bring a saved character, whom the party's GM can then see and run",
        {"name": About("By default your active one", suggest(shared.characters))},
    )
    async def join(self, responder: Responder, name: str | None = None) -> None:
        await self.run(responder, parties.join, name)

    @slash(
        "Take your character out of the party, as they are",
        {"name": About("Which, if you have several there", suggest(_in_party(_own_characters)))},
    )
    async def leave(self, responder: Responder, name: str | None = None) -> None:
        await self.run(responder, parties.leave, name)

    @slash(
        "GM: add hirelings, who stay with the party and their master",
        {
            "name": About("A bestiary entry, or any name", suggest(shared.bestiary, stock_offers)),
            "count": "How many, or dice such as 1d4; they are numbered",
            "master": About(
                "Make them this member's minions", suggest(_in_party(suggestions.masters))
            ),
            "stats": shared.SHEET["stats"].description,
        },
    )
    async def hire(
        self,
        responder: Responder,
        name: str,
        count: str = "1",
        master: str | None = None,
        stats: str | None = None,
    ) -> None:
        report, meant = await parties.hire(
            self.database, self.dice, responder.caller, name, count, master, stats
        )
        await self.announce(responder, report)
        if meant:
            await responder.send(cards.not_from_the_bestiary(meant))

    @slash("Everyone's health, armor, conditions and uses left")
    async def show(self, responder: Responder) -> None:
        await responder.send(roll_call(await parties.show(self.database, responder.caller)))

    @click(PAGE, private=True)
    async def turn_page(self, responder: Responder, fight_id: int, page: int) -> None:
        message = roll_call(await parties.show(self.database, responder.caller), page)
        message.private = True
        await responder.replace(message)

    @slash(
        "GM: rest for a night, or go back to town",
        {
            "kind": "night: 1d3 hit points or 1 wound, and all uses; town: everything",
            "rolls": ROLLS,
        },
    )
    async def rest(
        self, responder: Responder, kind: Literal["night", "town"], rolls: str | None = None
    ) -> None:
        await self.run(responder, parties.rest, kind, rolls)

    @cached_property
    def _logbook(self) -> Logbook:
        return Logbook(self.database, parties.read_session, _LOG)

    @slash("What has befallen the party between fights", private=True)
    async def log(self, responder: Responder) -> None:
        await self._logbook.open(responder)

    @click(_LOG, private=True)
    async def turn_log_page(self, responder: Responder, fight_id: int, *place: str) -> None:
        await self._logbook.turn(responder, fight_id, *place)

    @slash(
        "GM: make a party of yours this channel's too",
        {"name": About("Which party", suggest(_parties))},
    )
    async def use(self, responder: Responder, name: str) -> None:
        await self.announce(responder, await parties.use(self.database, responder.caller, name))

    @slash(
        "GM: share or hand over the GM's seat. Any player can take an empty one",
        {"member": "Who becomes a GM of the party", "remove": "Take the seat from them instead"},
    )
    async def gm(self, responder: Responder, member: discord.User, remove: bool = False) -> None:
        await self.run(responder, parties.gm, person(member), remove)

    @slash(
        "Dismiss a hireling or a character",
        {"name": About("One, or a group", suggest(_in_party(suggestions.own_or_group)))},
    )
    async def remove(self, responder: Responder, name: str) -> None:
        await self.run(responder, parties.remove, name)

    @slash("GM: end the party. Its characters stay saved, as they are")
    async def disband(self, responder: Responder) -> None:
        await self.announce(responder, await parties.disband(self.database, responder.caller))
