"""Cuts a stat line into its fields, whatever separates them."""

import re
from collections.abc import Iterator

from msgspec import Struct

from bot.dice import STATS
from bot.importers.files.text import one_line
from bot.importers.stat_lines.attacks import Attack
from bot.importers.stat_lines.labels import ESSENTIAL, LISTS, NO_RULE, SPELLINGS, field_called
from bot.importers.stat_lines.numbers import worn
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.options import BY_NAME

LONGEST_LINE = 6000


class Fields(Struct):
    known: dict[str, str] = {}
    rest: list[str] = []
    """The fields that no rule uses, such as movement. Each still has its label."""
    before: str = ""
    """The text before the first label. It is often a name."""
    attacks: list[Attack] | None = None
    """The attacks, if a file gives them one by one."""

    def add(self, field: str, value: str) -> None:
        self.known[field] = f"{self.known[field]}; {value}" if field in self.known else value


_FULL_WIDTH = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_SIGNS = _FULL_WIDTH | {ord(sign): "-" for sign in "−–—‐‑"}
_SIGNS |= {
    ord(sign): plain for sign, plain in zip("×⁄½¼⅛", ("x", "/", "1/2", "1/4", "1/8"), strict=True)
}
_LETTERS = dict(zip(("s", "d", "c", "i", "w"), STATS, strict=False))
_WORDS = "|".join(
    re.escape(spelling).replace(r"\ ", r"[ \n./_-]{0,2}").replace(r"\#", "# ?")
    for spelling in sorted([*SPELLINGS, *_LETTERS], key=len, reverse=True)
).replace("armor", "armou?r")
_LABEL = re.compile(rf"(?<![\w#'’])({_WORDS})(?![^\W\d]|['’])\.?( ?[:=])? ?", re.I)

_END = r"(?= ?(?:$|[,;|\n.·•]|[a-z#]))"
_NUMBER = r"[-+]? ?\.?\d"
# Each pattern matches the beginning of a value that suits its field.
_BEGINNINGS = {name: field.kind.opening for name, field in BY_NAME.items()}
_BEGINNINGS |= {
    "attack": r"[-+\d\[]|[a-z]",
    "hit dice": rf"{_NUMBER}|d\d",
    "attacks": r"[-+\d\[]|[a-z]",
    "routine": r"[\d\[]|[a-z]",
    "damage": r"[-+]?\d|d\d|by weapon|weapon|as weapon|special|none|nil",
    "hd": rf"{_NUMBER}|d\d",
    "save": r"\d|[a-z]{1,2} ?:? ?\d|n[hm]\b|as\b|fighter|cleric|thief|magic|dwarf|elf|normal",
    "save as": r"\w",
    "class": "fighter|cleric|thief|magic|none",
    "weapon": r"(?!or\b|and\b)[^\W\d]",
    "reach": "melee|ranged|unarmed",
    "size": r"\w",
    "armor": r"none|light|heavy|trollskin|-?\d|as |leather|chain|plate",
    "system": "stagger|hp|armou?r|none",
    "notes": r"\S",
    "xp": r"\d",
    "immune": "[a-z]",
    "resists": "[a-z]",
    "name": "(?!)",
    "stats": "(?!)",
    NO_RULE: r"\S",
} | {str(save): rf"\d\d?{_END}(?!d\d| ?x\b)" for save in SAVES}
_BEGINS = {field: re.compile(pattern, re.I) for field, pattern in _BEGINNINGS.items()}
_A_NUMBER = re.compile(_NUMBER)
_A_MODIFIER = re.compile(rf"[-+]\d\d?{_END}(?!d\d)", re.I)
# These are also ordinary words, so they are labels only before a colon or a suitable value.
_AMBIGUOUS = {*SAVES, "weapon", "name", "stats", "bonus", "level", "max", "dead", "xp", *LISTS}
_ALWAYS_LABELS = ("AC", "HD", "ATK", "Att", "Atk", "Attacks", "MV", "AL", "SV", "THAC0")
_SEPARATORS = ",;|\n·•.\t"
_NUMBER_FIRST = re.compile(r"(?i)(^|[,;] ?)(\d+(?:[-+/]\d+)?\**) ?(hp|hd)(?= ?(?:[,;.]|$))")
_EMPHASIS = re.compile(r"\*(?!\d)|(?<![\d)])\*|(?<![^\W_])_+|_+(?![^\W_])|`|\\")
_BRACKETS = re.compile(r"\([^()]{0,300}\)|\[[^][]{0,300}\]")
_INITIALS = re.compile(r"\bS:? ?[-+]?\d\d?(?:[,; ]{1,2}[DCIW]:? ?[-+]?\d\d?(?![-\dd])){1,4}")
_PROSE = re.compile(r"\.\s+(?=[A-Z▶►•])|(?<![,/+])(?<! or)\n(?![a-z(\[\d+])|\n\n|[▶►]")


def plain_signs(text: str) -> str:
    """Replace typographic dashes, fractions and full-width characters with ASCII."""
    return text.translate(_SIGNS)


def split_line(text: str) -> Fields:
    lines = (
        _unpiped(one_line(line.replace("\t", " | "))) for line in text[:LONGEST_LINE].splitlines()
    )
    text = _EMPHASIS.sub("", plain_signs("\n".join(lines)).replace("**", ""))
    text = _NUMBER_FIRST.sub(r"\1\3 \2", text)
    text = _INITIALS.sub(_spelled_out, text)
    labels = list(_labels(text))
    fields = Fields(before=_trimmed(text[: labels[0][1].start()] if labels else text))
    for place, (field, label) in enumerate(labels):
        end = labels[place + 1][1].start() if place + 1 < len(labels) else len(text)
        value = text[label.end() : end].lstrip(" |:\n")
        if field in (NO_RULE, "stats") or (field in fields.known and field not in LISTS):
            fields.rest.append(_trimmed(text[label.start() : end]))
        elif field == "notes":
            fields.known[field] = " ".join(value.split())
        else:
            value, *prose = _PROSE.split(value, maxsplit=1)
            fields.add(field, _trimmed(value))
            fields.rest += filter(None, map(_trimmed, prose))
    return fields


def _spelled_out(initials: re.Match[str]) -> str:
    return re.sub(r"\b[SDCIW](?![a-z])", lambda hit: _LETTERS[hit[0].lower()].upper(), initials[0])


def _unpiped(line: str) -> str:
    if line.count("|") == 3 and line[0] == line[-1] == "|":
        label, value = line[1:-1].split("|")
        return f"{label.strip(' :*')}: {value.strip()}"
    return line


def opening_label(line: str) -> str | None:
    """Return the field that a line begins with, or the label itself if no rule uses that field."""
    text = plain_signs(line[:80]).replace("*", "").replace("__", "").lstrip("|_ ")
    label = _LABEL.match(text)
    field = label and field_called(label[1])
    if label and field:
        rest = text[label.end() :]
        if field == "armor" and worn(rest):
            return "ac"
        if label[2] or rest.startswith("|") or _A_NUMBER.match(rest) or label[1] in _ALWAYS_LABELS:
            return label[1].lower() if field == NO_RULE else field
    if first := _NUMBER_FIRST.match(text):
        return first[3].lower()
    return "str" if re.match(r"S [-+]\d", text) else None


def ends_in_label(text: str) -> bool:
    """Tell whether text ends with a label, so that its value must follow."""
    words = text[-40:].rstrip("*_:. ").replace("*", "").split()
    for label in (" ".join(words[-2:]), " ".join(words[-1:])):
        if (not label.islower() or label == "hp") and field_called(label) not in (None, "name"):
            return True
    return re.search(r"[,;]\s(?:D|Hit|Armou?r)$", text[-10:]) is not None


def _trimmed(text: str) -> str:
    text = " ".join(text.split()).lstrip(",;|·•:> ").rstrip(",;|·•.:/->( ")
    return text.removesuffix(")") if text.count(")") > text.count("(") else text


def _labels(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    seen: set[str] = set()
    last, since = "", 0
    opened = _bracket_openings(text)
    for label in _LABEL.finditer(text):
        # A whole stat line may be in brackets, but a bracket inside a value holds no labels.
        if label.start() < since or (last and opened.get(label.start(), -1) >= since):
            continue
        if field := _field(label, text[since : label.start()], last, seen):
            yield field, label
            if field == "notes":
                return
            seen.add(field)
            last, since = field, label.end()


def _bracket_openings(text: str) -> dict[int, int]:
    """Map each position inside brackets to the position where its innermost bracket opens."""
    opened: dict[int, int] = {}
    for _ in range(2):
        for pair in _BRACKETS.finditer(text):
            for place in range(*pair.span()):
                opened.setdefault(place, pair.start())
        text = _BRACKETS.sub(lambda pair: " " * len(pair[0]), text)
    return opened


def _field(label: re.Match[str], value: str, last: str, seen: set[str]) -> str | None:
    """Return the field that a word labels, or None. `value` is the text after the `last` label."""
    word, colon, text, at = label[1], bool(label[2]), label.string, label.end()
    at += 2 * text.startswith("| ", at)
    written = value.strip(" *>-")
    apart = not written or written[-1] in _SEPARATORS or value.endswith((" / ", " - "))
    apart |= not last and written.endswith((":", "("))
    if last and not written.strip("|") and not colon and last not in (NO_RULE, "shield"):
        # In `system armor` and `damage weapon`, the second word is the value.
        return None
    if last in LISTS and not (colon or word.isupper() or _A_NUMBER.match(text, at)):
        # In `immune fire, poison`, the poison is an item of the list, and not a save.
        opens = field_called(word) in LISTS or not (word.islower() or field_called(word) in SAVES)
        if not opens and field_called(word) in (*SAVES, "weapon", "attacks", "damage", NO_RULE):
            return None
    if word.lower() in _LETTERS:
        return _letter(word.lower(), text, at, last, seen) if apart or word.isupper() else None
    field = field_called(word)
    if field in ("gp", "sp", "cp") and (last == NO_RULE or not _A_NUMBER.match(text, at)):
        # These are coins in a treasure, or SP for special powers.
        return NO_RULE if word == "SP" and (apart or colon) else None
    if field == "name" and (not apart or opening_label(text[at : at + 80]) in ESSENTIAL):
        return None
    if field is None or colon:
        return field
    if word.lower() == "at" and word != "AT":
        return None
    if label.end(1) == label.end() and text[at : at + 1].isdigit() and not word.isupper():
        return field if apart else None
    fits = bool(_BEGINS.get(field, _A_NUMBER).match(text, at))
    in_prose = len(seen) > 2 and _PROSE.search(value[-400:].rstrip()) is not None
    if fits and value.rstrip(" |").endswith("\n") and not word.islower():
        return field
    if word in ("AC", "HD", "THAC0") and field not in seen and last != NO_RULE and not in_prose:
        return field
    if apart and not in_prose:
        # A word that opens a sentence, and has no value after it, is not a label.
        opens_sentence = not word.isupper() and value.rstrip().endswith(".")
        return field if fits or not (field in {*_AMBIGUOUS, NO_RULE} or opens_sentence) else None
    if not fits or in_prose:
        return field if fits and word.isupper() else None
    if not word.islower():
        return field if last or word.isupper() or _A_NUMBER.match(text, at) else None
    # Without a separator, a lower-case word is a label only after a short value.
    short = bool(last) and last != NO_RULE and len(value.split()) <= 3
    listing = last in ("attacks", "attack", "routine", "damage")
    if listing and (field in _AMBIGUOUS or field == NO_RULE):
        return None
    return field if short or (len(word) <= 3 and field != NO_RULE) else None


def _letter(letter: str, text: str, at: int, last: str, seen: set[str]) -> str | None:
    """Return the field that one letter labels: `D -1` is DEX, `D 2-8` damage, `SV D12` neither."""
    if _A_MODIFIER.match(text, at):
        return _LETTERS[letter]
    if letter != "d" or "damage" in seen:
        return None
    if text[at - 1] in "dD":
        joined = text[at - 1] == "D" and re.match(r"\d+(?:-|d)\d", text[at : at + 6])
        return "damage" if joined else None
    if last in ("save", "save as") and re.match(r"\d+,? ?W", text[at : at + 6], re.I):
        return None
    return "damage" if text[at - 1] in " :=" else None
