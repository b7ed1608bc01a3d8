"""Rolls on the Reaction table, for the button under a result that names foes."""

from bot.cogs.framework.feature import Feature
from bot.cogs.framework.responder import Responder
from bot.importers.random_tables.shipped import REACTION
from bot.services.tables import rolling
from bot.services.tables.library import TableLibrary
from bot.ui.tables import results


async def roll_reaction(feature: Feature, responder: Responder) -> None:
    """Roll privately on the caller's own Reaction table, or else on the shipped one."""
    async with feature.database.read() as connection:
        table = await TableLibrary(responder.caller).exactly(connection, REACTION)
        assert table
        roll = await rolling.roll(connection, feature.dice, responder.caller, table)
    await responder.send(results.rolled(roll, private=True))
