"""Finds a monster's name in the words before its stat line, or in a title above it."""

import re

from bot.importers.files import markdown
from bot.importers.stat_lines.labels import field_called

_COUNTED = (
    r"\d*d\d+(?:[-+]\d+)?|\d+(?:[-–]\d+)?[.)x]?|x|an?|the|lone|single|one|two|three|four|five|six"
    r"|seven|eight|nine|ten|eleven|twelve|twenty|dozen|several|some|their|its|his|her"
)
_LEADING = re.compile(rf"^(?:(?:{_COUNTED}) )+", re.I)
_AFTER_COUNT = re.compile(rf".*(?:^| )(?:{_COUNTED}) (?=[^\W\d])", re.I)
_TRAILING = re.compile(r" ?\((?:x ?)?\d*(?:[-d]?\d+)?\)$| [x×] ?\d+$")
_MARKED = re.compile(r"(\*\*|__|\*|_)([^*_]{1,80}?)[:.]? ?\1$")
_WORD = r"[A-ZÀ-ÞА-Я][\w'’-]*"
_CAPITALS = re.compile(rf"(?<!\S){_WORD}(?:,? (?:(?:of|the|of the|de|von) )?{_WORD}|-\w+)*$")
_CLAUSE = re.compile(r"(?<!\b[A-Z][a-z])[.!?] |[;|]|: | [-–—] |\) (?=\S)")
_VERBS_AND_PRONOUNS = (
    "is|are|was|were|be|has|have|had|will|may|can|it|they|them|he|she|you|here|there|each|this"
    "|these|that|those|who|which|if|when|but|inside|within|nearby|below|above|stats?|statistics"
)
_SPEAKS = re.compile(rf"\b(?:{_VERBS_AND_PRONOUNS})\b", re.I)
_OF_A_SENTENCE = re.compile(
    rf"\b(?:{_VERBS_AND_PRONOUNS}|as|by|to|in|into|on|at|from|with|and|or)\b", re.I
)
_LIKE_A_LABEL = re.compile(
    r"(?:room|area|level|note|example|tactics|encounter)s?(?: \w?\d+\w?)?", re.I
)


def is_title(text: str) -> bool:
    """Tell whether a whole line is short and plain enough to be a name."""
    name = markdown.plain(text)
    if text.startswith("_") or re.match(r"\*[^*]", text) or not 0 < len(name) <= 60:
        return False
    is_sentence = len(name.split()) > 7 or re.search(r"[.!?,;]$|[:|=]|.\b\d+d\d", name)
    return not is_sentence and re.match(r"(?:[\dd-]+\.? )?[^\W\d_]", name) is not None


def tidied(text: str) -> str:
    """Remove the marks, the count and the article around a name. Return "" if it is no name."""
    name = _TRAILING.sub("", markdown.plain(text.strip(" ,:-–—")))
    name = _TRAILING.sub("", markdown.plain(_LEADING.sub("", name, 1))).strip(" ,:")
    # A monster may be called Enemy or Armor, but not AC or Hit Dice.
    field = field_called(name) if "(" not in name else None
    is_label = field in ("ac", "hd", "hit dice", "hp", "stats", "attacks", "damage", "notes")
    return "" if is_label or not re.search(r"[^\W\d_]", name) else name


def of_title(text: str) -> str:
    """Tidy a heading or a title. Its writer chose that as the name, so it keeps a capital "The"."""
    name = tidied(text)
    return f"The {name}" if name and markdown.plain(text).startswith(f"The {name}") else name


def name_before(text: str) -> tuple[str, bool]:
    """Return the name that ends this text, or "", and whether it is only a guess."""
    is_entry = text.rstrip(" *_").endswith((":", "-", "–", "—"))
    # In `Goblin: small and mean, AC 6`, a remark stands between the name and the numbers.
    text = re.sub(r"(?::|\()[^.:()]{1,60}[,;] $", "", text[-300:])
    text = _TRAILING.sub(
        "", re.sub(r"[ (\[][*_]+$", "", " ".join(text[-300:].split())).rstrip(" ,.:|([-–—")
    )
    if marked := _MARKED.search(text):
        return _unless_label(tidied(marked[2])), False
    *earlier, clause = _CLAUSE.split(text.replace("**", "").rstrip("*_:"))
    aside = re.search(r" \([^()]*\)$", clause)
    clause, suffix = (clause[: aside.start()], aside[0]) if aside else (clause, "")
    clause = clause.strip("*_ ,")
    whole, capitals = tidied(clause), _CAPITALS.search(clause)
    is_plain = not (_SPEAKS.search(whole) or _AFTER_COUNT.match(whole))
    if is_entry and is_plain and whole[:1].isupper() and len(whole.split()) <= 7:
        return _unless_label(whole + suffix), False
    is_short = len(whole.split()) <= 4 and not _AFTER_COUNT.match(whole)
    if capitals and not (is_short and "," in whole and not _OF_A_SENTENCE.search(whole)):
        name = tidied(capitals[0])
        if not is_short or _OF_A_SENTENCE.search(whole) or whole[:1].islower():
            whole = "" if _OF_A_SENTENCE.fullmatch(name) else name
        return _unless_label(whole and whole + suffix), False
    if is_short and not _OF_A_SENTENCE.search(whole):
        name = _unless_label(whole and whole + suffix)
        if not name and earlier and not whole:
            return name_before(earlier[-1])
        return name, len(name.split()) > 2 and "," not in name and not aside
    counted = _AFTER_COUNT.match(clause)
    words = clause[counted.end() :] if counted else clause
    name, *rest = _OF_A_SENTENCE.split(words)
    if not counted or len(name.split()) > 4:
        return "", True
    return tidied(name), bool(rest) or len(name.split()) > 2


def _unless_label(name: str) -> str:
    return "" if _LIKE_A_LABEL.fullmatch(name) or field_called(name) == "no rule" else name
