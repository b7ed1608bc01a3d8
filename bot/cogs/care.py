"""Healing, repairs and conditions."""

from typing import Literal

from discord import app_commands

from bot.cogs import options as shared
from bot.cogs.feature import About, Feature, slash
from bot.cogs.options import ROLLS, from_fight, in_fight, suggest
from bot.cogs.visit import Visit
from bot.services import downtime, intents
from bot.ui import replies, suggestions
from bot.ui.message import Message
from bot.ui.narration import Voice, narrate

_PATIENT = About(
    "A fighter, or between fights a saved character of yours",
    suggest(in_fight(suggestions.allies), shared.characters),
)


class Care(Feature):
    @slash(
        "Heal someone and bring them back up, or remove a debility",
        {
            "target": _PATIENT,
            "amount": "Dice or a number; in full without it",
            "debility": "Remove one debility of this stat, and heal nothing else",
            "rolls": ROLLS,
        },
    )
    async def heal(
        self,
        visit: Visit,
        target: str,
        amount: str | None = None,
        debility: Literal["str", "dex", "con", "int", "wis", "cha"] | None = None,
        rolls: str | None = None,
    ) -> None:
        if await downtime.means_saved_character(self.database, visit.caller, target):
            events = await downtime.heal(
                self.database, self.desk.dice, visit.caller, target, amount, debility, rolls
            )
            await visit.send(replies.fitted(narrate(events, Voice()), Message()))
        else:
            await self.desk.act(
                visit, lambda seat: intents.heal(seat, target, amount, debility), rolls
            )

    @slash(
        "Mend broken armor, shields and weapons",
        {
            "target": _PATIENT,
            "piece": About(
                "shield, armor, resilience or a weapon; everything without it",
                suggest(in_fight(suggestions.pieces), shared.saved_pieces),
            ),
        },
    )
    async def repair(self, visit: Visit, target: str, piece: str | None = None) -> None:
        if await downtime.means_saved_character(self.database, visit.caller, target):
            events = await downtime.repair(self.database, visit.caller, target, piece)
            await visit.send(replies.fitted(narrate(events, Voice()), Message()))
        else:
            await self.desk.act(visit, lambda seat: intents.repair(seat, target, piece))

    @slash(
        "Put a label on a fighter, or take one off",
        {
            "target": from_fight("Who has it", suggestions.allies),
            "name": from_fight("Such as stunned; any word will do", suggestions.conditions),
            "rounds": "It ends at the start of their Nth turn from now",
            "remove": "Take it off instead",
        },
    )
    async def condition(
        self,
        visit: Visit,
        target: str,
        name: str,
        rounds: app_commands.Range[int, 1, 999] | None = None,
        remove: bool = False,
    ) -> None:
        await self.desk.act(
            visit, lambda seat: intents.condition(seat, target, name, rounds, remove)
        )
