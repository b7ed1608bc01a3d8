"""Commands that also work on a player's own saved character, with no fight and no party."""

from collections.abc import Sequence

from bot.cogs.feature import Feature
from bot.cogs.visit import Visit
from bot.services import alone, play
from bot.ui import replies
from bot.ui.message import Message
from bot.ui.narration import Voice, narrate


class Tending(Feature):
    async def tend(
        self,
        visit: Visit,
        names: Sequence[str | None],
        intent: play.Intent,
        rolls: str | None = None,
    ) -> None:
        """`names` are the options that name someone. The first says whom it is about."""
        caller = visit.caller
        if await alone.is_meant(self.database, caller, names[0]):
            events = await alone.tend(self.database, self.desk.dice, caller, names, intent, rolls)
            await visit.send(replies.fitted(narrate(events, Voice()), Message()))
        else:
            await self.desk.act(visit, intent, rolls)
