"""Reads stat lines, stat blocks and tables that stand among prose in Markdown or plain text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from bot.importers import naming, prose, tables
from bot.importers.files import markdown
from bot.importers.files.markdown import Line
from bot.importers.files.nested import plain_text
from bot.importers.files.source import Source
from bot.importers.files.spreadsheets import Row
from bot.importers.records import Format, Found, Record
from bot.importers.stat_lines import actions
from bot.importers.stat_lines.fields import opening_label, split_line
from bot.importers.stat_lines.labels import ESSENTIAL, field_called

_NO_NAME = re.compile(r"(?:game |combat )?(?:stats?|statistics|stat block)|contents|combat", re.I)
_ONLY_A_KIND = re.compile(
    r"lesser|intermediate|greater|small|medium|large|huge|giant|normal|young|adult|leader", re.I
)
_HAS_DAMAGE = re.compile(r"\d[-d]\d")
_FIRST_LABELS = {"ac", "hd", "hp", "name"}
"""When one of these labels appears a second time, another monster begins."""


class _Block(Struct):
    heading: Line | None
    title: str
    lines: list[Line] = []
    prose: list[Line] = []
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
    prose.require_few(text)
    # Front matter is skipped, unless it is the only place that has a monster's numbers.
    front = re.match(r"---\r?\n(.{0,5000}?)\n---\r?\n", text, re.S)
    if front and prose.ANCHOR.search(text, front.end()):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    elif front:
        text = front[1].replace('"', "") + text[front.end() - 1 :]
    lines = prose.unwrapped(list(_outside_tables(found, markdown.lines(text))))
    parts = [part for line in lines for part in prose.cut(line)]
    blocks = _blocks(parts)
    sharing = Counter(block.heading.number for block in blocks if block.heading)
    read: set[int] = set()
    for block in blocks:
        fields = split_line("\n".join(line.text for line in block.lines))
        if len(fields.known) < 2 or not fields.known.keys() & ESSENTIAL:
            continue
        record = Record(f"Line {block.lines[0].number}", [])
        alone = bool(block.heading and sharing[block.heading.number] == 1)
        name = fields.known.pop("name", "") or _name(block, alone, record.doubts)
        record.cells += [("name", markdown.plain(name)), *fields.known.items()]
        description = [_bare(line.text) for line in block.prose]
        if not fields.known.keys() & {"attacks", "attack", "damage"}:
            described = actions.in_text(plain_text(". ".join([*fields.rest, *description])))
            record.attacks = actions.attacks_of(described, record.doubts) or None
        lead = _bare(re.split(r"[.!?]\s", block.lines[0].lead or "")[-1]).strip(" (,:")
        description += [lead] if len(lead) > len(name) + 8 else []
        if not name:
            record.problem = f"{record.where} has a stat line with no name. Put a name before it."
        record.add_notes([fields.before, *fields.rest, *description])
        found.add(record)
        found.headings.append("")
        read |= set(map(id, block.lines))
        found.unread += prose.unread_after_first(block.lines)
    found.unread += prose.unread(part for part in parts if id(part) not in read)


def _name(block: _Block, alone: bool, doubts: list[str]) -> str:
    """Name a block by the words before it, its title or its heading, which it may have `alone`."""
    heading = naming.of_title(block.heading.text) if block.heading else ""
    lead = block.lines[0].lead
    name, guessed = naming.name_before(lead or "")
    if name and heading and _ONLY_A_KIND.fullmatch(name):
        name = f"{heading}, {name}"
    elif not name:
        name = heading if alone else naming.of_title(block.title) or heading
        guessed |= name == heading and (
            not alone or bool(block.heading and block.heading.text[:1].isdigit())
        )
    if name and guessed:
        doubts.append(f"its name is a guess, from the text at line {block.lines[0].number}")
    return name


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


def _labels_one_monster(row: Row) -> bool:
    fields = [field_called(str(cell)) or str(cell).lower() for cell in row.cells.values()]
    labelled = field_called(str(row.cells.get(0, ""))) or fields[:2] == ["s", "d"]
    has_digits = any(map(str.isdigit, "".join(fields).replace("thac0", "")))
    return bool(labelled) and "name" not in fields and not has_digits


def _blocks(lines: list[Line]) -> list[_Block]:
    blocks: list[_Block] = []
    block, heading = None, None
    # The lines since the last label may continue its value, be a description, or name a monster.
    between: list[Line] = []
    for line in lines:
        if line.heading and not prose.ANCHOR.search(line.text):
            if not _NO_NAME.fullmatch(line.text.strip("*_: ")):
                _add_prose(block, between)
                block, heading, between = None, line, []
            continue
        labels = _labels(line)
        if not labels:
            between.append(line)
            continue
        title = _title(between)
        if block is None or _begins_another(block, line, labels, titled=title is not None):
            cut = title if title is not None else len(between) if block else 0
            _add_prose(block, between[:cut])
            own = between[cut:]
            block = _Block(heading, own.pop(0).text if title is not None else "", prose=own[-20:])
            blocks.append(block)
        else:
            _add_prose(block, between)
        between = []
        if block.closed and not labels & _FIRST_LABELS:
            block.prose.append(line)
        else:
            block.lines.append(line)
            block.labels |= labels
            block.closed |= line.whole and _HAS_DAMAGE.search(line.text) is not None
    _add_prose(block, between)
    return _merge_unanchored(blocks)


def _begins_another(block: _Block, line: Line, labels: set[str], *, titled: bool) -> bool:
    """Tell whether a new monster begins in this line. It is `titled` if a name stands above it."""
    repeated = bool(labels & (_FIRST_LABELS if block.closed else block.labels))
    if labels & _FIRST_LABELS and (repeated or line.lead or line.whole):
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
            kept[-1].prose += [Line(0, block.title, apart=True), *block.lines, *block.prose]
    return kept


def _add_prose(block: _Block | None, lines: list[Line]) -> None:
    """Add lines without labels to a block, as the rest of its last value or as description."""
    if block is None:
        return
    wrapping = not block.closed
    for line in lines:
        awaits_value = block.lines[-1].text.rstrip("*_").endswith(":")
        wrapping &= awaits_value or not (line.apart or line.listed)
        wrapping &= len(prose.anchors(line.text)) < 2
        if wrapping:
            block.lines.append(line)
        else:
            block.prose.append(line)
            block.closed |= block.complete and bool({"attacks", "attack", "damage"} & block.labels)


def _labels(line: Line) -> set[str]:
    """Return the labels that make this a line of stats."""
    anchors, opening = prose.anchors(line.text), opening_label(line.text)
    if not opening:
        return anchors | {"attacks"} if line.lead or line.whole else set()
    same = {"aac": "ac", "hit dice": "hd"}.get(opening, opening)
    is_cut_out = line.lead or line.whole
    has_attacks = is_cut_out or re.search(r"(?i)\bat(?:t|k|tacks?)?\b", line.text)
    others = anchors if is_cut_out or len(anchors) > 1 or ":" not in line.text else set()
    return {same} | others | ({"attacks"} if has_attacks else set())


def _title(lines: list[Line]) -> int | None:
    names = {
        place: line for place, line in list(enumerate(lines))[-30:] if naming.is_title(line.text)
    }
    marked = [
        place for place, line in names.items() if line.text[:2] == "**" or line.text.isupper()
    ]
    opening = [place for place, line in names.items() if line.apart or line.number == 1]
    return max(marked or opening or names, default=None)


def _bare(text: str) -> str:
    return text.replace("**", "").strip("_* ")


FORMAT = Format("Markdown or plain text", lambda source: True, _read, named=False)
