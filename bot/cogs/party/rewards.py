"""`/xp`, and the **Award** button of a fight's summary."""

from discord import app_commands

from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.options import suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.party.gear import companions
from bot.cogs.party.outcomes import post_outcome
from bot.rules.sheets.sheet import MOST_XP
from bot.services.party import rewards
from bot.ui.fight.summary import AWARD


class Rewards(Feature):
    @slash(
        "GM: share experience points evenly",
        {
            "amount": "The total to share; a minus takes XP away",
            "who": About("One or several; by default the party's living PCs", suggest(companions)),
        },
    )
    async def xp(
        self,
        responder: Responder,
        amount: app_commands.Range[int, -MOST_XP, MOST_XP],
        who: str | None = None,
    ) -> None:
        outcome = await rewards.give(self.database, responder.caller, amount, who)
        await post_outcome(self, responder, outcome)

    @click(AWARD)
    async def click_award(self, responder: Responder, fight_id: int) -> None:
        outcome = await rewards.award(self.database, responder.caller, fight_id)
        await post_outcome(self, responder, outcome)
