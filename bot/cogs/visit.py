"""`Visit` is the released name of `Responder`, and must stay importable from here."""

from bot.cogs.framework.responder import Responder as Visit

__all__ = ["Visit"]
