"""A GM's way into a fight by buttons alone."""

from contextlib import suppress

from bot.cogs.framework.feature import Feature, click
from bot.cogs.framework.responder import Responder
from bot.cogs.framework.single_use import used_up
from bot.importers.starter_sets import starter_sets
from bot.refusal import Refusal
from bot.rules.house_rules import PACES
from bot.services.fight import enlisting
from bot.services.library import saved_sheets
from bot.services.party import parties
from bot.services.session import play
from bot.services.session.access import Access
from bot.services.session.sessions import access_of
from bot.ui.fight import setting_up
from bot.ui.kit.choices import key_of


class SettingUp(Feature):
    @click("start", private=True)
    async def start(self, responder: Responder, pace: str = "") -> None:
        party = False
        with suppress(Refusal):
            party = bool((await parties.as_fight(self.database, responder.caller)).fighters)
        await responder.replace(setting_up.system_picker(pace, party=party))

    @click("begin")
    async def begin(self, responder: Responder, system: str, pace: str) -> None:
        caller, rules = responder.caller, PACES.get(pace, {})
        if system == "party":
            report = await parties.start_fight(
                self.database, self.dispatcher.dice, caller, None, None, rules
            )
        else:
            report = await play.start(self.database, caller, system, None, rules)
        await responder.retire_controls()
        await self.dispatcher.announce(responder, report)

    @click("foes", private=True)
    async def foes(self, responder: Responder, fight: str, page: str = "1") -> None:
        await self._gm(responder, fight)
        await responder.replace(
            setting_up.foe_picker(int(fight), await self._all(responder), int(page))
        )

    @click("starters", private=True)
    async def starters(self, responder: Responder, fight: str) -> None:
        starters = starter_sets()[(await self._gm(responder, fight)).fight.system]
        await saved_sheets.stock_missing(
            self.database, saved_sheets.bestiary(responder.caller), starters
        )
        await self.foes(responder, fight)

    @click("foe", private=True)
    async def foe(self, responder: Responder, fight: str, key: str) -> None:
        await self._gm(responder, fight)
        await responder.replace(
            setting_up.count_picker(int(fight), await self._entry(responder, key))
        )

    @click("enlist")
    async def enlist(self, responder: Responder, fight: str, key: str, count: str) -> None:
        name = await self._entry(responder, key)
        async with used_up(responder, fight) as caller:
            report, _ = await enlisting.add(
                self.database, self.dispatcher.dice, caller, name, count, None, None, None, {}
            )
        await self.dispatcher.announce(responder, report, secret=True)

    async def _gm(self, responder: Responder, fight: str) -> Access:
        access = await access_of(self.database, responder.at_fight(fight))
        access.require_gm("add NPCs")
        return access

    async def _all(self, responder: Responder) -> list[str]:
        cards = await saved_sheets.browse(self.database, saved_sheets.bestiary(responder.caller))
        return [card.character.name for card in cards]

    async def _entry(self, responder: Responder, key: str) -> str:
        for name in await self._all(responder):
            if key_of(name) == key:
                return name
        raise Refusal("That entry has left your bestiary, so nothing changed.")
