"""Keeps the old names until every caller imports from `bot.importers.sheet_files`."""

from bot.importers.foreign import ArmorClassOption, HitDiceOption

__all__ = ["ArmorClassOption", "HitDiceOption"]
