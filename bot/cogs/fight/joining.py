"""Joining a fight, by `/join` or by the **Join** button and its form."""

from collections.abc import Mapping
from typing import Any

from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.forms import correctable, reopen
from bot.cogs.framework.options import AREA, SHEET, SIDE, suggest
from bot.cogs.framework.responder import Responder
from bot.refusal import Refusal
from bot.services.fight import joining
from bot.services.library import saved_sheets
from bot.ui.fight import actors, forms
from bot.ui.kit.message import Form
from bot.ui.library import characters


class Joining(Feature):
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
        responder: Responder,
        name: str | None = None,
        side: str | None = None,
        area: str | None = None,
        **sheet: Any,
    ) -> None:
        await self._join(responder, name, side, area, sheet)

    async def _join(
        self,
        responder: Responder,
        name: str | None,
        side: str | None,
        area: str | None,
        sheet: Mapping[str, object],
    ) -> None:
        caller = responder.caller
        report = await joining.join(self.database, self.dice, caller, name, side, area, sheet)
        buttons = characters.ac_buttons(characters.FIGHTER_AC, report.view.id, sheet.get("ac"))
        await self.announce(responder, report, buttons=buttons)

    @click(characters.FIGHTER_AC)
    async def descend(self, responder: Responder, fight_id: int, ac: int) -> None:
        await self.act(responder, joining.to_descending, ac)

    @click(forms.JOIN)
    async def click_join(self, responder: Responder, fight_id: int) -> None:
        """Bring in the member's active character if that one is free, or else open the form."""
        form = await self._form(responder, fight_id)
        cards = await saved_sheets.browse(self.database, saved_sheets.characters(responder.caller))
        if any(card.active and not card.fighting_in for card in cards):
            await self.run(responder, joining.join)
        else:
            await responder.show(form)

    @click(forms.JOIN_FORM)
    async def submit_form(self, responder: Responder, fight_id: int) -> None:
        sheet = responder.form_values
        name = sheet.pop("name", None)
        async with correctable(responder, forms.CORRECT_JOIN.address(fight_id)):
            await self._join(responder, name, None, None, sheet)

    @click(forms.CORRECT_JOIN)
    async def correct_form(self, responder: Responder, fight_id: int) -> None:
        await reopen(responder, await self._form(responder, fight_id))

    async def _form(self, responder: Responder, fight_id: int) -> Form:
        """Make the form, or refuse if the member already has a fighter here."""
        fight = (await self.access(responder)).fight
        for fighter in fight.fighters.values():
            if fighter.owner == responder.caller.user_id:
                state = f"You are already in this fight, as {fighter.name}."
                if fighter.status != "up":
                    state = actors.how_to_get_up(fighter)
                raise Refusal(
                    f"{state} To bring a second fighter, use /join name: with another name."
                )
        return forms.join_form(fight.system, fight_id, responder.caller.name)
