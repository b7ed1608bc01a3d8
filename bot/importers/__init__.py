"""Turns stat lines and files into sheets, and sheets into files. It does not use storage."""

from bot.importers.own_files.sheet_rows import exported, to_row
from bot.importers.stat_lines.command_options import read_sheet
from bot.importers.stat_lines.monsters import Reading
from bot.rules.sheets.routines import spell_routine

__all__ = ["Reading", "exported", "read_sheet", "spell_routine", "to_row"]
