"""Reads the YAML of Obsidian's Fantasy Statblocks, in code blocks or in a note's front matter."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from bot.importers import prose
from bot.importers.files import yaml_data
from bot.importers.files.source import Source
from bot.importers.formats import any_json, fifth_edition
from bot.importers.records import Format, Found, Record
from bot.importers.stat_lines.labels import ESSENTIAL, field_called

_FENCE = re.compile(r"(?m)^([> ]{0,8})(?:```+|~~~+) ?statblock *$")
_END_OF_BLOCK = re.compile(r"(?m)^[> ]{0,8}(?:```|~~~)|\Z")
_FRONT_MATTER = re.compile(r"\s*---\n(.*?)\n---", re.S)
_IS_STATBLOCK = re.compile(r"(?m)^statblock: *\"?true")


def _blocks(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield where each block starts and ends, and its YAML."""
    if (front := _FRONT_MATTER.match(text)) and _IS_STATBLOCK.search(front[1]):
        yield front.start(1), front.end(1), front[1]
    for fence in _FENCE.finditer(text):
        end = next(_END_OF_BLOCK.finditer(text, fence.end())).start()
        block = text[fence.end() : end].replace(f"\n{fence[1]}", "\n")
        yield fence.start(), end, block.replace("\t", "  ")


def _read(source: Source) -> Found:
    found, text = Found(), source.fenced_text
    outside, line, at = [], 1, 0
    for start, end, block in _blocks(text):
        line += text.count("\n", at, start)
        try:
            _add(found, yaml_data.load(block), f"Line {line}")
        except yaml.YAMLError as error:
            cause = getattr(error, "problem", None) or "it is malformed"
            found.add(
                Record(f"Line {line}", [], f"The YAML at line {line} cannot be read: {cause}")
            )
        outside += [text[at:start], "\n" * text.count("\n", start, end)]
        line, at = line + text.count("\n", start, end), end
    found.unread += prose.unread_in("".join([*outside, text[at:]]))
    return found


def _add(found: Found, monster: Any, where: str) -> None:
    if not isinstance(monster, dict) or not ESSENTIAL & set(map(field_called, monster)):
        if not (found.records and isinstance(monster, dict) and len(monster) == 1):
            found.unread.append(f"{where} has a statblock with no numbers of its own.")
    elif fifth_edition.is_monster(monster):
        found.add(fifth_edition.record_of(monster, where))
    else:
        found.add(any_json.record_of(monster, where))


FORMAT = Format("Obsidian statblocks", lambda source: any(_blocks(source.fenced_text)), _read)
