"""A member's free text in a fight's documents: its title, and the notes on their answers.

This works on the JSON itself, so that a document of any format stays in that format.
"""

from collections.abc import Collection
from typing import Any

import msgspec

KEYS = ("title", "note")


def written_in(entry: str) -> list[tuple[str, str]]:
    """Each key and text. They are the words of whoever caused the entry."""
    events = _parsed(entry).get("events", [])
    return [(key, event[key]) for event in events for key in KEYS if event.get(key)]


def without(document: str, words: Collection[tuple[str, str]], *, told_by_another: bool) -> str:
    """Someone else's event keeps its note, even if they wrote the same."""
    if not (words and (parsed := _parsed(document))):
        return document
    for part, value in parsed.items():
        if not (told_by_another and part == "events"):
            _blank(value, words)
    return msgspec.json.encode(parsed).decode()


def _blank(value: object, words: Collection[tuple[str, str]]) -> None:
    if isinstance(value, dict):
        for key in KEYS:
            text = value.get(key)
            if isinstance(text, str) and (key, text) in words:
                value[key] = ""
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            _blank(inner, words)


def _parsed(document: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(document, type=dict[str, Any])
    except msgspec.DecodeError:
        return {}
