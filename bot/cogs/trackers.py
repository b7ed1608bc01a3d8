"""The released path of a public name."""

from bot.cogs.tracker.trackers import Trackers

__all__ = ["Trackers"]
