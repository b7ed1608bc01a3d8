"""Autocomplete for the stock bestiary."""

from bot.importers import stock
from bot.services.caller import Caller
from bot.storage.database import Database
from bot.ui.kit.offers import Filled, Offer


async def stock_offers(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return [(label, "") for label in stock.labels()]
