"""Running a fight: `/fight`, `/join`, `/next`, `/undo` and `/redo`."""

import json
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import options as shared
from bot.cogs.feature import About, Feature, click, one_of, slash
from bot.cogs.options import AREA, SHEET, SIDE, from_fight, suggest
from bot.cogs.visit import Visit
from bot.refusal import Refusal
from bot.rules.house_rules import VALUES
from bot.rules.systems import SYSTEMS
from bot.services import enlisting, export, history, intents, play
from bot.services.seat import Seat
from bot.services.sitting import look
from bot.ui import cards, settings, suggestions, summary
from bot.ui.glossary import HOUSE_RULE_TOPICS
from bot.ui.message import File, Message
from bot.ui.tracker import tracker

_FIGHTERS = from_fight("A fighter or a whole group", suggestions.own_or_group)


class FightCommands(Feature, commands.GroupCog, group_name="fight"):
    """Start, run and end this channel's fight"""

    @app_commands.choices(
        system=[
            app_commands.Choice(name=f"{name}: {system.summary}", value=name)
            for name, system in SYSTEMS.items()
        ]
    )
    @slash(
        "Start a fight here, with you as its GM",
        {"system": "How damage works", "title": "A name for the fight"},
    )
    async def start(self, visit: Visit, system: str, title: str | None = None) -> None:
        await self.desk.announce(
            visit, await play.start(self.database, visit.caller, system, title)
        )

    @slash(
        "GM: add NPCs, from your bestiary or from the options",
        {
            "name": About("A bestiary entry, or any name", suggest(shared.bestiary)),
            "count": "How many, up to 50; they are numbered",
            "side": SIDE,
            "area": AREA,
            "master": from_fight("Make them this fighter's minions", suggestions.masters),
            **SHEET,
        },
    )
    async def add(
        self,
        visit: Visit,
        name: str,
        count: int = 1,
        side: str | None = None,
        area: str | None = None,
        master: str | None = None,
        **sheet: Any,
    ) -> None:
        report, meant = await enlisting.add(
            self.database, self.desk.dice, visit.caller, name, count, side, area, master, sheet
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
        player = _person(owner) if owner else None
        await self.desk.act(
            visit,
            lambda seat: intents.edit(seat, fighter, sheet, name, side, area, master, player),
            secret=True,
        )

    @slash("Take a fighter off the tracker", {"fighter": _FIGHTERS})
    async def remove(self, visit: Visit, fighter: str) -> None:
        await self.desk.act(visit, lambda seat: intents.remove(seat, fighter))

    @slash(
        "Show the house rules, or as GM set them",
        {rule: About(HOUSE_RULE_TOPICS[rule], kind=one_of(VALUES[rule])) for rule in VALUES},
    )
    async def rules(self, visit: Visit, **rules: str) -> None:
        if rules:
            await self.desk.act(visit, lambda seat: intents.house_rules(seat, rules))
        else:
            await visit.send(settings.house_rules((await look(self.database, visit.caller)).fight))

    @slash("Post the tracker again")
    async def show(self, visit: Visit) -> None:
        view = await look(self.database, visit.caller)
        if message_id := await visit.send(tracker(view)):
            visit.posted = False
            await self.desk.trackers.adopt(visit, view, message_id)
        if view.fight.rules.secrets == "on" and Seat(view.fight, visit.caller).is_gm:
            await visit.send(tracker(view, for_gm=True, private=True))

    @click("tracker", private=True)
    async def turn_tracker_page(self, visit: Visit, fight: str, page: str) -> None:
        view = await look(self.database, visit.at_fight(fight))
        for_gm = Seat(view.fight, visit.caller).is_gm
        await visit.replace(tracker(view, int(page), for_gm=for_gm, private=True))

    @slash("The blow-by-blow, in pages and as a Markdown file", private=True)
    async def log(self, visit: Visit) -> None:
        await visit.send(await self._log(visit, None))

    @click("log", private=True)
    async def turn_log_page(self, visit: Visit, fight: str, page: str) -> None:
        visit.at_fight(fight)
        await visit.replace(await self._log(visit, int(page)))

    async def _log(self, visit: Visit, page: int | None) -> Message:
        view, commands = await history.log(self.database, visit.caller)
        return summary.log(view, commands, page, for_gm=Seat(view.fight, visit.caller).is_gm)

    @slash("The state of the fight as a JSON file", private=True)
    async def export(self, visit: Visit) -> None:
        document = export.document(await look(self.database, visit.caller), visit.caller)
        file = File("fight.json", json.dumps(document, ensure_ascii=False, indent=1).encode())
        await visit.send(Message("The fight as it stands.", files=[file], private=True))

    @slash(
        "GM: share or hand over the GM's seat",
        {"member": "Who becomes a GM", "remove": "Take the seat from them instead"},
    )
    async def gm(self, visit: Visit, member: discord.User, remove: bool = False) -> None:
        await self.desk.act(visit, lambda seat: intents.gm(seat, _person(member), remove))

    @slash("GM: end the fight, with a summary")
    async def end(self, visit: Visit) -> None:
        await self.desk.announce(visit, await play.end(self.database, visit.caller))


class Turns(Feature):
    @slash(
        "Join the fight, as a saved character or a new one",
        {
            "name": About("A saved character, or any name", suggest(shared.characters)),
            "side": SIDE,
            "area": AREA,
            **SHEET,
        },
    )
    async def join(
        self,
        visit: Visit,
        name: str | None = None,
        side: str | None = None,
        area: str | None = None,
        **sheet: Any,
    ) -> None:
        report = await enlisting.join(
            self.database, self.desk.dice, visit.caller, name, side, area, sheet
        )
        await self.desk.announce(visit, report)

    @slash(
        "Start round 1, or pass the turn", {"rolls": "Faces of real initiative dice, side by side"}
    )
    async def next(self, visit: Visit, rolls: str | None = None) -> None:
        await self.desk.act(visit, intents.next_turn, rolls)

    @slash("Take back the last command, with the answers it led to")
    async def undo(self, visit: Visit) -> None:
        await self.desk.announce(visit, await history.undo(self.database, visit.caller))

    @slash("Restore what /undo took back, with the same dice")
    async def redo(self, visit: Visit) -> None:
        await self.desk.announce(visit, await history.redo(self.database, visit.caller))


def _person(member: discord.User) -> int:
    if member.bot:
        raise Refusal("A bot cannot run anyone. Choose a person.")
    return member.id
