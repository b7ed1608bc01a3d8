"""`/roll`, and its buttons that roll again or reveal a secret roll."""

from contextlib import suppress

from discord import app_commands

from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.options import recent_rolls, suggest
from bot.cogs.framework.responder import Responder
from bot.dice import roll
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.rolls import rolling
from bot.storage.database import Database, StorageFailure
from bot.ui.kit.message import Message
from bot.ui.kit.offers import Filled, Offer
from bot.ui.kit.text import bold
from bot.ui.rolls import results

SECRET = "Only you see it, until you reveal it"


async def _skills(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return list((await rolling.roller(database, caller)).skills.items())


DICE_OR_SKILL = About(
    "Such as 2d6+1, d20+5 adv, 2-in-6 or 6x 4d6kh3; or a skill of yours",
    suggest(recent_rolls, _skills),
)


class Rolling(Feature):
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    @slash("Roll dice", {"dice": DICE_OR_SKILL, "secret": SECRET}, name="roll")
    async def roll_dice(self, responder: Responder, dice: str, secret: bool = False) -> None:
        await self._roll(responder, dice, secret)

    @click(results.AGAIN)
    async def again(self, responder: Responder, secret: str, *dice: str) -> None:
        """Roll again. A colon in the roll's text has split it into several arguments."""
        await self._roll(responder, ":".join(dice), secret == "1", again=True)

    @click(results.AGAIN_BY_KEY)
    async def again_by_key(self, responder: Responder, secret: str, user_id: int, key: str) -> None:
        """Repeat a roll that was too long for its button, by finding it among the recent rolls."""
        for dice in await rolling.recent(self.database, user_id):
            if results.roll_key(dice) == key:
                return await self._roll(responder, dice, secret == "1", again=True)
        raise Refusal("That roll is too old for its button. Type it again with /roll.")

    @click(results.REVEAL)
    async def reveal(self, responder: Responder) -> None:
        hidden = responder.interaction.message
        if hidden is None or not self.dispatcher.first_time(hidden.id):
            raise Refusal("That roll has already been revealed.")
        await responder.retire_controls()
        who = bold(responder.caller.name)
        await responder.send(Message(f"{who} reveals a secret roll:\n{hidden.content}"))

    async def _roll(
        self, responder: Responder, dice: str, secret: bool, again: bool = False
    ) -> None:
        responder.private = secret
        request = await rolling.understand(self.database, responder.caller, dice)
        outcome = roll(request.command, self.dice, request.roller.stats)
        caller = responder.caller
        await responder.send(results.rolled(request, outcome, caller, secret, again))
        with suppress(StorageFailure):
            await rolling.remember(self.database, caller.user_id, request.text)
