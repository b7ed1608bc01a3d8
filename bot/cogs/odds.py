"""`/odds`"""

from collections.abc import Callable
from functools import partial
from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.cogs.feature import Feature, slash
from bot.cogs.options import ATTACK, DICE, Bonus
from bot.cogs.visit import Visit
from bot.dice import parse
from bot.odds.simulation import require_playable
from bot.refusal import Refusal
from bot.services import intents, rolling
from bot.services.seat import Seat
from bot.services.sitting import seat_of
from bot.ui import odds
from bot.ui.message import Message
from bot.ui.roll_odds import roll_odds


@app_commands.allowed_installs(guilds=True, users=True)
@app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
class Odds(Feature, commands.GroupCog, group_name="odds"):
    """The chances of a roll, an attack or the whole fight"""

    @slash(
        "The exact chance of each total, with a chart",
        {"dice": DICE, "target": "Also give the chance of reaching this total"},
    )
    async def roll(self, visit: Visit, dice: str, target: int | None = None) -> None:
        stats = None
        if parse(dice).uses_stats:
            stats = (await rolling.roller(self.database, visit.caller)).stats
        await self._work_out(visit, partial(roll_odds, dice, stats, target))

    @slash("The exact chance of each outcome of an attack; only you see it", ATTACK, private=True)
    async def attack(
        self,
        visit: Visit,
        target: str,
        by: str | None = None,
        weapon: str | None = None,
        bonus: Bonus = 0,
        position: bool = False,
    ) -> None:
        seat = await self._seat(visit)
        # Looking changes nothing, so anyone may ask about anyone.
        seat.is_gm |= bool(by)
        action = intents.attack(seat, target, by, weapon, bonus, position)
        await self._work_out(visit, partial(odds.attack_odds, seat.fight, action))

    @slash(
        "Who wins from here, how long it takes, and who goes down",
        {"tactics": "careful fighters catch breath when staggered; by default all just attack"},
    )
    async def fight(self, visit: Visit, tactics: Literal["attack", "careful"] = "attack") -> None:
        fight = (await self._seat(visit)).fight
        require_playable(fight)
        visit.private = fight.rules.secrets == "on"
        await self._work_out(visit, partial(odds.fight_odds, fight, tactics == "careful"))

    async def _seat(self, visit: Visit) -> Seat:
        seat = await seat_of(self.database, visit.caller)
        if seat.kept_in_the_dark:
            raise Refusal("Odds would give away this fight's secrets, so only a GM can see them.")
        return seat

    async def _work_out(self, visit: Visit, job: Callable[[], Message]) -> None:
        await visit.defer()
        message = await self.desk.workers.run(visit.caller.user_id, job)
        message.private = visit.private
        await visit.send(message)
