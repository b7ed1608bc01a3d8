"""The released path of a public name."""

from bot.cogs.framework.responder import Responder as Visit

__all__ = ["Visit"]
