"""Keeps a public name importable from the path under which it was released."""

from bot.services.fight.intents import attack

__all__ = ["attack"]
