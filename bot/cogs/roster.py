"""The part of `/fight` that says who is in it."""

from typing import Any

import discord

from bot.cogs import options as shared
from bot.cogs.feature import About, Feature, slash
from bot.cogs.options import AREA, SHEET, SIDE, from_fight, suggest
from bot.cogs.visit import Visit
from bot.refusal import Refusal
from bot.services import enlisting, intents
from bot.ui import cards, suggestions

_FIGHTERS = from_fight("A fighter, a group, a range or a side", suggestions.own_or_group)


class Roster(Feature):
    @slash(
        "GM: add NPCs, from your bestiary or from the options",
        {
            "name": About("A bestiary entry, or any name", suggest(shared.bestiary)),
            "count": "How many, up to 50, or dice such as 2d4; they are numbered",
            "side": SIDE,
            "area": AREA,
            "master": from_fight("Make them this fighter's minions", suggestions.masters),
            "hidden": "Players know nothing of them until they act, are hit or are revealed",
            **SHEET,
        },
        private=True,
    )
    async def add(
        self,
        visit: Visit,
        name: str,
        count: str = "1",
        side: str | None = None,
        area: str | None = None,
        master: str | None = None,
        hidden: bool = False,
        **sheet: Any,
    ) -> None:
        report, meant = await enlisting.add(
            self.database,
            self.desk.dice,
            visit.caller,
            name,
            count,
            side,
            area,
            master,
            sheet,
            hidden,
        )
        await self.desk.announce(visit, report, secret=True)
        if meant:
            await visit.send(cards.not_from_the_bestiary(meant))

    @slash(
        "Correct anything about a fighter",
        {
            "fighter": _FIGHTERS,
            "name": "A new name",
            "side": SIDE,
            "area": AREA,
            "master": from_fight("GM: their master, or none", suggestions.masters),
            "owner": "GM: the player who runs them, as a PC",
            **SHEET,
        },
    )
    async def edit(
        self,
        visit: Visit,
        fighter: str,
        name: str | None = None,
        side: str | None = None,
        area: str | None = None,
        master: str | None = None,
        owner: discord.User | None = None,
        **sheet: Any,
    ) -> None:
        player = (person(owner), owner.display_name) if owner else (None, "")
        await self.desk.act(
            visit,
            lambda seat: intents.edit(seat, fighter, sheet, name, side, area, master, *player),
            secret=True,
        )

    @slash("Take a fighter off the tracker", {"fighter": _FIGHTERS})
    async def remove(self, visit: Visit, fighter: str) -> None:
        await self.desk.act(visit, lambda seat: intents.remove(seat, fighter))

    @slash(
        "GM: bring hidden fighters into sight",
        {"fighter": from_fight("Who; by default all of them", suggestions.hidden)},
    )
    async def reveal(self, visit: Visit, fighter: str | None = None) -> None:
        await self.desk.act(visit, lambda seat: intents.reveal(seat, fighter))


def person(member: discord.User) -> int:
    if member.bot:
        raise Refusal("A bot cannot run anyone. Choose a person.")
    return member.id
