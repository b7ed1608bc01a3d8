"""Makes a suggestion's label from its value and a note, and reads a label back as its value."""

import re
from collections.abc import Iterable, Mapping

from bot.rules.sheets.names import BESIDE, fold
from bot.ui.kit.text import clip, length

Offer = tuple[str, str]
"""A value to suggest, and the note to show beside it."""
Filled = Mapping[str, str]
"""The options that are filled in so far. The one that is being typed has the key `TYPED`."""

TYPED = ""
MOST = 25
_LONGEST = 100
_MOST_READINGS = 4

# A pasted command can hold notes that are no longer offered. These are never part of a name.
_SURELY_A_NOTE = re.compile(
    r"(\d+|nobody) there|active character|the whole (side|group of \d+)|has it now"
    r"|\d+/\d+ (hp|wounds)\b.*"
)
# These could be part of a name, so one is a note only if a note of the same kind is offered now.
_KINDS_OF_NOTE = [
    re.compile(pattern)
    for pattern in (
        r"(solid|staggered|unhurt|hurt|badly hurt|helpless|out|fled|surrendered|hidden|\d+/\d+ \w+)"
        r"\b.*",
        r"saved|active character",
        r"in hand|dropped|broken|whole|carried|[^,]+, (melee|ranged|unarmed), (raw|serious|big)",
        r".+, \d+ left",
    )
]
_NOTE_IN_A_LIST = re.compile(
    rf"{BESIDE}([^,]*(?:, (?:recovering|behind \d+ minions?)[^,]*)*)(?=,|$)"
)


def label(value: str, note: str) -> str:
    room = _LONGEST - length(value + BESIDE)
    return f"{value}{BESIDE}{clip(note, room)}" if note and room > 1 else value


def narrow(offers: Iterable[Offer], typed: str) -> list[tuple[str, str]]:
    """Return the labels and values that match what is typed. Those that begin with it are first."""
    wanted, seen = fold(typed), dict[str, str]()
    for value, beside in offers:
        seen.setdefault(value, beside)
    before, last = split_list(typed)
    matching = [
        value
        for value in seen
        if 0 < length(value) <= _LONGEST
        and (
            wanted in fold(value)
            or (value.startswith(before) and fold(last) in fold(value[len(before) :]))
        )
    ]
    matching.sort(key=lambda value: not fold(value).startswith(wanted))
    return [(label(value, seen[value]), value) for value in matching[:MOST]]


def split_list(typed: str) -> tuple[str, str]:
    """Split a list of names into the part before its last name, and that last name."""
    before, comma, last = typed.rpartition(",")
    return f"{before}, " if comma else "", last.strip()


def may_be_label(typed: str) -> bool:
    return BESIDE in typed


def readings(typed: str) -> list[str]:
    """List the texts that the member may have typed to be offered this label."""
    parts = typed.split(BESIDE)
    return [typed, *(BESIDE.join(parts[:n]) for n in range(1, min(len(parts), _MOST_READINGS))), ""]


def value_of(typed: str, offers: list[Offer]) -> str:
    """Remove the notes from a label, or from a list of labels.

    A real name or roll can contain the separator too, and is then left as it is.
    """
    notes = {fold(value): note for value, note in reversed(offers)}
    if fold(typed) in notes:
        return typed
    for value, note in offers:
        if fold(label(value, note)) == fold(typed):
            return value

    def is_note(value: str, text: str) -> bool:
        now = notes.get(fold(value), "")
        alike = (kind.fullmatch(text) and kind.fullmatch(now) for kind in _KINDS_OF_NOTE)
        recounted = now and re.sub(r"\d+", "0", text) == re.sub(r"\d+", "0", now)
        return bool(_SURELY_A_NOTE.fullmatch(text) or recounted or any(alike))

    def unlabelled(found: re.Match[str]) -> str:
        name = typed[: found.start()].rpartition(",")[2]
        is_real = fold(name + found[0]) in notes
        return "" if not is_real and is_note(name, found[1]) else found[0]

    # Someone may have picked a suggestion, and gone on typing a list after it.
    if BESIDE not in (listed := _NOTE_IN_A_LIST.sub(unlabelled, typed)):
        return listed
    value, note = typed, ""
    while BESIDE in value:
        value, _, last = value.rpartition(BESIDE)
        note = f"{last}{BESIDE}{note}" if note else last
        if is_note(value, note) and _is_last(note, notes):
            return value
    return listed


def _is_last(note: str, notes: Mapping[str, str]) -> bool:
    """Say whether no further name follows the note. Removing the note would lose such a name."""
    return not any(fold(part.partition(BESIDE)[0]) in notes for part in note.split(",")[1:])
