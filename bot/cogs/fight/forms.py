"""Joining, and naming an area, by a form."""

from collections.abc import Awaitable
from typing import Any

from bot.cogs.framework.feature import Feature, click
from bot.cogs.framework.responder import Responder
from bot.cogs.framework.single_use import used_up
from bot.refusal import Refusal
from bot.rules.actions import Move
from bot.rules.sheets.names import checked
from bot.services.fight import joining
from bot.services.library import saved_sheets
from bot.services.session import play
from bot.services.session.access import Access
from bot.services.session.sessions import Report, access_of
from bot.ui.fight import actors, forms
from bot.ui.kit.message import Form, address


class Forms(Feature):
    @click("join")
    async def join(self, responder: Responder, fight: str) -> None:
        _require_newcomer(access := await access_of(self.database, responder.at_fight(fight)))
        cards = await saved_sheets.browse(self.database, saved_sheets.characters(responder.caller))
        if any(card.active and not card.fighting_in for card in cards):
            report = await joining.join(self.database, self.dispatcher.dice, responder.caller)
            await self.dispatcher.announce(responder, report)
        else:
            await responder.show(
                forms.join_form(access.fight.system, int(fight), responder.caller.name)
            )

    @click("rejoin")
    async def rejoin(self, responder: Responder, fight: str) -> None:
        _require_newcomer(access := await access_of(self.database, responder.at_fight(fight)))
        await _reopen(
            responder, forms.join_form(access.fight.system, int(fight), responder.caller.name)
        )

    @click("joined")
    async def joined(self, responder: Responder, fight: str) -> None:
        typed, caller = _typed_in(responder), responder.at_fight(fight)
        name = typed.pop("name", None)
        joins = joining.join(self.database, self.dispatcher.dice, caller, name, typed=typed)
        await self._submit(responder, joins, address("rejoin", fight))

    @click("elsewhere")
    async def elsewhere(self, responder: Responder, fight: str, moment: str, chosen: str) -> None:
        await _reopen(responder, forms.area_form(int(fight), moment, chosen))

    @click("went")
    async def went(self, responder: Responder, fight: str, moment: str, chosen: str) -> None:
        def intent(access: Access) -> Move:
            names = [access.require_runs(it).name for it in actors.meant(access, chosen, moment)]
            area = checked(_typed_in(responder).get("area", ""), "An area's name")
            return Move(names, area, grouped=names if names[1:] else [])

        async def move() -> Report:
            async with used_up(responder, fight) as caller:
                return await play.act(self.database, self.dispatcher.dice, caller, intent)

        await self._submit(responder, move(), address("elsewhere", fight, moment, chosen))

    async def _submit(self, responder: Responder, work: Awaitable[Report], reopens: str) -> None:
        try:
            report = await work
        except Refusal as reason:
            await responder.send(forms.refused(reason, _typed_in(responder), reopens))
        else:
            await self.dispatcher.announce(responder, report)


async def _reopen(responder: Responder, form: Form) -> None:
    clicked = responder.interaction.message
    kept = clicked.embeds[0].description if clicked and clicked.embeds else None
    await responder.show(forms.refilled(form, kept or ""))


def _require_newcomer(access: Access) -> None:
    for fighter in access.fight.fighters.values():
        if fighter.owner == access.caller.user_id:
            there = f"You are already in this fight, as {fighter.name}."
            raise Refusal(
                f"{there if fighter.status == 'up' else actors.way_up(fighter)} To bring a second "
                "fighter, use /join name: with another name."
            )


def _typed_in(responder: Responder) -> dict[str, str]:
    form: Any = responder.interaction.data
    boxes = (label["component"] for label in form["components"])
    return {box["custom_id"]: box["value"] for box in boxes if (box.get("value") or "").strip()}
