"""The rules of the game, as pure functions of a fight, an action and dice.

Importing the engine here loads every feature. So all actions, events and questions are registered
before any other layer uses them.
"""

from bot.rules import engine

__all__ = ["engine"]
