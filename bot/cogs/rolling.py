"""`/roll`"""

from contextlib import suppress

from discord import app_commands

from bot.cogs.feature import Feature, click, slash
from bot.cogs.options import DICE
from bot.cogs.visit import Visit
from bot.dice import parse, roll
from bot.refusal import Refusal
from bot.services import rolling
from bot.storage.database import StorageFailure
from bot.ui import rolls
from bot.ui.message import Message
from bot.ui.text import mentions


class Rolling(Feature):
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    @slash(
        "Roll dice", {"dice": DICE, "secret": "Only you see it, until you reveal it"}, name="roll"
    )
    async def roll_dice(self, visit: Visit, dice: str, secret: bool = False) -> None:
        await self._roll(visit, dice, secret)

    @click("again")
    async def again(self, visit: Visit, secret: str, *dice: str) -> None:
        await self._roll(visit, ":".join(dice), secret == "1", again=True)

    @click("recall")
    async def recall(self, visit: Visit, secret: str, user: str, digest: str) -> None:
        """For a roll too long to fit in its button."""
        for dice in await rolling.recent(self.database, int(user)):
            if rolls.digest(dice) == digest:
                return await self._roll(visit, dice, secret == "1", again=True)
        raise Refusal("That roll is too old for its button. Type it again with /roll.")

    @click("reveal")
    async def reveal(self, visit: Visit) -> None:
        hidden = visit.interaction.message
        if hidden is None or not self.desk.first_time(hidden.id):
            raise Refusal("That roll has already been revealed.")
        await visit.retire_controls()
        who = mentions([visit.caller.user_id])
        await visit.send(Message(f"{who} reveals a secret roll:\n{hidden.content}"))

    async def _roll(self, visit: Visit, dice: str, secret: bool, again: bool = False) -> None:
        visit.private = secret
        command, roller = parse(dice), rolling.Roller()
        if command.uses_stats:
            roller = await rolling.roller(self.database, visit.caller)
        outcome = roll(command, self.desk.dice, roller.stats)
        user_id = visit.caller.user_id
        await visit.send(rolls.rolled(command, outcome, roller, user_id, secret, again))
        with suppress(StorageFailure):
            await rolling.remember(self.database, user_id, command.text)
