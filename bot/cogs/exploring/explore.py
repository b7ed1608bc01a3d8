"""`/explore`, and the buttons on its card."""

from typing import Literal

from discord.app_commands import Range

from bot.cogs.fight.encounters import with_foes
from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.options import suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.tables.table_commands import rollable
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.exploring import steps
from bot.services.exploring.checks import NO_TABLE, Checks
from bot.services.exploring.steps import Wish
from bot.services.session.base import AlreadyDone
from bot.storage.database import Database
from bot.ui.exploring import card
from bot.ui.kit.offers import Filled, Offer

_TURNS_IN_A_DAY = 144


async def _no_table(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return [(NO_TABLE, "stop the checks")]


class Exploring(Feature):
    @slash(
        "GM: pass a turn of ten minutes, burn lights and check for wandering monsters",
        {
            "turns": "How many turns pass; with any other option, none by default",
            "light": "Light a torch (6 turns) or a lantern (24), or put all lights out",
            "table": About("Check for encounters on this table", suggest(rollable, _no_table)),
            "chance": "An encounter comes on this many faces of a d6 (1)",
            "every": "Check once in this many turns (2)",
        },
        private=True,
    )
    async def explore(
        self,
        responder: Responder,
        turns: Range[int, 0, _TURNS_IN_A_DAY] | None = None,
        light: Literal["torch", "lantern", "none"] | None = None,
        table: str | None = None,
        chance: Range[int, 1, 6] | None = None,
        every: Range[int, 1, _TURNS_IN_A_DAY] | None = None,
    ) -> None:
        wish = Wish(turns or 0, light, table, chance, every)
        if turns is None and wish == Wish():
            wish = Wish(turns=1)
        step = await steps.take(self.database, self.dice, responder.caller, wish)
        checks = step.checks
        # Discord shows a command's options beside its first reply. They would give away the table,
        # or that fewer turns passed than were asked for. So the private reply is then the first.
        if checks and (wish.sets_checks or (checks.table_name and wish.turns > 1)):
            await self._tell_gm(responder, checks, wish)
            checks = None
        await responder.send(card.card(step.report))
        if checks and checks.faces:
            await self._tell_gm(responder, checks, wish)

    @click(card.NEXT_TURN, private=True)
    async def next_turn(self, responder: Responder, fight_id: int) -> None:
        await self._press(responder, fight_id, Wish(turns=1))

    @click(card.LIGHT_TORCH, private=True)
    async def light_torch(self, responder: Responder, fight_id: int) -> None:
        await self._press(responder, fight_id, Wish(light="torch"))

    async def _press(self, responder: Responder, party_id: int, wish: Wish) -> None:
        """Each card acts once, so that a double click passes one turn and burns one torch."""
        caller = responder.at_fight(party_id, once=True)
        try:
            step = await steps.take(self.database, self.dice, caller, wish)
        except AlreadyDone:
            raise Refusal(
                "That card has just been used, so nothing changed. Use the newest one."
            ) from None
        await responder.retire_controls()
        if step.checks and step.checks.faces:
            await self._tell_gm(responder, step.checks, wish)
        await responder.send(card.card(step.report))

    async def _tell_gm(self, responder: Responder, checks: Checks, wish: Wish) -> None:
        message = card.for_gm(checks, wish.sets_checks)
        if checks.encounter:
            await with_foes(self.database, responder.caller, checks.encounter, message)
        await responder.send(message)
