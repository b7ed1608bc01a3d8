"""A GM's way into a fight by buttons alone."""

from contextlib import suppress

from bot.bestiary.starter_sets import starter_sets
from bot.cogs.feature import Feature, click
from bot.cogs.single_use import used_up
from bot.cogs.visit import Visit
from bot.refusal import Refusal
from bot.rules.house_rules import PACES
from bot.services import enlisting, parties, play, shelves
from bot.services.seat import Seat
from bot.services.sitting import seat_of
from bot.ui import setting_up
from bot.ui.choices import key_of


class SettingUp(Feature):
    @click("start", private=True)
    async def start(self, visit: Visit, pace: str = "") -> None:
        party = False
        with suppress(Refusal):
            party = bool((await parties.as_fight(self.database, visit.caller)).fighters)
        await visit.replace(setting_up.system_picker(pace, party=party))

    @click("begin")
    async def begin(self, visit: Visit, system: str, pace: str) -> None:
        caller, rules = visit.caller, PACES.get(pace, {})
        if system == "party":
            report = await parties.start_fight(
                self.database, self.desk.dice, caller, None, None, rules
            )
        else:
            report = await play.start(self.database, caller, system, None, rules)
        await visit.retire_controls()
        await self.desk.announce(visit, report)

    @click("foes", private=True)
    async def foes(self, visit: Visit, fight: str, page: str = "1") -> None:
        await self._gm(visit, fight)
        await visit.replace(setting_up.foe_picker(int(fight), await self._all(visit), int(page)))

    @click("starters", private=True)
    async def starters(self, visit: Visit, fight: str) -> None:
        starters = starter_sets()[(await self._gm(visit, fight)).fight.system]
        await shelves.stock_missing(self.database, shelves.bestiary(visit.caller), starters)
        await self.foes(visit, fight)

    @click("foe", private=True)
    async def foe(self, visit: Visit, fight: str, key: str) -> None:
        await self._gm(visit, fight)
        await visit.replace(setting_up.count_picker(int(fight), await self._entry(visit, key)))

    @click("enlist")
    async def enlist(self, visit: Visit, fight: str, key: str, count: str) -> None:
        name = await self._entry(visit, key)
        async with used_up(visit, fight) as caller:
            report, _ = await enlisting.add(
                self.database, self.desk.dice, caller, name, count, None, None, None, {}
            )
        await self.desk.announce(visit, report, secret=True)

    async def _gm(self, visit: Visit, fight: str) -> Seat:
        seat = await seat_of(self.database, visit.at_fight(fight))
        seat.require_gm("add NPCs")
        return seat

    async def _all(self, visit: Visit) -> list[str]:
        cards = await shelves.browse(self.database, shelves.bestiary(visit.caller))
        return [card.character.name for card in cards]

    async def _entry(self, visit: Visit, key: str) -> str:
        for name in await self._all(visit):
            if key_of(name) == key:
                return name
        raise Refusal("That entry has left your bestiary, so nothing changed.")
