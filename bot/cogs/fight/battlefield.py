"""Moving, engaging, holding ground and changing weapons."""

from bot.cogs.framework.feature import Feature, slash
from bot.cogs.framework.options import BY, from_fight
from bot.cogs.framework.responder import Responder
from bot.services.fight import intents
from bot.ui.fight import suggestions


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
        await self.dispatcher.act(
            responder, lambda access: intents.move(access, area, fighter, alone)
        )

    @slash(
        "Close with someone, without attacking",
        {"target": from_fight("Whom to engage", suggestions.targets), "by": BY},
    )
    async def engage(self, responder: Responder, target: str, by: str | None = None) -> None:
        await self.dispatcher.act(responder, lambda access: intents.engage(access, target, by))

    @slash("Break off from everyone; engaged foes may take a free attack", {"by": BY})
    async def disengage(self, responder: Responder, by: str | None = None) -> None:
        await self.dispatcher.act(responder, lambda access: intents.disengage(access, by))

    @slash("Spend the turn to stand in the way of foes who enter or leave your area", {"by": BY})
    async def hold(self, responder: Responder, by: str | None = None) -> None:
        await self.dispatcher.act(responder, lambda access: intents.hold(access, by))

    @slash(
        "Switch weapons, or spend the turn to pick up a dropped one",
        {"weapon": from_fight("The weapon to take in hand", suggestions.weapons), "by": BY},
    )
    async def equip(self, responder: Responder, weapon: str, by: str | None = None) -> None:
        await self.dispatcher.act(responder, lambda access: intents.equip(access, weapon, by))
