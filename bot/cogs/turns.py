"""Passing, spending and taking back turns."""

from typing import Literal

from bot.cogs.feature import About, Feature, slash
from bot.cogs.options import from_fight
from bot.cogs.visit import Visit
from bot.services import history, intents
from bot.ui import suggestions


class Turns(Feature):
    @slash(
        "Start round 1, or pass the turn",
        {
            "rolls": "Faces of real initiative dice, side by side",
            "surprise": from_fight("GM: the side that has round 1 to itself", suggestions.sides),
        },
    )
    async def next(
        self, visit: Visit, rolls: str | None = None, surprise: str | None = None
    ) -> None:
        await self.desk.act(visit, lambda seat: intents.next_turn(seat, None, surprise), rolls)

    @slash(
        "Spend a turn without an action",
        {"by": from_fight("Who; by default you and your minions", suggestions.own_or_group)},
    )
    async def done(self, visit: Visit, by: str | None = None) -> None:
        await self.desk.act(visit, lambda seat: intents.done(seat, by))

    @slash(
        "GM: play the NPCs' whole turn, and pass it",
        {
            "by": from_fight(
                "Only these NPCs; a player can name their minions", suggestions.own_or_group
            ),
            "tactics": "Whom they attack: spread out (the default), the weakest, or at random",
            "pass": About("False keeps the turn with them afterwards", kind=bool),
        },
    )
    async def auto(
        self,
        visit: Visit,
        by: str | None = None,
        tactics: Literal["spread", "weakest", "random"] = "spread",
        **more: bool,
    ) -> None:
        passes = more.get("pass", True)
        await self.desk.act(visit, lambda seat: intents.auto(seat, by, tactics, passes))

    @slash("Take back the last command, with the answers it led to", private=True)
    async def undo(self, visit: Visit) -> None:
        await self.desk.announce(visit, await history.undo(self.database, visit.caller))

    @slash("Restore what /undo took back, with the same dice", private=True)
    async def redo(self, visit: Visit) -> None:
        await self.desk.announce(visit, await history.redo(self.database, visit.caller))
