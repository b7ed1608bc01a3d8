"""`/join`"""

from typing import Any

from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, Feature, slash
from bot.cogs.framework.options import AREA, SHEET, SIDE, suggest
from bot.cogs.framework.responder import Responder
from bot.services.fight import joining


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
        report = await joining.join(
            self.database, self.dispatcher.dice, responder.caller, name, side, area, sheet
        )
        await self.dispatcher.announce(responder, report)
