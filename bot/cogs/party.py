"""`/party`: those who stay together between fights."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import options as shared
from bot.cogs.feature import About, Feature, click, slash
from bot.cogs.fight import SYSTEM_CHOICES
from bot.cogs.log import Logbook
from bot.cogs.options import ROLLS, suggest
from bot.cogs.roster import person
from bot.cogs.suggesting import Source
from bot.cogs.visit import Visit
from bot.services import parties
from bot.services.caller import Caller
from bot.services.seat import Seat
from bot.storage.database import Database
from bot.ui import cards, suggestions
from bot.ui.party import roll_call
from bot.ui.suggestions import Filled, Offer
from bot.ui.text import counted


def _in_party(offer: Callable[[Seat, Filled], list[Offer]]) -> Source:
    async def source(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
        return offer(Seat((await parties.show(database, caller)).view.fight, caller), filled)

    return source


def _own_characters(seat: Seat, filled: Filled) -> list[Offer]:
    return [(it.name, "") for it in seat.fight.fighters.values() if it.owner == seat.caller.user_id]


async def _parties(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    run = await parties.run_by(database, caller)
    return [(it.title, counted(len(it.fighters), "member")) for it in run]


class Party(Feature, commands.GroupCog, group_name="party"):
    """Keep a party together between fights"""

    @app_commands.choices(system=SYSTEM_CHOICES)
    @slash(
        "Make a party for this channel, with you as its GM",
        {"name": "What it is called", "system": "How traps harm it, and its fights by default"},
    )
    async def create(self, visit: Visit, name: str, system: str) -> None:
        report = await parties.create(self.database, visit.caller, name, system)
        await self.desk.announce(visit, report)

    @slash(
        "Bring a saved character, whom the party's GM can then see and run",
        {"name": About("By default your active one", suggest(shared.characters))},
    )
    async def join(self, visit: Visit, name: str | None = None) -> None:
        report = await parties.join(self.database, self.desk.dice, visit.caller, name)
        await self.desk.announce(visit, report)

    @slash(
        "Take your character out of the party, as they are",
        {"name": About("Which, if you have several there", suggest(_in_party(_own_characters)))},
    )
    async def leave(self, visit: Visit, name: str | None = None) -> None:
        report = await parties.leave(self.database, self.desk.dice, visit.caller, name)
        await self.desk.announce(visit, report)

    @slash(
        "GM: add hirelings, who stay with the party and their master",
        {
            "name": About("A bestiary entry, or any name", suggest(shared.bestiary)),
            "count": "How many, or dice such as 1d4; they are numbered",
            "master": About(
                "Make them this member's minions", suggest(_in_party(suggestions.masters))
            ),
            "stats": shared.SHEET["stats"].description,
        },
    )
    async def hire(
        self,
        visit: Visit,
        name: str,
        count: str = "1",
        master: str | None = None,
        stats: str | None = None,
    ) -> None:
        report, meant = await parties.hire(
            self.database, self.desk.dice, visit.caller, name, count, master, stats
        )
        await self.desk.announce(visit, report)
        if meant:
            await visit.send(cards.not_from_the_bestiary(meant))

    @slash("Everyone's health, armor, conditions and uses left")
    async def show(self, visit: Visit) -> None:
        await visit.send(roll_call(await parties.show(self.database, visit.caller)))

    @click("party", private=True)
    async def turn_page(self, visit: Visit, party: str, page: str) -> None:
        message = roll_call(await parties.show(self.database, visit.at_fight(party)), int(page))
        message.private = True
        await visit.replace(message)

    @slash(
        "GM: rest for a night, or go back to town",
        {
            "kind": "night: 1d3 hit points or 1 wound, and all uses; town: everything",
            "rolls": ROLLS,
        },
    )
    async def rest(
        self, visit: Visit, kind: Literal["night", "town"], rolls: str | None = None
    ) -> None:
        report = await parties.rest(self.database, self.desk.dice, visit.caller, kind, rolls)
        await self.desk.announce(visit, report)

    @cached_property
    def _logbook(self) -> Logbook:
        return Logbook(self.database, parties.visit, "party-log")

    @slash("What has befallen the party between fights", private=True)
    async def log(self, visit: Visit) -> None:
        await self._logbook.open(visit)

    @click("party-log", private=True)
    async def turn_log_page(self, visit: Visit, party: str, *place: str) -> None:
        await self._logbook.turn(visit, party, *place)

    @slash(
        "GM: make a party of yours this channel's too",
        {"name": About("Which party", suggest(_parties))},
    )
    async def use(self, visit: Visit, name: str) -> None:
        await self.desk.announce(visit, await parties.use(self.database, visit.caller, name))

    @slash(
        "GM: share or hand over the GM's seat. Any player can take an empty one",
        {"member": "Who becomes a GM of the party", "remove": "Take the seat from them instead"},
    )
    async def gm(self, visit: Visit, member: discord.User, remove: bool = False) -> None:
        who = person(member)
        report = await parties.gm(self.database, self.desk.dice, visit.caller, who, remove)
        await self.desk.announce(visit, report)

    @slash(
        "Dismiss a hireling or a character",
        {"name": About("One, or a group", suggest(_in_party(suggestions.own_or_group)))},
    )
    async def remove(self, visit: Visit, name: str) -> None:
        report = await parties.remove(self.database, self.desk.dice, visit.caller, name)
        await self.desk.announce(visit, report)

    @slash("GM: end the party. Its characters stay saved, as they are")
    async def disband(self, visit: Visit) -> None:
        await self.desk.announce(visit, await parties.disband(self.database, visit.caller))
