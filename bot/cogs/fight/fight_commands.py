"""The `/fight` commands that start, show, configure and end a fight, with their buttons."""

import json
from contextlib import suppress
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.fight.log import Log
from bot.cogs.fight.roster import Roster, person
from bot.cogs.framework.feature import About, click, one_of, slash
from bot.cogs.framework.responder import Responder
from bot.cogs.framework.single_use import close_picker
from bot.refusal import Refusal
from bot.rules.house_rules import HOURS, PACES, VALUES
from bot.rules.systems import SYSTEMS
from bot.services.fight import export, intents, salvage
from bot.services.formats.documents import DamagedDocument
from bot.services.party import parties
from bot.services.session import play
from bot.services.session.access import Access
from bot.services.session.sessions import look
from bot.ui.fight import setting_up, settings, summary
from bot.ui.fight.glossary import HOUSE_RULE_TOPICS
from bot.ui.fight.tracker import MORE, TRACKER_PAGE, details, tracker
from bot.ui.kit.message import File, Message
from bot.ui.party.roll_call import BRING, bring_button, death_rule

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
            "system": "How damage works; in a party's channel, the party's way by default",
            "title": "A name for the fight",
            "secrets": "on: players see an NPC's state in words, not numbers",
            "pace": "live at one table; post over days; solo with NPCs who play themselves",
            "party": "Bring in this channel's party, hirelings and all",
        },
    )
    async def start(
        self,
        responder: Responder,
        system: str | None = None,
        title: str | None = None,
        secrets: Literal["on", "off"] | None = None,
        pace: Literal["live", "post", "solo"] | None = None,
        party: bool = False,
    ) -> None:
        rules = (PACES[pace] if pace else {}) | ({"secrets": secrets} if secrets else {})
        if party:
            await self.run(responder, parties.start_fight, system, title, rules)
            return
        caller = responder.caller
        home = await parties.at_home(self.database, caller)
        if system := system or (home.system if home else None):
            report = await play.start(self.database, caller, system, title, rules)
            await self.announce(responder, report, buttons=bring_button(report.view, home, caller))
        else:
            systems = "; ".join(f"{name} ({each.summary})" for name, each in SYSTEMS.items())
            raise Refusal(f"A fight needs a system. Add system: with one of these: {systems}.")

    @click(BRING)
    async def click_bring(self, responder: Responder, fight_id: int) -> None:
        await self.run(responder, parties.bring)

    @click(setting_up.START, private=True)
    async def show_systems(self, responder: Responder, pace: str = "") -> None:
        party = False
        with suppress(Refusal):
            party = bool((await parties.as_fight(self.database, responder.caller)).fighters)
        await responder.replace(setting_up.system_picker(pace, party=party))

    @click(setting_up.CHOOSE_SYSTEM)
    async def choose_system(self, responder: Responder, system: str, pace: str) -> None:
        caller, rules = responder.caller, PACES.get(pace, {})
        if system == "party":
            report = await parties.start_fight(self.database, self.dice, caller, None, None, rules)
        else:
            report = await play.start(self.database, caller, system, None, rules)
        await close_picker(responder)
        await self.announce(responder, report)

    @slash(
        "Show the house rules, or as GM set them",
        {rule: About(HOUSE_RULE_TOPICS[rule], kind=one_of(VALUES[rule])) for rule in VALUES}
        | {rule: About(HOUSE_RULE_TOPICS[rule], kind=str) for rule in HOURS},
        on_party=True,
    )
    async def rules(self, responder: Responder, **rules: str) -> None:
        if rules:
            await self.act(responder, intents.house_rules, rules)
        else:
            view = await look(self.database, responder.caller)
            between = view.fight.between
            await responder.send(death_rule(view.fight) if between else settings.house_rules(view))

    @click(settings.OTHER_RULES, private=True)
    async def show_other_rules(self, responder: Responder, fight_id: int) -> None:
        await responder.send(settings.other_rules((await self.access(responder)).fight))

    @slash("Post the tracker again")
    async def show(self, responder: Responder) -> None:
        view = await look(self.database, responder.caller)
        if message_id := await responder.send(tracker(view)):
            responder.posted = False
            await self.dispatcher.trackers.adopt(responder, view, message_id)
        has_secrets = view.fight.rules.secrets == "on" or view.fight.hidden
        if has_secrets and Access(view.fight, responder.caller).is_gm:
            await responder.send(tracker(view, for_gm=True, private=True))

    @click(TRACKER_PAGE, private=True)
    async def turn_tracker_page(self, responder: Responder, fight_id: int, page: int) -> None:
        view = await look(self.database, responder.caller)
        for_gm = Access(view.fight, responder.caller).is_gm
        await responder.replace(tracker(view, page, for_gm=for_gm, private=True))

    @click(MORE, private=True)
    async def show_more(self, responder: Responder, fight_id: int, page: int) -> None:
        view = await look(self.database, responder.caller)
        await responder.replace(details(view, page, Access(view.fight, responder.caller)))

    @slash("The state of the fight as a JSON file", private=True)
    async def export(self, responder: Responder) -> None:
        document = export.document(
            await look(self.database, responder.caller, with_wealth=True), responder.caller
        )
        file = File("fight.json", json.dumps(document, ensure_ascii=False, indent=1).encode())
        await responder.send(Message("The fight as it stands.", files=[file], private=True))

    @slash(
        "GM: share or hand over the GM's seat. Any player can take an empty one",
        {"member": "Who becomes a GM", "remove": "Take the seat from them instead"},
    )
    async def gm(self, responder: Responder, member: discord.User, remove: bool = False) -> None:
        await self.act(responder, intents.gm, person(member), remove)

    @slash("GM: end the fight, with a summary")
    async def end(self, responder: Responder) -> None:
        try:
            await self.announce(responder, await play.end(self.database, responder.caller))
        except DamagedDocument:
            await salvage.close(self.database, responder.caller)
            await responder.send(Message(_SALVAGED))

    @click(summary.END)
    async def click_end(self, responder: Responder, fight_id: int) -> None:
        report = await play.end(self.database, responder.caller, only_if_decided=True)
        await self.announce(responder, report)
