"""The filled cells of an .xlsx workbook.

openpyxl would build an object for each empty cell that has a format, and for each one under a
merge, so that a small file could cost seconds. Its streaming mode sees no merges.
"""

import io
import re
import zipfile
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date, timedelta
from posixpath import normpath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from bot.importers.records import MOST_LINES, one_line, too_long
from bot.importers.spreadsheets import Cells, Row
from bot.refusal import Refusal

_MEGABYTE = 1024 * 1024
_MOST_FILLED, _MOST_UNPACKED = 4 * _MEGABYTE, 100 * _MEGABYTE
_MOST_SPREAD = 100_000

_EMPTY_CELL = re.compile(rb'<(?:x:)?c r="[^<>]*(?:/>|></(?:x:)?c>)')
_EMPTY_ROW = re.compile(rb'<(?:x:)?row r="[^<>]*(?:/>|>\s*</(?:x:)?row>)')
_PLACE = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})")
_BUILT_IN_DATES = {*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)}
_DAMAGED = (
    *(zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, OSError, RuntimeError),
    *(LookupError, ValueError, OverflowError),
)


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("That is an old .xls or a locked workbook. Save it as plain .xlsx or CSV.")
    return data.startswith(b"PK\x03\x04")


def worksheets(data: bytes) -> list[list[Row]]:
    """A formula gives its saved result, or else its own text."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Book(archive).worksheets()
    except _DAMAGED:
        raise Refusal("That workbook cannot be read. Save it again as .xlsx or CSV.") from None


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.unpacked = self.filled = self.spread = 0
        self.strings: list[str] = []
        self.dated: set[str] = set()

    def worksheets(self) -> list[list[Row]]:
        links = list(self._part("xl/_rels/workbook.xml.rels"))
        paths = {it.get("Id"): _path(it.attrib["Target"]) for it in links}
        kinds = {it.get("Id"): it.attrib["Type"].rpartition("/")[2] for it in links}
        by_kind = {kinds[link]: path for link, path in paths.items()}
        if "sharedStrings" in by_kind:
            self.strings = [_text(item) for item in self._part(by_kind["sharedStrings"])]
        if "styles" in by_kind:
            self.dated = _date_styles(self._part(by_kind["styles"]))
        tabs = self._part("xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
        ids = dict.fromkeys(it for tab in tabs for key, it in tab.items() if key.endswith("}id"))
        return [self._rows(self._part(paths[it])) for it in ids if kinds[it] == "worksheet"]

    def _part(self, path: str) -> Element:
        """Without its empty cells, which count toward no limit but that on unpacking."""
        kept, tail = bytearray(), b""
        if self.archive.getinfo(path).compress_type not in (0, zipfile.ZIP_DEFLATED):
            raise ValueError
        with self.archive.open(path) as part:
            while chunk := part.read(_MEGABYTE // 4):
                self.unpacked += len(chunk)
                text = _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", tail + chunk))
                kept += text[:-1000]
                tail = text[-1000:]
                if self.unpacked > _MOST_UNPACKED or self.filled + len(kept) > _MOST_FILLED:
                    raise Refusal(
                        "That workbook is too large once unpacked: the limit is 4 MB of filled "
                        "cells. Copy the monsters to a new one."
                    )
        kept += tail
        self.filled += len(kept) + 1000
        if b"<!DOCTYPE" in kept or b"\0" in kept:
            raise ValueError
        return ElementTree.fromstring(bytes(kept))

    def _rows(self, sheet: Element) -> list[Row]:
        rows: dict[int, Row] = {}
        number = 0
        for line in sheet.iterfind("{*}sheetData/{*}row"):
            number, column = int(line.get("r", number + 1)), -1
            cells: Cells = {}
            for cell in line:
                column = _place(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                if (value := self._value(cell)) != "":
                    cells[column] = value
            if cells:
                rows[number] = Row(number, cells)
        if len(rows) > MOST_LINES:
            raise too_long()
        numbers = sorted(rows)
        for merge in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
            corners = [_place(corner) for corner in merge.attrib["ref"].split(":")]
            (top, left), (bottom, right) = corners[0], corners[-1]
            if top in rows and left in rows[top].cells:
                rows[top].banner |= right > left and len(rows[top].cells) == 1
                below = numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]
                self.spread += len(below)
                if self.spread > _MOST_SPREAD:
                    raise too_long()
                for number in below:
                    rows[number].cells[left] = rows[top].cells[left]
        return [rows[number] for number in numbers]

    def _value(self, cell: Element) -> object:
        parts = {part.tag.rpartition("}")[2]: part for part in cell}
        kind = cell.get("t", "n")
        if "is" in parts:
            return _text(parts["is"])
        saved = parts["v"].text if "v" in parts else None
        if not saved:
            unworked = "f" in parts and kind != "str"
            return one_line(f"={parts['f'].text or ''}") if unworked else ""
        if kind == "s":
            return self.strings[int(saved)]
        if kind == "b":
            return saved == "1"
        if kind != "n":
            return one_line(saved)
        number = float(saved)
        if cell.get("s") in self.dated and 0 <= number < 1_000_000:
            return str(date(1899, 12, 30) + timedelta(number))
        return number


def _path(target: str) -> str:
    return target[1:] if target.startswith("/") else normpath(f"xl/{target}")


def _place(reference: str) -> tuple[int, int]:
    place = _PLACE.fullmatch(reference)
    if place is None:
        raise ValueError
    column = 0
    for letter in place[1]:
        column = column * 26 + ord(letter) - 64
    return int(place[2]), column - 1


def _text(item: Element) -> str:
    return one_line("".join(_runs(item)).replace("_x000D_", " "))


def _runs(item: Element) -> Iterator[str]:
    """Leaves out the readings that Japanese text may carry."""
    for part in item:
        for run in [part] if not part.tag.endswith("}r") else part:
            if run.tag.endswith("}t"):
                yield run.text or ""


def _date_styles(styles: Element) -> set[str]:
    dates = {str(number) for number in _BUILT_IN_DATES}
    if formats := styles.findall("{*}numFmts/{*}numFmt"):
        from openpyxl.styles.numbers import is_date_format

        codes = {it.get("numFmtId", ""): it.get("formatCode", "")[:100] for it in formats}
        dates = (dates - codes.keys()) | {n for n, code in codes.items() if is_date_format(code)}
    looks = styles.iterfind("{*}cellXfs/{*}xf")
    return {str(place) for place, look in enumerate(looks) if look.get("numFmtId") in dates}
