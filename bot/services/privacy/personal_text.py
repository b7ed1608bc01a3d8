"""Finds and replaces a member's personal text in the documents of a fight or a party.

Each feature marks its own fields with the types in `rules/personal.py`. This module works on the
plain JSON, so that a document of any format stays in that format.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args

import msgspec

from bot.rules.events import Event
from bot.rules.fight import Fighter
from bot.rules.personal import NameDigest, WrittenText
from bot.rules.tagged import AnyOf

Word = tuple[str, str]
"""A JSON key and the text that is stored under it."""


def _keys_marked(mark: object, kinds: Iterable[type[msgspec.Struct]]) -> tuple[str, ...]:
    fields = (field for kind in kinds for field in msgspec.structs.fields(kind))
    marked = (field for field in fields if mark in (field.type, *get_args(field.type)))
    return tuple({field.encode_name: None for field in marked})


_WRITTEN = _keys_marked(WrittenText, get_args(AnyOf[Event]))
_DIGESTS = _keys_marked(NameDigest, [Fighter])
KEYS = (*_WRITTEN, *_DIGESTS)


def written_in(entry: str) -> list[Word]:
    """Return the free text in an entry's events. The member who caused the entry wrote it."""
    events = _objects(_parsed(entry).get("events"))
    return [(key, text) for event in events for key in _WRITTEN if (text := _at(event, key))]


def names_in(document: str, user_id: int) -> list[Word]:
    """Return the digests of a member's name that are stored in a document."""
    theirs = (it for it in _objects(_parsed(document)) if it.get("owner") in (user_id, [user_id]))
    return [(key, text) for holder in theirs for key in _DIGESTS if (text := _at(holder, key))]


def replaced(document: str, words: Mapping[Word, str], *, told_by_another: bool) -> str:
    """Return the document with each of `words` replaced.

    If another member caused the entry, its events are left alone. That member may have written
    the same text.
    """
    parsed = _parsed(document) if words else {}
    parts = [value for part, value in parsed.items() if not (told_by_another and part == "events")]
    changed = False
    for holder in _objects(parts):
        for key in KEYS:
            if (other := words.get((key, _at(holder, key)))) is not None:
                holder[key] = [other] if isinstance(holder[key], list) else other
                changed = True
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
