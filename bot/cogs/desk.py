"""The released path of a public name."""

from bot.cogs.framework.dispatcher import Dispatcher as Desk

__all__ = ["Desk"]
