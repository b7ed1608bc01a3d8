"""`Trackers` was released in this module, and must stay importable from here."""

from bot.cogs.tracker.trackers import Trackers

__all__ = ["Trackers"]
