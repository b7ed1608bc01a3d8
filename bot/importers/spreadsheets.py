"""Keeps the old names until every caller imports from `bot.importers.files`."""

from bot.importers.files import text
from bot.importers.files.source import LARGEST_FILE, require_small
from bot.importers.files.spreadsheets import Row, all_rows, to_csv

__all__ = ["LARGEST_FILE", "Row", "all_rows", "require_small", "to_csv"]


def decode(data: bytes) -> str:
    return text.decode(data)[0]
