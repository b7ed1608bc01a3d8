"""The part of `/fight` that says who is in it."""

from typing import Any

import discord

from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, Feature, slash
from bot.cogs.framework.options import AREA, SHEET, SIDE, from_fight, suggest
from bot.cogs.framework.responder import Responder
from bot.refusal import Refusal
from bot.services.fight import enlisting, intents
from bot.ui.fight import suggestions
from bot.ui.library import cards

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
        responder: Responder,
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
            self.dispatcher.dice,
            responder.caller,
            name,
            count,
            side,
            area,
            master,
            sheet,
            hidden,
        )
        await self.dispatcher.announce(responder, report, secret=True)
        if meant:
            await responder.send(cards.not_from_the_bestiary(meant))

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
        responder: Responder,
        fighter: str,
        name: str | None = None,
        side: str | None = None,
        area: str | None = None,
        master: str | None = None,
        owner: discord.User | None = None,
        **sheet: Any,
    ) -> None:
        player = (person(owner), owner.display_name) if owner else (None, "")
        await self.dispatcher.act(
            responder,
            lambda access: intents.edit(access, fighter, sheet, name, side, area, master, *player),
            secret=True,
        )

    @slash("Take a fighter off the tracker", {"fighter": _FIGHTERS})
    async def remove(self, responder: Responder, fighter: str) -> None:
        await self.dispatcher.act(responder, lambda access: intents.remove(access, fighter))

    @slash(
        "GM: bring hidden fighters into sight",
        {"fighter": from_fight("Who; by default all of them", suggestions.hidden)},
    )
    async def reveal(self, responder: Responder, fighter: str | None = None) -> None:
        await self.dispatcher.act(responder, lambda access: intents.reveal(access, fighter))


def person(member: discord.User) -> int:
    if member.bot:
        raise Refusal("A bot cannot run anyone. Choose a person.")
    return member.id
