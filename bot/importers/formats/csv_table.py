"""Reads a table in text, whose cells are separated by commas, semicolons, tabs, bars or spaces."""

from bot.importers import tables
from bot.importers.files import markdown
from bot.importers.files.source import Source
from bot.importers.records import Format, Found


def _matches(source: Source) -> bool:
    rows = [] if markdown.has_table(source.text) else tables.in_text(source.text)
    return tables.is_plainly_table(rows)


def _read(source: Source) -> Found:
    found = Found()
    tables.read_table(found, tables.in_text(source.text))
    return found


FORMAT = Format("CSV", _matches, _read, named=False)
