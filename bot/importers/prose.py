"""Cuts stat lines out of running text, and lists the ones that nothing has read."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from bot.importers.files import markdown
from bot.importers.files.markdown import Line
from bot.importers.records import MOST_SHEETS, Found, too_many
from bot.importers.stat_lines.fields import ends_in_label, opening_label, split_line

# An anchor is an armor class, hit dice or hit points with its value. Every monster has one.
ANCHOR = re.compile(
    r"(?<![a-z])(?:(?P<ac>a?ac|armou?r\sclass|armou?r(?=\W{1,6}as\s))|(?P<hd>hd|hit\sdice)"
    r"|(?P<hp>hp|hit\spoints))[*_:=.\s]{0,6}(?:[-−–<\[]?[\d½]|as\s(?:leather|chain|plate|unarm))"
    r"|(?<![\w/+-])\d\d?(?:[-+/]\d)?\*? ?HD(?=[,;] ?\w)",
    re.I,
)
_OTHER_GAME = re.compile(r"\b\d{1,3} ?HP\b[^.]{0,20}\d ?(?:Armou?r|STR)\b")
_OPENER = re.compile(r"(?:^|[:(\[\n|—–.,]|\s-\s|\*\*)[\s*_]*")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])")
_MID_SENTENCE = re.compile(r"\b(?:is|are|has|have|to|with|of|at|gains?|becomes?|an|its)[\s*_]*$")
_LONGEST = 600
"""A stat line within a sentence is looked for in this many characters."""


def require_few(text: str) -> None:
    """Refuse text with far more anchors than the most sheets have, before each one is examined."""
    if sum(1 for _ in ANCHOR.finditer(text)) > 8 * MOST_SHEETS:
        raise too_many()


def anchors(text: str) -> set[str]:
    return {anchor.lastgroup or "hd" for anchor in ANCHOR.finditer(text)}


def is_stat_line(text: str) -> bool:
    """Tell whether text begins with two anchors, or with one and two other fields."""
    kinds = anchors(text[:200])
    if len(kinds) != 1:
        return bool(kinds)
    known = split_line(text[:200]).known
    return len(known) > 2 or {"ac", "hd"} <= known.keys()


def unread(lines: Iterable[Line]) -> Iterator[str]:
    """Yield a sentence for each stat line in these lines, which no monster was read from."""
    for line in lines:
        starts = [other.start() for other in _OTHER_GAME.finditer(line.text)]
        at = len(line.text) if starts else 0
        while anchor := ANCHOR.search(line.text, at):
            at = _next_monster(line.text, anchor.start())
            starts += [anchor.start()] if is_stat_line(line.text[anchor.start() : at]) else []
        for start in starts[:MOST_SHEETS]:
            number = line.number + line.text.count("\n", 0, start)
            yield f"Line {number} is not read: “{' '.join(line.text[start : start + 60].split())}”"


def unread_after_first(lines: list[Line]) -> Iterator[str]:
    """Yield a sentence for each further stat line that has run into one monster's block."""
    text = "\n".join(line.text for line in lines)
    start = _next_monster(text, 0)
    return unread([Line(lines[0].number + text.count("\n", 0, start), text[start:], apart=True)])


def unread_in(text: str) -> list[str]:
    require_few(text)
    return list(unread(unwrapped(markdown.lines(text))))


def is_mostly(text: str, stats: re.Pattern[str]) -> bool:
    """Tell whether text has stat lines of this pattern, and no more of the usual kind."""
    count = sum(1 for _ in stats.finditer(re.sub(r"[*_]", "", text).replace("\t", " ")))
    return 0 < count >= sum(anchor.lastgroup == "ac" for anchor in ANCHOR.finditer(text))


def entries(
    text: str, stats: re.Pattern[str], found: Found
) -> Iterator[tuple[list[Line], Line, re.Match[str], list[Line]]]:
    """Yield each match of `stats` with the lines above it, its line, and its description.

    Emphasis is removed. Stat lines of any other kind are added to `found` as unread.
    """
    lines = [replace(line, text=re.sub(r"[*_]", "", line.text)) for line in markdown.lines(text)]
    lines = [part for line in lines for part in _one_match_each(line, stats)]
    matches = {place: hit for place, line in enumerate(lines) if (hit := stats.search(line.text))}
    found.unread += unread(line for place, line in enumerate(lines) if place not in matches)
    places = [-1, *matches, len(lines)]
    for before, place, after in zip(places, places[1:], places[2:], strict=False):
        below = lines[place + 1 : after]
        titles = [n for n, line in enumerate(below) if line.heading]
        # Without a heading, the last line before the next monster is its name.
        end = titles[0] if titles else len(below) - (after < len(lines))
        yield lines[before + 1 : place], lines[place], matches[place], below[: max(end, 0)]


def _one_match_each(line: Line, stats: re.Pattern[str]) -> list[Line]:
    cuts = [0]
    for first, second in pairwise(stats.finditer(line.text)):
        between = line.text[first.end() : second.start()]
        cuts.append(first.end() + max(between.rfind(mark) + 1 for mark in ").;"))
    return [replace(line, text=line.text[a:b]) for a, b in pairwise([*cuts, len(line.text)])]


def unwrapped(lines: list[Line]) -> list[Line]:
    """Join the lines that a PDF has broken. The line breaks stay, so lines can still be counted."""
    groups: list[list[Line]] = []
    width, tail = 0, ""
    for place, line in enumerate(lines):
        if line.apart or not place:
            width = 0
        width = max(
            width,
            *(
                len(near.text)
                for near in lines[place : place + 3]
                if near is line or not near.apart
            ),
        )
        if groups and _continues(tail, groups[-1][-1], line, width):
            groups[-1].append(line)
            tail = f"{tail}\n{line.text}"[-_LONGEST:]
        else:
            groups.append([line])
            tail = line.text[-_LONGEST:]
    return [replace(group[0], text="\n".join(line.text for line in group)) for group in groups]


def _continues(tail: str, last: Line, line: Line, width: int) -> bool:
    """Tell whether a line goes on from `last`. `tail` is the end of the text joined so far."""
    if line.apart or line.heading or last.heading or line.listed or "|" in last.text + line.text:
        return False
    if last.text.endswith(".") and re.match(r"\d+[.)] ", line.text):
        return False
    if tail.count("(") > tail.count(")") or line.text.startswith(("(", "[")):
        return True
    is_full = width >= 30 and len(last.text) + 1 + len(line.text.split(" ")[0]) > 0.85 * width
    # Letters differ in width, so a much shorter line may still have been full.
    is_full |= 30 <= width < 2 * len(last.text) and line.text[:1].islower()
    if not is_full and not ANCHOR.search(tail):
        return False
    label = opening_label(line.text)
    if label == "name" and ANCHOR.search(line.text):
        label = None  # In `Monster: AC 5`, the word is the end of a name.
    goes_on = last.text.endswith((",", ";", "/", "+", " x", " or", " and")) or ends_in_label(tail)
    if not _ends_in_stats(tail):
        leads_in = last.text.endswith((":", "*", "-")) or _MID_SENTENCE.search(last.text[-12:])
        return is_full and (not label or goes_on or bool(leads_in))
    if label:
        return label != "name" and (is_full or not opening_label(tail))
    # After a stat line, a capital or a count begins a name or a description.
    begins_anew = re.match(r"[*_]*(?:[\dd-]+[.)]? )?(?:[A-Z][a-z]|[^:,;(]*[a-z*]:)", line.text)
    return goes_on or ((is_full or line.text[:1].islower()) and not begins_anew)


def _ends_in_stats(text: str) -> bool:
    """Tell whether no full stop or closing bracket follows the last anchor of the text."""
    after = re.sub(r"\([^()]*\)", "", f"{text} A")
    ends = [anchor.end() for anchor in ANCHOR.finditer(after)]
    stops = _SENTENCE_END.finditer(after, ends[-1] if ends else 0)
    return bool(ends) and all(ends_in_label(after[: stop.start()]) for stop in stops)


def cut(line: Line) -> Iterator[Line]:
    """Split a line into prose and stat lines. A stat line has the words before it as its `lead`."""
    text, at, number, apart = line.text, 0, line.number, line.apart
    for anchor in ANCHOR.finditer(text):
        if anchor.start() < at:
            continue
        start = _start(text, max(at, anchor.start() - 200), anchor.start())
        if not is_stat_line(_to_bracket(text, start)):
            continue
        lead = text[at:start]
        end, closed = _end(text, start, lead[-9:].rstrip(" \n*_")[-1:])
        has_lead = re.search(r"[^\W_]", lead) is not None
        if not (has_lead or closed or at or end < len(text)):
            break
        if _MID_SENTENCE.search(lead[-12:]) or not is_stat_line(text[start:end]):
            yield Line(number, text[at:end], apart or bool(at))
        else:
            first = number + lead.count("\n")
            stats = _joined(text[start:end])
            yield Line(first, stats, apart, lead=lead if has_lead else None, whole=closed)
        at, number, apart = end, number + text.count("\n", at, end), False
    if not at:
        yield line
    elif re.search(r"[^\W_]", text[at:]):
        yield Line(number, text[at:].lstrip(")]|.,; "), apart=True)


def _start(text: str, earliest: int, anchor: int) -> int:
    """Return where a stat line begins. Other labels, such as `AL`, may come before its anchor."""
    for opener in _OPENER.finditer(text, earliest, anchor):
        before = text[opener.end() : anchor]
        is_inside = before.count("(") != before.count(")") or _SENTENCE_END.search(f"{before}a")
        is_word = re.match(r"[A-Za-z ]+[*:( ]*$", before)
        if not (is_inside or is_word) and opening_label(before) not in (None, "special", "notes"):
            return opener.end()
    return anchor


def _end(text: str, start: int, opener: str) -> tuple[int, bool]:
    """Return where a stat line ends, and whether a bracket or a table's cell closes it there."""
    following = _next_monster(text, start)
    if opener in ("(", "["):
        depth = 1
        for bracket in re.finditer(r"[][()]", text[start : start + _LONGEST]):
            depth += 1 if bracket[0] in "([" else -1
            if not depth and text.startswith(":", start + bracket.end()):
                break  # In `Wolf (HD 2): AC 7`, the stat line goes on after the bracket.
            if not depth and start + bracket.start() < following:
                return start + bracket.start(), True
    cell = text[start:following].split("|")
    if len(cell) > 1 and is_stat_line(cell[0]) and not opening_label(cell[1].strip()):
        return start + len(cell[0]), True
    if following == len(text):
        return following, False
    own = text[start : _start(text, max(start + 1, following - 200), following)].rstrip(
        " \n*_:(-–—,."
    )
    sentences = [end.start() for end in _SENTENCE_END.finditer(own)]
    sentences = [end for end in sentences if not _goes_on(own, end)]
    ends = sentences or [mark.start() for mark in re.finditer(";", own)][-1:]
    ends = [end for end in ends if not ANCHOR.search(own, end)]
    return start + (ends[-1] if ends else max(*map(own.rfind, ",\n"), 1)), False


def _next_monster(text: str, start: int) -> int:
    """Return where the first anchor of something else is, or else the length of the text."""
    seen: set[str] = set()
    for anchor in ANCHOR.finditer(text, start):
        kind = anchor.lastgroup or "hd"
        *earlier, sentence = _SENTENCE_END.split(text[start : anchor.end()][-_LONGEST:])
        has_label = opening_label(sentence) or opening_label(sentence.rpartition("\n")[2])
        if seen and earlier and not (has_label or ends_in_label(earlier[-1])):
            return anchor.start()
        if kind in seen and is_stat_line(_to_bracket(text, anchor.start())):
            return anchor.start()
        seen.add(kind)
        start = anchor.start()
    return len(text)


def _to_bracket(text: str, start: int) -> str:
    """Return the text from `start` to the end of its sentence, or of the brackets around it."""
    within = next(re.finditer(r"(?:[^()]|\):|\([^()]*(?:\)|$))*", text[start : start + 200]))[0]
    ends = (stop.start() for stop in _SENTENCE_END.finditer(within))
    return within[: next((end for end in ends if not _goes_on(within, end)), None)]


def _goes_on(text: str, stop: int) -> bool:
    """Tell whether a full stop is part of a label, or only separates two fields."""
    return ends_in_label(text[:stop]) or opening_label(text[stop:].lstrip()) is not None


def _joined(stats: str) -> str:
    """Remove the line breaks, except before a word that may begin a description."""
    return re.sub(r"\n(?![A-Z][a-z]* [a-z]{2})", " ", stats)
