"""This module has moved to `bot.rules.effects.care`."""

from bot.rules.effects.care import pieces

__all__ = ["pieces"]
