"""Finds and replaces a member's personal text in the documents of a fight or a party.

This works on the JSON itself, so that a document of any format stays in that format.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

Word = tuple[str, str]
"""A JSON key and the text that is stored under it."""

_WRITTEN = ("title", "note")
KEYS = (*_WRITTEN, "player")


def written_in(entry: str) -> list[Word]:
    """Return the free text in an entry's events. The member who caused the entry wrote it."""
    events = _objects(_parsed(entry).get("events"))
    return [(key, text) for event in events for key in _WRITTEN if (text := _at(event, key))]


def names_in(document: str, user_id: int) -> list[Word]:
    """Return the digests of a member's name that are stored in a document."""
    theirs = (it for it in _objects(_parsed(document)) if it.get("owner") in (user_id, [user_id]))
    return [("player", digest) for it in theirs if (digest := _at(it, "player"))]


def replaced(document: str, words: Mapping[Word, str], *, told_by_another: bool) -> str:
    """Return the document with each of `words` replaced.

    If another member caused the entry, its events are left alone. That member may have written
    the same text.
    """
    parsed = _parsed(document) if words else {}
    parts = [value for part, value in parsed.items() if not (told_by_another and part == "events")]
    changed = False
    for it in _objects(parts):
        for key in KEYS:
            if (other := words.get((key, _at(it, key)))) is not None:
                it[key], changed = [other] if isinstance(it[key], list) else other, True
    return msgspec.json.encode(parsed).decode() if changed else document


def _at(holder: dict[str, Any], key: str) -> str:
    """Return the text under `key`, or "". In an undo patch, the text is inside a list."""
    match holder.get(key):
        case str(text) | [str(text)]:
            return text
    return ""


def _objects(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _objects(inner)


def _parsed(document: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(document, type=dict[str, Any])
    except msgspec.DecodeError:
        return {}
