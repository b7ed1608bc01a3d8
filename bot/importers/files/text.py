"""Decodes bytes, and cleans the text of lines and cells."""

import json
import re
import sys

from bot.refusal import Refusal
from bot.rules.sheets.names import tidy

_DECIMAL = re.compile(r"[-+]?\d{1,9}(?:[.,]0{1,2}|(?:[.,]\d{1,15})?e[-+]?0?\d)", re.I | re.A)


def decode(data: bytes) -> tuple[str, str]:
    """Return the text, and Python's name for the encoding in which it was read."""
    from charset_normalizer import from_bytes  # Only the worker needs this in its memory.

    # The library's statistics misread small files, even valid UTF-8. These arguments turn them
    # off, so the file is read as Unicode if that is possible, and otherwise as Windows-1252.
    match = from_bytes(
        data,
        cp_isolation=[json.detect_encoding(data).removesuffix("-sig"), "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=sys.maxsize,
    ).best()
    if match is None or 4 * str(match).count("\0") > len(str(match)):
        raise Refusal(
            "That file is not text. Attach CSV, .xlsx, JSON, Markdown or plain text. If it is one "
            "of those, save it as UTF-8."
        )
    return str(match), match.encoding


def one_line(text: str) -> str:
    """Return the text on one line, with single spaces and no invisible characters."""
    # Most cells are plain ASCII, for which `tidy` is much slower.
    return " ".join(text.split()) if text.isascii() and text.isprintable() else tidy(text)


def as_typed(cell: object) -> object:
    """Return `16` where a spreadsheet has written `16.0` or `1.6E+01`, and other cells as given."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    if isinstance(cell, str) and _DECIMAL.fullmatch(cell):
        number = float(cell.replace(",", "."))
        sign = "+" if cell.startswith("+") else ""
        return f"{sign}{int(number) if number.is_integer() else number}"
    return cell


def clean_cell(cell: object) -> object:
    return one_line(cell) if isinstance(cell, str) else as_typed(cell)
