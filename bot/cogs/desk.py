"""`Desk` is the released name of `Dispatcher`, and must stay importable from here."""

from bot.cogs.framework.dispatcher import Dispatcher as Desk

__all__ = ["Desk"]
