"""The game, as pure functions of a fight, an action and dice.

Attacks set off abilities, and abilities make attacks, so those modules import each other whole and
look into each other only when called. Loading the engine first fixes the order in which they load,
and has every question registered.
"""

from bot.rules import engine

__all__ = ["engine"]
