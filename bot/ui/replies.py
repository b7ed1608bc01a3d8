"""The released path of a public name."""

from bot.ui.fight.replies import reply

__all__ = ["reply"]
