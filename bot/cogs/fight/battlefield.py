"""The commands for moving, engaging, holding ground and changing weapons."""

from bot.cogs.framework.feature import Feature, click, slash
from bot.cogs.framework.forms import correctable, reopen
from bot.cogs.framework.options import BY, from_fight
from bot.cogs.framework.responder import Responder
from bot.rules.actions import Move
from bot.rules.sheets.names import checked
from bot.services.fight import intents
from bot.services.session.access import Access
from bot.ui.fight import actors, forms, suggestions


class Battlefield(Feature):
    @slash(
        "Go to another area; foes in the way may take a free attack",
        {
            "area": from_fight("Where to; any name will do", suggestions.areas),
            "fighter": from_fight(
                "A fighter or a group; by default your own", suggestions.own_or_group
            ),
            "alone": "Leave the minions behind",
        },
    )
    async def move(
        self, responder: Responder, area: str, fighter: str | None = None, alone: bool = False
    ) -> None:
        await self.act(responder, intents.move, area, fighter, alone)

    @click(forms.NEW_AREA)
    async def ask_for_area(
        self, responder: Responder, fight_id: int, moment: str, chosen: str
    ) -> None:
        await reopen(responder, forms.area_form(fight_id, moment, chosen))

    @click(forms.AREA_FORM)
    async def submit_area(
        self, responder: Responder, fight_id: int, moment: str, chosen: str
    ) -> None:
        def intent(access: Access) -> Move:
            names = actors.acting_names(access, chosen, moment)
            area = checked(responder.form_values.get("area", ""), "An area's name")
            return Move(names, area, grouped=names if len(names) > 1 else [])

        async with correctable(responder, forms.NEW_AREA.address(fight_id, moment, chosen)):
            await self.act_on_click(responder, intent)

    @slash(
        "Close with someone, without attacking",
        {"target": from_fight("Whom to engage", suggestions.targets), "by": BY},
    )
    async def engage(self, responder: Responder, target: str, by: str | None = None) -> None:
        await self.act(responder, intents.engage, target, by)

    @slash("Break off from everyone; engaged foes may take a free attack", {"by": BY})
    async def disengage(self, responder: Responder, by: str | None = None) -> None:
        await self.act(responder, intents.disengage, by)

    @slash("Spend the turn to stand in the way of foes who enter or leave your area", {"by": BY})
    async def hold(self, responder: Responder, by: str | None = None) -> None:
        await self.act(responder, intents.hold, by)

    @slash(
        "Switch weapons, or spend the turn to pick up a dropped one",
        {"weapon": from_fight("The weapon to take in hand", suggestions.weapons), "by": BY},
    )
    async def equip(self, responder: Responder, weapon: str, by: str | None = None) -> None:
        await self.act(responder, intents.equip, weapon, by)
