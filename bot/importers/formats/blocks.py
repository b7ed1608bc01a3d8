"""Monsters in Markdown or plain text: stat lines, stat blocks and tables, among prose."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from bot.importers.formats import tables
from bot.importers.records import MOST_LINES, Found, Record, one_line, too_long
from bot.importers.spreadsheets import Row
from bot.importers.stat_lines.fields import LONGEST_LINE, opening_label, split_line
from bot.importers.stat_lines.labels import ESSENTIAL, field_called

_HEADING = re.compile(r"#{1,6} +(?!at\b|of\b)(.*)", re.I)
_RULE = re.compile(r"[-=_*|:+ ]+")
_LINK = re.compile(r"!\[\[?[^][]*\]\]?(?:\([^()]*\))?|\[([^][]*)\]\([^() ]*[/.#][^() ]*\)")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>")
_BULLET = re.compile(r"^(?:> ?)*(?:[-+*•] )?")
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
"""One of these, come again, begins another monster."""
_TABLE_RULE = re.compile(r"(?m)^[ >]{0,8}\|? ?:?-{2,}:? ?\|")


class _Line(Struct):
    number: int
    text: str
    apart: bool
    """A blank line comes before it."""
    heading: bool = False


class _Block(Struct):
    line: int
    heading: _Line | None
    name: str
    lines: list[str] = []
    prose: list[str] = []
    labels: set[str] = set()
    closed: bool = False
    """Its description has begun, in which a label is only a word."""

    @property
    def complete(self) -> bool:
        return "ac" in self.labels and bool({"hd", "hp"} & self.labels)

    @property
    def anchored(self) -> bool:
        return bool({"ac", "hd", "hp"} & self.labels)


def is_markdown(text: str) -> bool:
    return _TABLE_RULE.search(text) is not None


def read_blocks(found: Found, text: str) -> None:
    front = re.match(r"---\r?\n(.{0,5000}?)\n---\r?\n", text, re.S)
    if front and _ANCHOR.search(text, front.end()):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    elif front:
        text = front[1].replace('"', "") + text[front.end() - 1 :]
    lines = _outside_tables(found, found.in_time(_lines(text)))
    blocks = _blocks(found.in_time(part for line in lines for part in _one_monster_each(line)))
    sharing = Counter(block.heading.number for block in blocks if block.heading)
    for block in found.in_time(blocks):
        fields = split_line("\n".join(block.lines))
        if len(fields.known.keys() & ESSENTIAL) < 2 and not (
            fields.known.keys() & ESSENTIAL and len(fields.known) > 1
        ):
            continue
        heading = block.heading.text if block.heading else ""
        alone = block.heading and sharing[block.heading.number] == 1
        name = fields.known.pop("name", "") or _name_before(fields.before)
        unused = [fields.before] * (len(fields.before) > len(name) + 8)
        if heading and _ONLY_A_KIND.fullmatch(name):
            name = f"{_plain_name(heading)}, {name}"
        name = name or (heading if alone else block.name or heading)
        cells: list[tuple[str, object]] = [("name", _plain_name(name))] * bool(name)
        cells += fields.known.items()
        cells += [("", it) for it in (*fields.rest, *block.prose, *unused) if it]
        found.add(Record(f"Line {block.line}", cells))
        found.headings.append("")


def _lines(text: str) -> Iterator[_Line]:
    last, count, previous = -1, 0, None
    for number, raw in enumerate(text.splitlines(), 1):
        if not raw or raw.isspace():
            continue
        if (count := count + 1) > MOST_LINES:
            raise too_long()
        line = raw[:LONGEST_LINE].replace("\t", " | ")
        if "<" in line or "&" in line:
            line = re.sub(r"(?i)<h[1-6][^<>]{0,99}>", "# ", line)
            line = html.unescape(re.sub(r"&#\d{8,}", "", _TAG.sub(" ", line)))
        line = one_line(_LINK.sub(r"\1", line) if "[" in line else line)
        line = line if line.startswith("|") else line.strip("| ")
        if previous and number == last + 1 and re.fullmatch("===+", line):
            previous.heading = True
        if not line or _RULE.fullmatch(line):
            last = number if "|" in line else last
            continue
        if previous:
            yield previous
        heading = _HEADING.fullmatch(line.lstrip("> "))
        words = heading[1].strip("# ") if heading else _BULLET.sub("", line)
        previous, last = _Line(number, words, number > last + 1, bool(heading)), number
    if previous:
        yield previous


def _outside_tables(found: Found, lines: Iterator[_Line]) -> Iterator[_Line]:
    """Read the tables of monsters. A table of one monster's numbers passes on as lines."""
    heading, table = "", 0

    def table_of(line: _Line) -> int:
        nonlocal table
        table += line.apart
        return table + 1 if line.text.count("|") > 1 and not line.heading else 0

    for piped, group in groupby(lines, table_of):
        run = list(group)
        rows = [_row(line) for line in run] if piped and len(run) > 1 else []
        if not rows:
            heading = next((it.text for it in reversed(run) if it.heading), heading)
            yield from run
        elif tables.is_turned(rows) and max(len(row.cells) for row in rows) > 2:
            within = f" of the table at line {run[0].number}"
            tables.read_table(found, tables.turned(rows, _plain_name(heading)), within, "Column")
        elif len(rows) == 2 and _is_one_monsters(rows[0]):
            pairs = (f"{it} {rows[1].cells.get(n, '')}" for n, it in rows[0].cells.items())
            yield _Line(run[0].number, "; ".join(pairs), apart=False)
        elif tables.weight(rows[0]) > 1 and _has_numbers(rows[0]):
            tables.read_table(found, rows, called="Line")
        else:
            yield from run


def _one_monster_each(line: _Line) -> list[_Line]:
    """A paragraph of a module may hold several."""
    if line.text.count("AC") < 2 or line.text.count("HD") < 2:
        return [line]
    return [_Line(line.number, part, line.apart) for part in _NEXT_MONSTER.split(line.text)]


def _row(line: _Line) -> Row:
    cells = (_plain_name(cell) for cell in line.text.removeprefix("|").split("|")[:201])
    return Row(line.number, {column: cell for column, cell in enumerate(cells) if cell})


def _is_one_monsters(row: Row) -> bool:
    fields = [field_called(str(it)) or str(it).lower() for it in row.cells.values()]
    labelled = field_called(str(row.cells.get(0, ""))) or fields[:2] == ["s", "d"]
    return (
        bool(labelled)
        and "name" not in fields
        and not any(map(str.isdigit, "".join(fields).replace("thac0", "")))
    )


def _has_numbers(row: Row) -> bool:
    return bool({field_called(str(cell)) for cell in row.cells.values()} & ESSENTIAL)


def _blocks(lines: Iterator[_Line]) -> list[_Block]:
    blocks: list[_Block] = []
    block, heading = None, None
    # Lines since the last label, which may wrap it, describe it, or introduce the next monster.
    between: list[_Line] = []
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
            block = _Block(line.number, heading, name, prose=[_bare(it.text) for it in own[-20:]])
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
    return _anchored(blocks)


def _begins_another(
    block: _Block, line: _Line, labels: set[str], named: bool, *, titled: bool
) -> bool:
    repeated = bool(labels & (_FIRST_LABELS if block.closed else block.labels))
    if labels & _FIRST_LABELS and (repeated or named):
        return True
    if not titled:
        return False
    return not block.anchored or (block.complete and (repeated or block.closed or line.apart))


def _anchored(blocks: list[_Block]) -> list[_Block]:
    """A label in a description begins no monster."""
    kept: list[_Block] = []
    for block in blocks:
        if block.anchored:
            kept.append(block)
        elif kept and kept[-1].heading is block.heading:
            kept[-1].prose += [block.name, *map(_bare, block.lines), *block.prose]
    return kept


def _add_prose(block: _Block | None, lines: list[_Line]) -> None:
    if block is None:
        return
    wrapping = not block.closed
    for line in lines[:100]:
        wrapping &= not line.apart or block.lines[-1].rstrip("*_").endswith(":")
        if wrapping:
            block.lines.append(line.text)
        else:
            block.prose.append(_bare(line.text))
            block.closed |= block.complete and bool({"attacks", "attack", "damage"} & block.labels)


def _labels(text: str) -> tuple[set[str], bool]:
    """The labels that mark a line of stats, and whether a name comes before them."""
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


def _title(lines: list[_Line]) -> int | None:
    """The place of the line that is most like a name."""
    places = [
        place for place in range(max(0, len(lines) - 30), len(lines)) if _is_name(lines[place].text)
    ]
    marked = [it for it in places if lines[it].text.startswith("**") or lines[it].text.isupper()]
    first_of_paragraph = [it for it in places if lines[it].apart or lines[it].number == 1]
    return next((found[-1] for found in (marked, first_of_paragraph, places) if found), None)


def _is_name(text: str) -> bool:
    name = _plain_name(text).removesuffix(":")
    if text.startswith("_") or re.match(r"\*[^*]", text) or not 0 < len(name) <= 60:
        return False
    return (
        len(name.split()) <= 7
        and not re.search(r"[.!?,;]$|[:|=]|\d+d\d", name)
        and re.match(r"(?:\d+\.? )?[^\W\d_]", name) is not None
    )


def _name_before(text: str) -> str:
    """`Gnolls (4)`, or the last sentence's worth of what comes before a stat line."""
    name = re.split(r"[.!?] ", text)[-1]
    if counted := re.search(
        r"(?:^| )(?:\d+|an?|the|two|three|four)((?: [^\W\d][\w'’-]*){1,3})$", name
    ):
        name = counted[1].strip() if name[0].islower() or len(name.split()) > 3 else name
    name = re.split(r"[:;|]| - ", name)[0]
    name = re.sub(
        r"^\d+(?:d\d+)? (?:x )?| ?\((?:x ?)?\d+(?:[-d]\d+)?\)$| x ?\d+$", "", name.strip()
    )
    return name.strip() if len(name.split()) <= 7 else ""


def _plain_name(text: str) -> str:
    text = text.strip().replace("\\", "")
    for mark in ("***", "**", "__", "*", "_", "`"):
        if (
            text.startswith(mark)
            and text.removesuffix(":").endswith(mark)
            and len(text) > 2 * len(mark)
        ):
            return text.removesuffix(":")[len(mark) : -len(mark)].strip(": ")
    return text.removesuffix(":")


def _bare(text: str) -> str:
    return text[:1000].replace("**", "").strip("_* ")
