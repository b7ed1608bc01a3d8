"""Imports and exports sheets. The readers limit neither time nor memory: run them in the worker."""

import json
from collections.abc import Sequence

from bot.importers.characters import read_characters
from bot.importers.conversion import Converter, Imported
from bot.importers.files import spreadsheets
from bot.importers.files.source import Source
from bot.importers.foreign import ArmorClassOption, HitDiceOption
from bot.importers.formats import (
    any_json,
    cairn,
    csv_table,
    dungeon_world,
    export_json,
    fifth_edition,
    foundry_ose,
    foundry_shadowdark,
    obsidian,
    stat_blocks,
    workbook,
    yaml_list,
)
from bot.importers.own_files.sheet_rows import COLUMNS, to_row
from bot.importers.records import Found
from bot.refusal import Refusal
from bot.rules.sheets.sheet import Character

__all__ = ["ArmorClassOption", "HitDiceOption", "Imported"]

# The first format that matches reads the file, so a narrow one comes before a general one.
FORMATS = [
    export_json.FORMAT,
    workbook.FORMAT,
    foundry_ose.FORMAT,
    foundry_shadowdark.FORMAT,
    fifth_edition.FORMAT,
    any_json.FORMAT,
    obsidian.FORMAT,
    yaml_list.FORMAT,
    csv_table.FORMAT,
    cairn.FORMAT,
    dungeon_world.FORMAT,
    stat_blocks.FORMAT,
]


def write(characters: Sequence[Character], kind: str) -> bytes:
    rows = [to_row(character) for character in characters]
    if kind == "csv":
        used = {column for row in rows for column in row}
        return spreadsheets.to_csv([column for column in COLUMNS if column in used], rows)
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f'{{"format": {export_json.VERSION}, "sheets": [\n{lines}\n]}}\n'.encode()


def read(
    data: bytes, *, pc: bool, ac: ArmorClassOption | None = None, hd: HitDiceOption | None = None
) -> Imported:
    """Read a file of any known format. `ac` and `hd` overrule the guesses about those fields."""
    source = Source(data)
    imported = read_characters(source) if pc else None
    imported = imported or Converter(pc, ac, hd).to_sheets(_find_records(source))
    names = (character.name for character in imported.characters)
    imported.warnings[:0] = source.encoding_notes(names) + source.hidden_notes()
    return imported


def read_pasted(text: str) -> Imported:
    """Read pasted text. Its stat blocks may come from several games, so each is judged alone."""
    found = _find_records(Source(text))
    return Converter(pc=False, alone="" in found.headings).to_sheets(found)


def read_prepared(data: bytes) -> list[Character]:
    """Read JSON that `write` made for a button to save. It may be over the limit for a file."""
    return read_pasted(data.decode()).characters


def _find_records(source: Source) -> Found:
    try:
        known = next(known for known in FORMATS if known.matches(source))
        found = known.read(source)
    except RecursionError:
        raise Refusal("That file is nested too deeply to read. Nothing was saved.") from None
    found.format = known.name if known.named else ""
    return found
