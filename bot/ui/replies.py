"""`reply` was released in this module, and must stay importable from here."""

from bot.ui.fight.replies import reply

__all__ = ["reply"]
