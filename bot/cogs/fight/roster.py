"""The parts of `/fight` that add, change and remove fighters, and the **Add foes** picker."""

from typing import Any

import discord

from bot.cogs.fight.stock_offers import stock_offers
from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.options import AREA, SHEET, SIDE, from_fight, suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.framework.single_use import single_use
from bot.importers import stock
from bot.importers.starter_sets import starter_sets
from bot.refusal import Refusal
from bot.services.fight import enlisting, intents
from bot.services.fight.second_thoughts import one_for_each, swap_in_stock
from bot.services.library import saved_sheets
from bot.services.session import play
from bot.services.session.access import Access
from bot.ui.fight import setting_up, suggestions
from bot.ui.kit.choices import key_of
from bot.ui.library import cards

_FIGHTERS = from_fight("A fighter, a group, a range or a side", suggestions.own_or_group)


class Roster(Feature):
    @slash(
        "GM: add NPCs, from your bestiary, the stock one, or the options",
        {
            "name": About(
                "A bestiary entry, a stock monster, or any name",
                suggest(shared.bestiary, stock_offers),
            ),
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
        count: str | None = None,
        side: str | None = None,
        area: str | None = None,
        master: str | None = None,
        hidden: bool = False,
        **sheet: Any,
    ) -> None:
        caller = responder.caller
        added = await enlisting.add(
            self.database, self.dice, caller, name, count, side, area, master, sheet, hidden
        )
        buttons, notes = setting_up.second_thoughts(added, hidden)
        await self.announce(responder, added.report, secret=True, buttons=buttons, notes=notes)
        if added.meant:
            await responder.send(cards.not_from_the_bestiary(added.meant))

    @click(setting_up.SWAP_IN_STOCK, private=True)
    async def swap_in_stock(
        self, responder: Responder, fight_id: int, hidden: int, name: str
    ) -> None:
        await self._correct(responder, lambda access: swap_in_stock(access, name, bool(hidden)))

    @click(setting_up.ONE_FOR_EACH, private=True)
    async def one_for_each(
        self, responder: Responder, fight_id: int, hidden: int, fighter: int, numbers: str
    ) -> None:
        each_hp = [int(number) for number in numbers.split(",")]
        await self._correct(
            responder, lambda access: one_for_each(access, fighter, bool(hidden), each_hp)
        )

    async def _correct(self, responder: Responder, intent: play.Intent) -> None:
        report = await play.act(self.database, self.dice, responder.caller, intent)
        await responder.retire_controls()
        await self.announce(responder, report, secret=True)

    @click(setting_up.ADD_FOES, private=True)
    async def show_foes(self, responder: Responder, fight_id: int, page: int = 1) -> None:
        await self._require_gm(responder)
        entries = await self._bestiary(responder)
        await responder.replace(setting_up.foe_picker(fight_id, entries, page))

    @click(setting_up.TAKE_STARTERS, private=True)
    async def take_starters(self, responder: Responder, fight_id: int) -> None:
        starters = starter_sets()[(await self._require_gm(responder)).fight.system]
        await saved_sheets.bestiary(responder.caller).save_missing(self.database, starters)
        await self.show_foes(responder, fight_id)

    @click(setting_up.CHOOSE_FOE, private=True)
    async def choose_foe(self, responder: Responder, fight_id: int, key: str) -> None:
        await self._require_gm(responder)
        name = await self._entry(responder, key)
        await responder.replace(setting_up.count_picker(fight_id, name))

    @click(setting_up.CHOOSE_COUNT)
    async def choose_count(self, responder: Responder, fight_id: int, key: str, count: str) -> None:
        name = await self._entry(responder, key)
        async with single_use(responder):
            added = await enlisting.add(
                self.database, self.dice, responder.caller, name, count, None, None, None, {}
            )
        await self.announce(responder, added.report, secret=True)

    async def _require_gm(self, responder: Responder) -> Access:
        access = await self.access(responder)
        access.require_gm("add NPCs")
        return access

    async def _bestiary(self, responder: Responder) -> list[str]:
        entries = await saved_sheets.browse(self.database, saved_sheets.bestiary(responder.caller))
        return [entry.character.name for entry in entries]

    async def _entry(self, responder: Responder, key: str) -> str:
        """Find the name of the bestiary entry that a button's key stands for."""
        for name in (*await self._bestiary(responder), *stock.labels()):
            if key_of(name) == key:
                return name
        raise Refusal("That entry has left your bestiary, so nothing changed.")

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
        await self.act(
            responder, intents.edit, fighter, sheet, name, side, area, master, *player, secret=True
        )

    @slash("Take a fighter off the tracker", {"fighter": _FIGHTERS})
    async def remove(self, responder: Responder, fighter: str) -> None:
        await self.act(responder, intents.remove, fighter)

    @slash(
        "GM: bring hidden fighters into sight",
        {"fighter": from_fight("Who; by default all of them", suggestions.hidden)},
    )
    async def reveal(self, responder: Responder, fighter: str | None = None) -> None:
        await self.act(responder, intents.reveal, fighter)


def person(member: discord.User) -> int:
    """Return a member's id, or refuse if the member is a bot."""
    if member.bot:
        raise Refusal("A bot cannot run anyone. Choose a person.")
    return member.id
