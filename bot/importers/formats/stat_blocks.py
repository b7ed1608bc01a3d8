"""Reads stat lines, stat blocks and tables that stand among prose in Markdown or plain text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from bot.importers import tables
from bot.importers.files import markdown
from bot.importers.files.markdown import Line
from bot.importers.files.source import Source
from bot.importers.files.spreadsheets import Row
from bot.importers.records import Format, Found, Record
from bot.importers.stat_lines.fields import opening_label, split_line
from bot.importers.stat_lines.labels import ESSENTIAL, field_called

# An anchor is an armor class, hit dice or hit points with a number. Every monster has one.
_ANCHOR = re.compile(
    r"(?<![a-z])(?:(a?ac|armou?r class)|hd|hit dice|(hp|hit points))[*_:. ]{0,6}[-−–<]?[\d½]", re.I
)
_NO_NAME = re.compile(r"(?:game |combat )?(?:stats?|statistics|stat block)|contents|combat", re.I)
_ONLY_A_KIND = re.compile(
    r"lesser|intermediate|greater|small|medium|large|huge|giant|normal|young|adult|leader", re.I
)
_MID_SENTENCE = re.compile(r" (?:is|has|have|to|gains?|becomes?) (?:AC|HD|LV|HP)\b")
_NEXT_MONSTER = re.compile(r"(?<=[).;]) (?=[^().;]{1,80}[(:][* ]{0,3}(?:AC|HD) ?[-\d])")
_FIRST_LABELS = {"ac", "hd", "hp", "name"}
"""When one of these labels appears a second time, another monster begins."""


class _Block(Struct):
    line: int
    heading: Line | None
    name: str
    lines: list[str] = []
    prose: list[str] = []
    labels: set[str] = set()
    closed: bool = False
    """True once the description has begun. After that, most labels are taken as ordinary words."""

    @property
    def complete(self) -> bool:
        return "ac" in self.labels and bool({"hd", "hp"} & self.labels)

    @property
    def anchored(self) -> bool:
        return bool({"ac", "hd", "hp"} & self.labels)


def _read(source: Source) -> Found:
    found = Found()
    _read_blocks(found, source.text)
    if not found.records and not markdown.has_table(source.text):
        # A list of names under one heading could have been a stat block, so it is tried last.
        tables.read_table(found, tables.in_text(source.text))
    return found


def _read_blocks(found: Found, text: str) -> None:
    # Front matter is skipped, unless it is the only place that has a monster's numbers.
    front = re.match(r"---\r?\n(.{0,5000}?)\n---\r?\n", text, re.S)
    if front and _ANCHOR.search(text, front.end()):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    elif front:
        text = front[1].replace('"', "") + text[front.end() - 1 :]
    lines = _outside_tables(found, markdown.lines(text))
    blocks = _blocks(part for line in lines for part in _one_monster_each(line))
    sharing = Counter(block.heading.number for block in blocks if block.heading)
    for block in blocks:
        fields = split_line("\n".join(block.lines))
        if len(fields.known) < 2 or not fields.known.keys() & ESSENTIAL:
            continue
        heading = block.heading.text if block.heading else ""
        alone = block.heading and sharing[block.heading.number] == 1
        name = fields.known.pop("name", "") or _name_before(fields.before)
        unused = [fields.before] if len(fields.before) > len(name) + 8 else []
        if heading and _ONLY_A_KIND.fullmatch(name):
            name = f"{markdown.plain(heading)}, {name}"
        name = name or (heading if alone else block.name or heading)
        cells: list[tuple[str, object]] = [("name", markdown.plain(name))] if name else []
        cells += fields.known.items()
        cells += [("", note) for note in (*fields.rest, *block.prose, *unused) if note]
        found.add(Record(f"Line {block.line}", cells))
        found.headings.append("")


def _outside_tables(found: Found, lines: list[Line]) -> Iterator[Line]:
    """Add the monsters in tables to `found`. Yield the other lines, and one monster's table too."""
    heading, table = "", 0

    def table_of(line: Line) -> int:
        nonlocal table
        table += line.apart
        return table + 1 if line.text.count("|") > 1 and not line.heading else 0

    for piped, group in groupby(lines, table_of):
        run = list(group)
        rows = [markdown.table_row(line) for line in run] if piped and len(run) > 1 else []
        fields = {field_called(str(cell)) for row in rows[:1] for cell in row.cells.values()}
        if not rows:
            heading = next((line.text for line in reversed(run) if line.heading), heading)
            yield from run
        elif tables.is_turned(rows) and max(len(row.cells) for row in rows) > 2:
            within = f" of the table at line {run[0].number}"
            tables.read_table(found, tables.turned(rows, markdown.plain(heading)), within, "Column")
        elif len(rows) == 2 and _labels_one_monster(rows[0]):
            pairs = (f"{label} {rows[1].cells.get(n, '')}" for n, label in rows[0].cells.items())
            yield Line(run[0].number, "; ".join(pairs), apart=False)
        elif tables.known_headings(rows[0]) > 1 and ESSENTIAL & fields:
            tables.read_table(found, rows, called="Line")
        else:
            yield from run


def _one_monster_each(line: Line) -> list[Line]:
    if line.text.count("AC") < 2 or line.text.count("HD") < 2:
        return [line]
    return [Line(line.number, part, line.apart) for part in _NEXT_MONSTER.split(line.text)]


def _labels_one_monster(row: Row) -> bool:
    fields = [field_called(str(cell)) or str(cell).lower() for cell in row.cells.values()]
    labelled = field_called(str(row.cells.get(0, ""))) or fields[:2] == ["s", "d"]
    has_digits = any(map(str.isdigit, "".join(fields).replace("thac0", "")))
    return bool(labelled) and "name" not in fields and not has_digits


def _blocks(lines: Iterator[Line]) -> list[_Block]:
    blocks: list[_Block] = []
    block, heading = None, None
    # The lines since the last label may continue its value, be a description, or name a monster.
    between: list[Line] = []
    for line in lines:
        if line.heading and not _ANCHOR.search(line.text):
            if not _NO_NAME.fullmatch(line.text.strip("*_: ")):
                _add_prose(block, between)
                block, heading, between = None, line, []
            continue
        labels, named = _labels(line.text)
        if not labels:
            between.append(line)
            continue
        title = _title(between)
        if block is None or _begins_another(block, line, labels, named, titled=title is not None):
            cut = title if title is not None else len(between) if block else 0
            _add_prose(block, between[:cut])
            own = between[cut:]
            name = own.pop(0).text if title is not None else ""
            prose = [_bare(earlier.text) for earlier in own[-20:]]
            block = _Block(line.number, heading, name, prose=prose)
            blocks.append(block)
        else:
            _add_prose(block, between)
        between = []
        if block.closed and not labels & _FIRST_LABELS:
            block.prose.append(_bare(line.text))
        else:
            block.lines.append(line.text)
            block.labels |= labels
    _add_prose(block, between)
    return _merge_unanchored(blocks)


def _begins_another(
    block: _Block, line: Line, labels: set[str], named: bool, *, titled: bool
) -> bool:
    """Tell whether a new monster begins. It is `named` in this line, or `titled` above it."""
    repeated = bool(labels & (_FIRST_LABELS if block.closed else block.labels))
    if labels & _FIRST_LABELS and (repeated or named):
        return True
    if not titled:
        return False
    return not block.anchored or (block.complete and (repeated or block.closed or line.apart))


def _merge_unanchored(blocks: list[_Block]) -> list[_Block]:
    """Move each block without an anchor into the description of the block before it."""
    kept: list[_Block] = []
    for block in blocks:
        if block.anchored:
            kept.append(block)
        elif kept and kept[-1].heading is block.heading:
            kept[-1].prose += [block.name, *map(_bare, block.lines), *block.prose]
    return kept


def _add_prose(block: _Block | None, lines: list[Line]) -> None:
    """Add lines without labels to a block, as the rest of its last value or as description."""
    if block is None:
        return
    wrapping = not block.closed
    for line in lines:
        wrapping &= not line.apart or block.lines[-1].rstrip("*_").endswith(":")
        if wrapping:
            block.lines.append(line.text)
        else:
            block.prose.append(_bare(line.text))
            block.closed |= block.complete and bool({"attacks", "attack", "damage"} & block.labels)


def _labels(text: str) -> tuple[set[str], bool]:
    """Return the labels that make this a line of stats, and whether a name comes before them."""
    anchors = {"ac" if ac else "hp" if hp else "hd" for ac, hp in _ANCHOR.findall(text)}
    opening = opening_label(text)
    if opening:
        same = {"aac": "ac", "dac": "dac", "hit dice": "hd"}.get(opening, opening)
        attacks = {"attacks"} if re.search(r"(?i)\bat(?:t|k|tacks?)?\b", text) else set()
        return {same} | attacks | (anchors if len(anchors) > 1 or ":" not in text else set()), False
    inline = len(anchors) > 1 or (anchors and _is_stat_line(text))
    inline = inline and not _MID_SENTENCE.search(text)
    return (anchors | {"attacks"}, True) if inline else (set(), False)


def _is_stat_line(text: str) -> bool:
    known = split_line(text[:200]).known
    return len(known) > 2 or {"ac", "hd"} <= known.keys()


def _title(lines: list[Line]) -> int | None:
    names = {place: line for place, line in list(enumerate(lines))[-30:] if _is_name(line.text)}
    marked = [
        place for place, line in names.items() if line.text[:2] == "**" or line.text.isupper()
    ]
    opening = [place for place, line in names.items() if line.apart or line.number == 1]
    return max(marked or opening or names, default=None)


def _is_name(text: str) -> bool:
    name = markdown.plain(text).removesuffix(":")
    if text.startswith("_") or re.match(r"\*[^*]", text) or not 0 < len(name) <= 60:
        return False
    is_sentence = len(name.split()) > 7 or re.search(r"[.!?,;]$|[:|=]|\d+d\d", name)
    return not is_sentence and re.match(r"(?:\d+\.? )?[^\W\d_]", name) is not None


def _name_before(text: str) -> str:
    """Find the name in the text before a stat line, such as `Gnolls` in `Gnolls (4)`."""
    name = re.split(r"[.!?] ", text)[-1]
    counted = re.search(r"(?:^| )(?:\d+|an?|the|two|three|four)((?: [^\W\d][\w'’-]*){1,3})$", name)
    if counted:
        name = counted[1].strip() if name[0].islower() or len(name.split()) > 3 else name
    name = re.split(r"[:;|]| - ", name)[0].strip()
    name = re.sub(r"^\d+(?:d\d+)? (?:x )?| ?\((?:x ?)?\d+(?:[-d]\d+)?\)$| x ?\d+$", "", name)
    return name.strip() if len(name.split()) <= 7 else ""


def _bare(text: str) -> str:
    return text.replace("**", "").strip("_* ")


FORMAT = Format("Markdown or plain text", lambda source: True, _read)
