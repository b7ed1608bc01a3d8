"""`/fight log`"""

from bot.cogs.feature import Feature, click, slash
from bot.cogs.visit import Visit
from bot.services import log
from bot.services.seat import Seat
from bot.ui.log import log_page
from bot.ui.message import Message


class Log(Feature):
    @slash("The blow-by-blow, in pages and as a Markdown file", private=True)
    async def log(self, visit: Visit) -> None:
        await visit.send(await self._log(visit, None))

    @click("log", private=True)
    async def turn_log_page(self, visit: Visit, fight: str, page: str) -> None:
        visit.at_fight(fight)
        await visit.replace(await self._log(visit, int(page)))

    async def _log(self, visit: Visit, page: int | None) -> Message:
        view, commands = await log.read(self.database, visit.caller)
        return log_page(view, commands, page, for_gm=Seat(view.fight, visit.caller).is_gm)
