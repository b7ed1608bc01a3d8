"""Joining, and naming an area, by a form."""

from collections.abc import Awaitable
from typing import Any

from bot.cogs.feature import Feature, click
from bot.cogs.single_use import used_up
from bot.cogs.visit import Visit
from bot.refusal import Refusal
from bot.rules.actions import Move
from bot.rules.sheets.names import checked
from bot.services import joining, play, shelves
from bot.services.seat import Seat
from bot.services.sitting import Report, seat_of
from bot.ui import actors, forms
from bot.ui.message import Form, address


class Forms(Feature):
    @click("join")
    async def join(self, visit: Visit, fight: str) -> None:
        _require_newcomer(seat := await seat_of(self.database, visit.at_fight(fight)))
        cards = await shelves.browse(self.database, shelves.characters(visit.caller))
        if any(card.active and not card.fighting_in for card in cards):
            report = await joining.join(self.database, self.desk.dice, visit.caller)
            await self.desk.announce(visit, report)
        else:
            await visit.show(forms.join_form(seat.fight.system, int(fight), visit.caller.name))

    @click("rejoin")
    async def rejoin(self, visit: Visit, fight: str) -> None:
        _require_newcomer(seat := await seat_of(self.database, visit.at_fight(fight)))
        await _reopen(visit, forms.join_form(seat.fight.system, int(fight), visit.caller.name))

    @click("joined")
    async def joined(self, visit: Visit, fight: str) -> None:
        typed, caller = _typed_in(visit), visit.at_fight(fight)
        name = typed.pop("name", None)
        joins = joining.join(self.database, self.desk.dice, caller, name, typed=typed)
        await self._submit(visit, joins, address("rejoin", fight))

    @click("elsewhere")
    async def elsewhere(self, visit: Visit, fight: str, moment: str, chosen: str) -> None:
        await _reopen(visit, forms.area_form(int(fight), moment, chosen))

    @click("went")
    async def went(self, visit: Visit, fight: str, moment: str, chosen: str) -> None:
        def intent(seat: Seat) -> Move:
            names = [seat.require_runs(it).name for it in actors.meant(seat, chosen, moment)]
            area = checked(_typed_in(visit).get("area", ""), "An area's name")
            return Move(names, area, grouped=names if names[1:] else [])

        async def move() -> Report:
            async with used_up(visit, fight) as caller:
                return await play.act(self.database, self.desk.dice, caller, intent)

        await self._submit(visit, move(), address("elsewhere", fight, moment, chosen))

    async def _submit(self, visit: Visit, work: Awaitable[Report], reopens: str) -> None:
        try:
            report = await work
        except Refusal as reason:
            await visit.send(forms.refused(reason, _typed_in(visit), reopens))
        else:
            await self.desk.announce(visit, report)


async def _reopen(visit: Visit, form: Form) -> None:
    clicked = visit.interaction.message
    kept = clicked.embeds[0].description if clicked and clicked.embeds else None
    await visit.show(forms.refilled(form, kept or ""))


def _require_newcomer(seat: Seat) -> None:
    for fighter in seat.fight.fighters.values():
        if fighter.owner == seat.caller.user_id:
            there = f"You are already in this fight, as {fighter.name}."
            raise Refusal(
                f"{there if fighter.status == 'up' else actors.way_up(fighter)} To bring a second "
                "fighter, use /join name: with another name."
            )


def _typed_in(visit: Visit) -> dict[str, str]:
    form: Any = visit.interaction.data
    boxes = (label["component"] for label in form["components"])
    return {box["custom_id"]: box["value"] for box in boxes if (box.get("value") or "").strip()}
