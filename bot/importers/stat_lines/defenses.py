"""Reads what a monster is immune to, or resists."""

import re

from bot.rules.sheets.names import LONGEST_NAME

MOST_WORDS = 20

_QUALIFIED = re.compile(
    r"\b(?:non-?\s?magic(?:al)?|mundane|normal|except|unless|while|when|if|but|not|only|from"
    r"|other than|weapons? (?:of|under|below|less))\b|[(%+]",
    re.I,
)
_EXCEPTION = re.compile(r"\b(?:except|unless|but|other than)\b", re.I)
_PHYSICAL = re.compile(r"bludgeoning|piercing|slashing", re.I)
_ITEMS = re.compile(r"(?:[,/&]|\band\b|\bor\b)(?![^()]*\))", re.I)
_FILLER = re.compile(r"^(?:to|against|vs\.?|all) | (?:damage|spells?|effects?|attacks?)$", re.I)


def read_defenses(text: str) -> tuple[list[str], list[str]]:
    """Return the entries for a sheet's list, and in full each one that had to be shortened.

    A part that holds only in some cases, such as "nonmagical weapons", stays together as one entry.
    """
    words: list[str] = []
    qualified: list[str] = []
    for group in filter(str.strip, text.split(";")):
        items = [item.strip(" .") for item in _ITEMS.split(group) if item.strip(" .")]
        first = next((n for n, item in enumerate(items) if _is_qualified(item)), len(items))
        last = first
        if first < len(items):
            last = len(items) if _EXCEPTION.search(group) else first + 1
            # In "piercing and slashing from nonmagical attacks", the condition holds for both.
            while first and _PHYSICAL.fullmatch(items[first - 1]):
                first -= 1
            qualified.append(", ".join(items[first:last]))
        for item in items[:first] + items[last:]:
            if _is_qualified(item):
                qualified.append(item)
            else:
                words.append(_FILLER.sub("", item.lower()))
    words = [word for word in dict.fromkeys(words) if word not in ("none", "nil", "n", "a", "-")]
    entries = list(dict.fromkeys([*words, *map(_shortened, qualified)]))
    too_long = [part for part in qualified if len(part) > LONGEST_NAME]
    return entries[:MOST_WORDS], too_long + entries[MOST_WORDS:]


def _shortened(part: str) -> str:
    if len(part) <= LONGEST_NAME:
        return part
    if re.search(r"(?i)non-?magical", part):
        return "nonmagical attacks (see the notes)"
    return f"{part[:20].rstrip(' ,')}… (see the notes)"


def _is_qualified(item: str) -> bool:
    return len(item) > LONGEST_NAME or len(item.split()) > 4 or bool(_QUALIFIED.search(item))
