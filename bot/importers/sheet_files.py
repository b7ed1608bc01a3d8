"""Imports and exports sheets. The readers limit neither time nor memory: run them in the worker."""

import json
from collections.abc import Sequence

from bot.importers.conversion import Imported, to_sheets
from bot.importers.files import spreadsheets
from bot.importers.files.source import Source
from bot.importers.foreign import ArmorClassOption, HitDiceOption
from bot.importers.formats import export_json
from bot.importers.formats.known import FORMATS
from bot.importers.own_files.sheet_rows import COLUMNS, to_row
from bot.importers.records import Found
from bot.refusal import Refusal
from bot.rules.sheets.sheet import Character

__all__ = ["ArmorClassOption", "HitDiceOption", "Imported"]


def write(characters: Sequence[Character], kind: str) -> bytes:
    """Return an export of the characters. `kind` is "csv" or "json"."""
    rows = [to_row(character) for character in characters]
    if kind == "csv":
        used = {column for row in rows for column in row}
        return spreadsheets.to_csv([column for column in COLUMNS if column in used], rows)
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f'{{"format": {export_json.VERSION}, "sheets": [\n{lines}\n]}}\n'.encode()


def read(
    data: bytes,
    *,
    pc: bool,
    ac: ArmorClassOption | None = None,
    hd: HitDiceOption | None = None,
) -> Imported:
    """Read a file of any known format.

    `pc` is true for player characters. `ac` and `hd` are the options of the import command, which
    overrule the guesses about armor class and hit dice.
    """
    source = Source(data)
    imported = to_sheets(_find_records(source), pc=pc, ac=ac, hd=hd)
    imported.said[:0] = source.encoding_notes(character.name for character in imported.characters)
    return imported


def read_pasted(text: str) -> Imported:
    """Read pasted text. Its stat blocks may come from several games, so each is judged alone."""
    found = _find_records(Source(text))
    return to_sheets(found, pc=False, alone="" in found.headings)


def read_prepared(data: bytes) -> list[Character]:
    """Read JSON that `write` made for a button to save. It may be over the limit for a file."""
    return to_sheets(export_json.FORMAT.read(Source(data.decode())), pc=False).characters


def _find_records(source: Source) -> Found:
    try:
        return next(known for known in FORMATS if known.matches(source)).read(source)
    except RecursionError:
        raise Refusal("That file is nested too deeply to read. Nothing was saved.") from None
