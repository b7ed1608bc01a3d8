"""Moving, engaging, holding ground and changing weapons."""

from bot.cogs.feature import Feature, slash
from bot.cogs.options import BY, from_fight
from bot.cogs.visit import Visit
from bot.services import intents
from bot.ui import suggestions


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
        self, visit: Visit, area: str, fighter: str | None = None, alone: bool = False
    ) -> None:
        await self.desk.act(visit, lambda seat: intents.move(seat, area, fighter, alone))

    @slash(
        "Close with someone, without attacking",
        {"target": from_fight("Whom to engage", suggestions.targets), "by": BY},
    )
    async def engage(self, visit: Visit, target: str, by: str | None = None) -> None:
        await self.desk.act(visit, lambda seat: intents.engage(seat, target, by))

    @slash("Break off from everyone; engaged foes may take a free attack", {"by": BY})
    async def disengage(self, visit: Visit, by: str | None = None) -> None:
        await self.desk.act(visit, lambda seat: intents.disengage(seat, by))

    @slash("Spend the turn to stand in the way of foes who enter or leave your area", {"by": BY})
    async def hold(self, visit: Visit, by: str | None = None) -> None:
        await self.desk.act(visit, lambda seat: intents.hold(seat, by))

    @slash(
        "Switch weapons, or spend the turn to pick up a dropped one",
        {"weapon": from_fight("The weapon to take in hand", suggestions.weapons), "by": BY},
    )
    async def equip(self, visit: Visit, weapon: str, by: str | None = None) -> None:
        await self.desk.act(visit, lambda seat: intents.equip(seat, weapon, by))
