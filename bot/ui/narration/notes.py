"""Shortens the notes on how a sheet was read to what concerns the systems in play."""

import re
from collections.abc import Collection, Iterable

_OTHER_SYSTEMS = "for the other systems: "
# Such a note has an opening, and then a list of the values that were worked out or guessed.
_LISTS_VALUES = re.compile(
    rf"({_OTHER_SYSTEMS}|(?:under )?\d+\+? HD: |.+ (?:is|are) (?:assumed to be )?"
    r"(?=(?:melee|ranged|unarmed|raw|serious|big|1d\d+(?=,))(?:,|$)))(.+)"
)
_VALUES = {
    "hd": r"Hit Die d\d+",
    "hp": r"\d+ hp",
    "attack": r"\S+ to hit",
    "damage": r"\d*d\d+",
    "save": r"saves \S+",
    "wounds": r"\d+ wounds?",
    "armor": r"\w+ armor",
    "size": r"raw|serious|big",
}


def notes_in_play(notes: Iterable[str], unused: Collection[str]) -> list[str]:
    """Leave out of the notes every value of an unused field."""
    unwanted = "|".join(pattern for field, pattern in _VALUES.items() if field in unused)
    shown = []
    for note in notes:
        if not (found := _LISTS_VALUES.fullmatch(note)):
            shown.append(note)
        elif values := [each for each in found[2].split(", ") if not re.fullmatch(unwanted, each)]:
            opening = "from those numbers: " if found[1] == _OTHER_SYSTEMS else found[1]
            shown.append(opening + ", ".join(values))
    return shown
