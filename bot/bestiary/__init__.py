"""Stat lines and files in, sheets out; and sheets back to files. Knows nothing of storage."""

from bot.bestiary.commands import read_sheet
from bot.bestiary.monsters import Reading
from bot.bestiary.sheet_rows import exported, to_row
from bot.rules.sheets.routines import spell_routine

__all__ = ["Reading", "exported", "read_sheet", "spell_routine", "to_row"]
