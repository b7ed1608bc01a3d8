"""`/join`"""

from typing import Any

from bot.cogs import options as shared
from bot.cogs.feature import About, Feature, slash
from bot.cogs.options import AREA, SHEET, SIDE, suggest
from bot.cogs.visit import Visit
from bot.services import joining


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
        visit: Visit,
        name: str | None = None,
        side: str | None = None,
        area: str | None = None,
        **sheet: Any,
    ) -> None:
        report = await joining.join(
            self.database, self.desk.dice, visit.caller, name, side, area, sheet
        )
        await self.desk.announce(visit, report)
