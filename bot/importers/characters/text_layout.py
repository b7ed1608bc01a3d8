"""Turns a character's text, with its markup, boxes and tables, into plain labelled lines."""

import re
from collections.abc import Iterator

from bot.importers.stat_lines.labels import field_called
from bot.rules.sheets.names import tidy

STAT = r"(?:str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?"
NEW_SECTION = "Stats"
"""This line comes before each heading, so that a heading ends the list before it."""

_FRAME = re.compile(r"[│║|\t]")
_DECORATION = re.compile(
    r"[*_`\u2500-\u257f\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]+"
    r"|^\s*(?:#+|>|[-•+](?= )|\d+[.)](?= ))|[-=]{3,}"
)
_HEADING = re.compile(r"\s*(?:#+ |==+ ?\w|\*\*[^*]+\*\*\s*$|\w[\w ]*:\s*$)")
_UNDER_HEADINGS = re.compile(r"(?=.*\|)(?=.*-)[-|: ]+")
_NEXT_FIELD = rf"\b(?:{STAT}|ac|hp|level|xp)\b:? [-+]?\d"
_SPELLINGS = [
    (re.compile(pattern, re.I), spelling)
    for pattern, spelling in [
        (r" -- ", " - "),
        (r"(?<=[a-z]):(?=\d)", ": "),
        # A label may repeat itself in brackets, as in `Armor Class (AC): 18`.
        (r"^([a-z ]+) \([a-z]{2,3}\):", r"\1:"),
        (rf"^(\d\d?) ({STAT})\b(?= \(|$)", r"\2 \1"),
        # A number beside a remark may not be the modifier, as in `DEX 15 -1 AC`. The score is kept.
        (rf"^({STAT}:? \d\d?)(?!.*{_NEXT_FIELD}) ?[-+(][^a-z]*[a-z].*", r"\1"),
        (r"^(\d\d?) ((?:death|magic wand|wand|paraly|dragon b|breath|rod,)[a-z /,]*):?$", r"\2 \1"),
        (r"\b(?:hp|hit points) \([^)]*d[^)]*\):?", "hp"),
        (r"\b(?:base )?attack bonus\b", "AB"),
        (r"^attacks?: (thac0 \d+).*", r"\1"),
        (r"^saves \([a-z/]+\)", "saves"),
        (r"^(?:[a-z /,]*death|poison)\b[a-z /,]*:? ([1-9]\d?)$", r"death \1"),
        (r"^[a-z /,]*\bwands?\b[a-z /,]*:? (\d+)$", r"wands \1"),
        (r"^(?:paraly|petrif)[a-z /,]*:? (\d+)$", r"paralysis \1"),
        (r"^(?:dragon )?breath\b[a-z /,]*:? (\d+)$", r"breath \1"),
        (r"^(?:spells?|rods?)\b[a-z /,-]*:? (\d\d)$", r"spells \1"),
        (r"(?<=\d)\.0(?= (?:gold|gp))", ""),
        (r"^(gold|silver|copper)(?: pieces| remaining)?:? ([\d,]+) ?(?:[gsc]p)?$", r"\2 \1"),
    ]
]


def plain_lines(text: str) -> Iterator[str]:
    """Yield the text's lines, with each label spelled as a stat line spells it."""
    for line in _lines(text):
        for pattern, spelling in _SPELLINGS:
            line = pattern.sub(spelling, line)
        yield line


def _lines(text: str) -> Iterator[str]:
    lines = text.splitlines()
    headings: list[str] = []
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        cells = [tidy(_DECORATION.sub(" ", cell)).replace(" :", ":") for cell in _FRAME.split(line)]
        cells = [cell for cell in cells if cell.strip(": ")]
        if len(cells) == 1 and (
            _are_labels(headings) or re.fullmatch(rf"(?:{STAT} ?){{6}}", cells[0], re.I)
        ):
            cells = re.split(r" (?![-+(])", cells[0])
        if _HEADING.match(line):
            yield NEW_SECTION
        if _UNDER_HEADINGS.fullmatch(line):
            continue
        if _are_labels(cells) or (_UNDER_HEADINGS.fullmatch(below) and not _has_number(cells)):
            headings = cells
        elif headings and len(cells) > 1:
            yield from _row(headings, cells)
            headings = [] if _are_labels(headings) else headings
        else:
            headings = []
            yield from _row([], cells) if line.strip() else [""]


def _are_labels(cells: list[str]) -> bool:
    """Return whether these are the headings of one row of numbers, such as STR, DEX and CON."""
    fields = [field_called(cell) for cell in cells]
    return len(fields) > 2 and all(fields) and "damage" not in fields


def _has_number(cells: list[str]) -> bool:
    return any(re.search(r"(?<!thac)\d", cell, re.I) for cell in cells)


def _row(headings: list[str], cells: list[str]) -> list[str]:
    """Write a row of a table, which may have no headings, as lines."""
    columns = dict(zip(map(str.lower, headings), cells, strict=False))
    fields = {field_called(heading): cell for heading, cell in columns.items()}
    if _are_labels(headings) or {"ac", "hp"} <= fields.keys():
        return [f"{heading} {cell}" for heading, cell in zip(headings, cells, strict=False)]
    if "damage" in fields:
        to_hit = fields.get("to hit") or fields.get("attack") or columns.get("bonus", "")
        return [f"Weapon: {cells[0]} {to_hit if to_hit != cells[0] else ''} ({fields['damage']})"]
    if "item" in columns:
        return [f"Gear: {columns.get('qty') or columns.get('quantity', '')} {columns['item']}"]
    if "score" in columns:
        modifier = columns.get("modifier") or columns.get("mod", "")
        is_plain = re.fullmatch(r"[-+−]\d|0", modifier)
        return [f"{cells[0]}: {columns['score']}" + (f" ({modifier})" if is_plain else "")]
    if len(cells) > 1 and not _has_number(cells[:1]):
        values = [columns["value"]] if "value" in columns else cells[1:]
        return [f"{cells[0].rstrip(':')}: {' '.join(values)}"]
    return cells
