"""Keeps the old names until every caller imports from `bot.importers.files`."""

from bot.importers.files.source import Source
from bot.importers.files.spreadsheets import Row


def is_workbook(data: bytes) -> bool:
    return Source(data).is_workbook


def worksheets(data: bytes) -> list[list[Row]]:
    return Source(data).worksheets
