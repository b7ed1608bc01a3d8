"""The released path of a public name."""

from bot.services.fight.intents import attack

__all__ = ["attack"]
