"""Passing, spending and taking back turns."""

from typing import Literal

from bot.cogs.framework.feature import About, Feature, slash
from bot.cogs.framework.options import from_fight
from bot.cogs.framework.responder import Responder
from bot.services.fight import intents
from bot.services.session import history
from bot.ui.fight import suggestions


class Turns(Feature):
    @slash(
        "Start round 1, or pass the turn",
        {
            "rolls": "Faces of real initiative dice, side by side",
            "surprise": from_fight("GM: the side that has round 1 to itself", suggestions.sides),
        },
    )
    async def next(
        self, responder: Responder, rolls: str | None = None, surprise: str | None = None
    ) -> None:
        await self.dispatcher.act(
            responder, lambda access: intents.next_turn(access, None, surprise), rolls
        )

    @slash(
        "Spend a turn without an action",
        {"by": from_fight("Who; by default you and your minions", suggestions.own_or_group)},
    )
    async def done(self, responder: Responder, by: str | None = None) -> None:
        await self.dispatcher.act(responder, lambda access: intents.done(access, by))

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
        responder: Responder,
        by: str | None = None,
        tactics: Literal["spread", "weakest", "random"] = "spread",
        **more: bool,
    ) -> None:
        passes = more.get("pass", True)
        await self.dispatcher.act(
            responder, lambda access: intents.auto(access, by, tactics, passes)
        )

    @slash("Take back the last command, with the answers it led to", private=True, on_party=True)
    async def undo(self, responder: Responder) -> None:
        await self.dispatcher.announce(
            responder, await history.undo(self.database, responder.caller)
        )

    @slash("Restore what /undo took back, with the same dice", private=True, on_party=True)
    async def redo(self, responder: Responder) -> None:
        await self.dispatcher.announce(
            responder, await history.redo(self.database, responder.caller)
        )
