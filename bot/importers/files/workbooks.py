"""Reads the filled cells of an .xlsx workbook with openpyxl.

This uses openpyxl's worksheet parser directly, because neither public mode will do. The normal
mode builds an object for every cell under a merge, and the read-only mode does not report merges.
"""

import io
import re
import zipfile
from datetime import date, timedelta
from typing import Any
from xml.etree.ElementTree import Element

import openpyxl
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser

from bot.importers.files.spreadsheets import Row, Worksheet
from bot.importers.files.text import one_line
from bot.refusal import Refusal

_STRICT_NAMESPACE = re.compile(rb"purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")


def worksheets(data: bytes) -> list[Worksheet]:
    """Return each worksheet. A formula gives its saved result, or else its own text."""
    try:
        book = openpyxl.load_workbook(_not_strict(data), read_only=True, keep_links=False)
        sheets = [
            Worksheet(one_line(sheet.title), _Parser(sheet).rows(), sheet.sheet_state != "visible")
            for sheet in book.worksheets
        ]
    except MemoryError:
        raise
    except Exception:  # openpyxl raises many kinds of error for a damaged file.
        sheets = []
    if not sheets:
        raise Refusal("That workbook cannot be read. Save it again as .xlsx or CSV.")
    return sheets


def _not_strict(data: bytes) -> io.BytesIO:
    """Rename the namespaces of Excel's "Strict Open XML" format, which openpyxl does not know."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            part = _STRICT_NAMESPACE.sub(rb"schemas.openxmlformats.org/\1/2006/", old.read(name))
            new.writestr(name, part)
    return out


class _Parser(WorkSheetParser):
    def __init__(self, sheet: Any) -> None:
        super().__init__(sheet._get_source(), sheet._shared_strings, data_only=True)
        self.date_styles = sheet.parent._date_formats

    def parse_cell(self, element: Element) -> Any:
        cell = super().parse_cell(element)
        value, kind = cell["value"], cell["data_type"]
        if value is None:
            formula = element.findtext("{*}f") if kind != "str" else None
            value = "" if formula is None else f"={formula}"
        elif kind == "n" and cell["style_id"] in self.date_styles and 0 <= value < 1_000_000:
            # A time becomes a date too, so that no reader takes its hours for a number.
            value = date(1899, 12, 30) + timedelta(value)
        if not isinstance(value, int | float):
            value = one_line(unescape(str(value)))
        return cell["column"] - 1, value

    def rows(self) -> list[Row]:
        """Return the rows that are not blank. A merged cell is copied to each of its rows."""
        parsed: Any = self.parse()
        rows = {
            number: Row(number, filled)
            for number, cells in parsed
            if (filled := {column: value for column, value in cells if value != ""})
        }
        merges: Any = self.merged_cells.mergeCell if self.merged_cells else []
        for merge in merges:
            top, column = rows.get(merge.min_row), merge.min_col - 1
            if top and column in top.cells:
                top.banner |= merge.max_col > merge.min_col and len(top.cells) == 1
                for number in range(merge.min_row + 1, merge.max_row + 1):
                    if number in rows:
                        rows[number].cells[column] = top.cells[column]
        return [rows[number] for number in sorted(rows)]
