"""Reads the JSON that `/bestiary export` and `/character export` write."""

from typing import Any

from bot.importers.files.source import Source, unreadable_json
from bot.importers.files.text import clean_cell, one_line
from bot.importers.records import Format, Found, Record

VERSION = 1


def _matches(source: Source) -> bool:
    return isinstance(source.json, dict) and source.json.keys() >= {"format", "sheets"}


def _read(source: Source) -> Found:
    sheets = source.json["sheets"]
    if str(source.json["format"]) != str(VERSION) or not isinstance(sheets, list):
        raise unreadable_json("it is of a format that this version does not know")
    found = Found(export=True)
    for number, sheet in enumerate(sheets, 1):
        where = f"Sheet {number}"
        if isinstance(sheet, dict):
            cells = exported_cells(sheet)
            found.add(Record(where, [pair for pair in cells if pair[1] not in (None, "")]))
        else:
            found.add(Record(where, [], f"{where} is not an object."))
    return found


def exported_cells(sheet: dict[str, Any]) -> list[tuple[str, object]]:
    return [(one_line(key[:40]), clean_cell(cell)) for key, cell in sheet.items()]


FORMAT = Format("a Swordbreaker export", _matches, _read, named=False)
