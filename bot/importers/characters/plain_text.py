"""Reads a character that someone typed or copied: one line, a list of labels, or Markdown.

The text is tidied into a PC's stat line, so that it is read just as the option `stats` is.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from bot.dice import STATS
from bot.importers.characters import shadowdark
from bot.importers.characters.draft import CharacterFormat, Draft
from bot.importers.files.source import Source
from bot.importers.stat_lines.characters import split_character
from bot.importers.stat_lines.command_options import read_character
from bot.importers.stat_lines.labels import NO_RULE, field_called
from bot.refusal import Refusal
from bot.rules.sheets.classes import nearest_class
from bot.rules.sheets.goods_text import read_goods
from bot.rules.sheets.names import tidy
from bot.rules.sheets.options import SUFFIXES

_STAT = r"(?:str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?"
_HAS_AC = re.compile(r"\b(?:a?ac|armou?r class)\b\W{0,9}\d", re.I)
_HAS_HP = re.compile(r"\b(?:hp|hit points)\b\W{0,9}\d|\d ?hp\b", re.I)
_OF_A_PC = re.compile(
    r"\b(?:level|lvl)\W{0,9}\d|\d(?:st|nd|rd|th)[- ]level|(?<!armor )(?<!armour )\bclass\W{0,3}[:|]"
    r"|\b(?:fighter|cleric|thief|magic.user|dwarf|elf|halfling|monk|wizard|priest|ranger) \d",
    re.I,
)
_OF_SHADOWDARK = re.compile(r"shadowdark|\bancestry\b|\bgear slots\b", re.I)
_BETWEEN_CHARACTERS = [rf"(?m)^(?=#{{{depth}}} )" for depth in (1, 2, 3)] + [r"\n\s*\n", r"\n"]
_FRAME = re.compile(r"[│║|\t]")
_DECORATION = re.compile(r"[*_`\u2500-\u257f]+|^\s*(?:#+|>|[-•+](?= )|\d+[.)](?= ))|[-=]{3,}")
_SECTIONS = {
    "gear": r"gear|equipment|inventory|items|possessions|backpack|treasure|money|coins|wealth",
    "weapons": r"weapons?|attacks?|melee|missile|ranged",
    "armor": r"armou?r",
    "spells": r"spells(?: known| memori[sz]ed| prepared)?|spell ?book",
    "other": r"talents|(?:class|special) (?:abilities|features)|languages|notes",
    "": r"abilities|ability scores|attributes|stats|combat|saves|saving throws",
}
_SECTION = re.compile(rf"({'|'.join(_SECTIONS.values())}) ?(?::|$)(.*)", re.I)
_SPELLINGS = [
    (re.compile(pattern, re.I), spelling)
    for pattern, spelling in [
        (rf"^({_STAT}):? (\d\d?) ([-+]\d) [a-z].*", r"\1 \2 (\3)"),
        (r"\b(?:hp|hit points) \([^)]*d[^)]*\):?", "hp"),
        (r"\b(?:hp|hit points):? \d+ ?(?:/|of) ?(\d+)", r"hp \1"),
        (r"\b(?:base )?attack bonus\b", "AB"),
        (r"^(?:death|poison)\b[a-z /,]*:? (\d+)$", r"death \1"),
        (r"^(?:magic )?wands?\b[a-z /,]*:? (\d+)$", r"wands \1"),
        (r"^(?:paraly|petrif)[a-z /,]*:? (\d+)$", r"paralysis \1"),
        (r"^(?:dragon )?breath\b[a-z /,]*:? (\d+)$", r"breath \1"),
        (r"^(?:spells?|rods)\b[a-z /,]*:? (\d\d)$", r"spells \1"),
        (r"^(gold|silver|copper):? ([\d,]+)$", r"\2 \1"),
    ]
]
_COINS = re.compile(r"(?:[\d,]+ ?(?:[gsc]p|gold|silver|copper)(?: pieces)?[, ]*)+", re.I)
_NAME = re.compile(r"(?:(?:character )?name:? )?([^,:;(]+?)(?:(?:[,:;(]| [-–—] |\. )(.*))?", re.I)
_NAME_AND_LEVEL = re.compile(r"(.+?) (?:the )?((?:level|lvl) \d+ .+|[\w-]+ (?:level )?\d\d?)", re.I)


def _find(source: Source) -> list[Any]:
    text = source.text
    if source.json is not None or not _OF_A_PC.search(text) or _is_a_table(text):
        return []
    for boundary in _BETWEEN_CHARACTERS:
        parts = [part for part in re.split(boundary, text) if part.strip()]
        starts = [
            n for n, part in enumerate(parts) if _HAS_AC.search(part) and _HAS_HP.search(part)
        ]
        if len(starts) > 1:
            # A name may stand apart, before the numbers. It then does so for each character.
            if all(later - earlier > starts[0] for earlier, later in pairwise(starts)):
                starts = [start - starts[0] for start in starts]
            ends = [*starts[1:], len(parts)]
            return ["\n".join(parts[start:end]) for start, end in zip(starts, ends, strict=True)]
    return [text]


def _is_a_table(text: str) -> bool:
    """Return whether some line is a row of headings, with `name` and no number among them."""
    rows = (re.split(r"[,;|\t]", line) for line in text.splitlines()[:20] if ":" not in line)
    fields = ([field_called(cell) for cell in row] for row in rows if len(row) > 2)
    return any("name" in row and len(set(row) - {None}) > 2 for row in fields)


def _lines(text: str) -> Iterator[str]:
    """Yield each line without its markup. A row of labels is joined with the row under it."""
    headings: list[str] = []
    for line in text.splitlines():
        cells = [tidy(_DECORATION.sub(" ", cell)).replace(" :", ":") for cell in _FRAME.split(line)]
        cells = [cell for cell in cells if cell.strip(": ")]
        if len(cells) == 1 and (headings or re.fullmatch(rf"(?:{_STAT} ?){{6}}", cells[0], re.I)):
            cells = re.split(r" (?![-+(])", cells[0])
        if not line.strip():
            yield ""
        elif len(cells) > 2 and all(field_called(cell) for cell in cells):
            headings = cells
        elif headings and cells:
            yield from (f"{label} {cell}" for label, cell in zip(headings, cells, strict=False))
            headings = []
        elif len(cells) > 1 and not re.search(r"\d", cells[0]):
            yield f"{cells[0].rstrip(':')}: {' '.join(cells[1:])}"
        else:
            yield from cells


def _read(text: str, draft: Draft) -> None:
    stats, section, is_list = list[str](), "", False
    for line in _lines(text):
        for pattern, spelling in _SPELLINGS:
            line = pattern.sub(spelling, line)
        heading = _SECTION.fullmatch(line)
        if heading and not re.fullmatch(r" ?[-+]?\d+", heading[2]):
            kinds = (kind for kind in _SECTIONS if re.fullmatch(_SECTIONS[kind], heading[1], re.I))
            section, is_list = next(kinds), not heading[2]
            line = heading[0] if heading[2] and heading[1].lower().startswith("sav") else heading[2]
        elif not is_list or (re.match(r"[a-z ]+:", line, re.I) and _is_stat(line, weapons=False)):
            section, is_list = "", False
        if not (line := line.strip()):
            continue
        if section == "gear" or _COINS.fullmatch(line):
            _carry(line, draft)
        elif section == "armor":
            draft.wear(line)
            stats += [line] if _HAS_AC.search(line) else []
        elif section in ("spells", "other"):
            draft.leave_out(section, line)
        elif not (section or draft.name) and (named := _split_name(line, is_first=not stats)):
            draft.name, rest = named
            stats.append(rest)
        elif section == "weapons" or _is_stat(line):
            stats.append(line.replace(":", "") if section else line)
        else:
            draft.leave_out("other", line)
    if not draft.name:
        raise Refusal("it has no name. Put the name on its first line.")
    _read_stats("; ".join(filter(None, stats)), bool(_OF_SHADOWDARK.search(text)), draft)


def _is_stat(line: str, weapons: bool = True) -> bool:
    """Return whether the line begins with a label that a rule uses, or gives a class or weapon."""
    words = re.split(r"[ :]+", line)
    fields = {field_called(" ".join(words[:count])) for count in (1, 2, 3)} - {None, NO_RULE}
    found = split_character(f"Level 1; {line}" if weapons else line)
    gives = split_character(line).options or found.weapons
    return bool((fields - {"notes", "name"} and re.search(r"\d", line)) or gives)


def _split_name(line: str, is_first: bool) -> tuple[str, str] | None:
    """Return the name in a labelled line or in the first one, and the rest of that line."""
    if not (found := _NAME.fullmatch(line)):
        return None
    name, rest = found[1], (found[2] or "").strip()
    if (titled := _NAME_AND_LEVEL.fullmatch(name)) and nearest_class(titled[2]):
        name, rest = titled[1], f"{titled[2]}, {rest}"
    may_be_name = is_first and not field_called(name) and not _is_stat(name, weapons=False)
    if not may_be_name and not re.match(r"(?:character )?name\b", line, re.I):
        return None
    return name, rest.replace(")", ",", 1) if line[found.end(1) :].startswith("(") else rest


def _carry(line: str, draft: Draft) -> None:
    try:
        goods = read_goods(line)
    except Refusal:
        draft.leave_out("gear that cannot be read", line)
        return
    for name, count in (goods.coins | goods.items).items():
        draft.carry(name, count)
        if re.search(r"(?:armou?r|mail|shield|^leather|^plate)\b", name, re.I):
            draft.wear(name)


def _read_stats(line: str, is_shadowdark: bool, draft: Draft) -> None:
    if is_shadowdark:
        # Its armor class always ascends, even at 9 or less.
        line = re.sub(r"\b(?:ac|armou?r class)\b", "AAC", line, flags=re.I)
    reading = read_character({"stats": line})
    if "armor" in draft.options:
        reading.notes = [note for note in reading.notes if "other systems" not in note]
    draft.options = reading.options | draft.options
    if is_shadowdark:
        reading.notes = [note for note in reading.notes if not note.startswith("scores:")]
        scores = draft.options.get("scores", {})
        shadowdark.set_up(draft, {stat: scores[stat] for stat in STATS if stat in scores})
        for suffix in SUFFIXES:
            if f"weapon{suffix}" in draft.options:
                draft.options[f"total damage{suffix}"] = True
    draft.remarks += reading.notes


FORMAT = CharacterFormat("a character as text", _find, _read)
