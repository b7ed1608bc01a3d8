"""Commands that also work on a player's own saved character, with no fight and no party."""

from collections.abc import Sequence

from bot.cogs.framework.feature import Feature
from bot.cogs.framework.responder import Responder
from bot.services.party import lone_character
from bot.services.session import play
from bot.ui.fight import replies
from bot.ui.kit.message import Message
from bot.ui.narration import Voice, narrate


class LoneCharacterFeature(Feature):
    async def tend(
        self,
        responder: Responder,
        names: Sequence[str | None],
        intent: play.Intent,
        rolls: str | None = None,
    ) -> None:
        """Run the command on a saved character if one is meant, or else on the fight or party.

        `names` has the options that name someone. The first of them decides which it is.
        """
        caller = responder.caller
        if await lone_character.is_meant(self.database, caller, names[0]):
            events = await lone_character.act(
                self.database, self.dice, caller, names, intent, rolls
            )
            await responder.send(replies.fitted(narrate(events, Voice()), Message()))
        else:
            await self.act(responder, intent, rolls=rolls)
