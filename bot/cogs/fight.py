"""`/fight`: starting, showing and ending one, and its settings."""

import json
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.feature import About, click, one_of, slash
from bot.cogs.log import Log
from bot.cogs.roster import Roster, person
from bot.cogs.visit import Visit
from bot.refusal import Refusal
from bot.rules.house_rules import HOURS, PACES, VALUES
from bot.rules.systems import SYSTEMS
from bot.services import export, intents, parties, play, salvage
from bot.services.documents import Damaged
from bot.services.seat import Seat
from bot.services.sitting import look
from bot.ui import settings
from bot.ui.glossary import HOUSE_RULE_TOPICS
from bot.ui.message import File, Message
from bot.ui.tracker import tracker

SYSTEM_CHOICES = [
    app_commands.Choice(name=f"{name}: {system.summary}", value=name)
    for name, system in SYSTEMS.items()
]
_SALVAGED = (
    "The damaged fight is closed. Its saved characters are free, as they were before it. "
    "/fight start begins another."
)


class FightCommands(Roster, Log, commands.GroupCog, group_name="fight"):
    """Start, run and end this channel's fight"""

    @app_commands.choices(system=SYSTEM_CHOICES)
    @slash(
        "Start a fight here, with you as its GM",
        {
            "system": "How damage works; with party:true, the party's way by default",
            "title": "A name for the fight",
            "secrets": "on: players see an NPC's state in words, not numbers",
            "pace": "live at one table; post over days; solo with NPCs who play themselves",
            "party": "Bring in this channel's party, hirelings and all",
        },
    )
    async def start(
        self,
        visit: Visit,
        system: str | None = None,
        title: str | None = None,
        secrets: Literal["on", "off"] | None = None,
        pace: Literal["live", "post", "solo"] | None = None,
        party: bool = False,
    ) -> None:
        rules = (PACES[pace] if pace else {}) | ({"secrets": secrets} if secrets else {})
        if party:
            report = await parties.start_fight(
                self.database, self.desk.dice, visit.caller, system, title, rules
            )
        elif system:
            report = await play.start(self.database, visit.caller, system, title, rules)
        else:
            ways = "; ".join(f"{name} ({it.summary})" for name, it in SYSTEMS.items())
            raise Refusal(f"A fight needs a system. Add system: with one of these: {ways}.")
        await self.desk.announce(visit, report)

    @slash(
        "Show the house rules, or as GM set them",
        {rule: About(HOUSE_RULE_TOPICS[rule], kind=one_of(VALUES[rule])) for rule in VALUES}
        | {rule: About(HOUSE_RULE_TOPICS[rule], kind=str) for rule in HOURS},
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
        if (view.fight.rules.secrets == "on" or view.fight.hidden) and Seat(
            view.fight, visit.caller
        ).is_gm:
            await visit.send(tracker(view, for_gm=True, private=True))

    @click("tracker", private=True)
    async def turn_tracker_page(self, visit: Visit, fight: str, page: str) -> None:
        view = await look(self.database, visit.at_fight(fight))
        for_gm = Seat(view.fight, visit.caller).is_gm
        await visit.replace(tracker(view, int(page), for_gm=for_gm, private=True))

    @slash("The state of the fight as a JSON file", private=True)
    async def export(self, visit: Visit) -> None:
        document = export.document(await look(self.database, visit.caller), visit.caller)
        file = File("fight.json", json.dumps(document, ensure_ascii=False, indent=1).encode())
        await visit.send(Message("The fight as it stands.", files=[file], private=True))

    @slash(
        "GM: share or hand over the GM's seat. Any player can take an empty one",
        {"member": "Who becomes a GM", "remove": "Take the seat from them instead"},
    )
    async def gm(self, visit: Visit, member: discord.User, remove: bool = False) -> None:
        await self.desk.act(visit, lambda seat: intents.gm(seat, person(member), remove))

    @slash("GM: end the fight, with a summary")
    async def end(self, visit: Visit) -> None:
        try:
            await self.desk.announce(visit, await play.end(self.database, visit.caller))
        except Damaged:
            await salvage.close(self.database, visit.caller)
            await visit.send(Message(_SALVAGED))
