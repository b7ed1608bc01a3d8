"""Finds the fields that features have marked as personal, in the stored types and in their JSON.

The marks are in `rules/personal.py`. The search works on plain JSON, so that a document of any
format stays in that format, and so that it also reaches into undo patches.
"""

from collections.abc import Iterator
from typing import Any, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from bot.rules import personal
from bot.rules.sheets.sheet import PERSONAL_FIELDS
from bot.services.formats.documents import Entry, Record

_Json = dict[str, Any]


def _marked(mark: Meta) -> set[tuple[str, str]]:
    """Return the class name and the JSON key of each stored field that has this mark."""
    found, seen = set(), set()
    waiting: list[Any] = [Record, Entry]
    while waiting:
        kind = waiting.pop()
        waiting += get_args(kind)
        if isinstance(kind, type) and issubclass(kind, Struct) and kind not in seen:
            seen.add(kind)
            for field in msgspec.structs.fields(kind):
                waiting.append(field.type)
                inner = (deeper for each in get_args(field.type) for deeper in get_args(each))
                if any(each is mark for each in (*get_args(field.type), *inner)):
                    found.add((kind.__name__, field.encode_name))
    return found


WRITTEN = {key for _, key in _marked(personal.WRITTEN)} | set(PERSONAL_FIELDS)
DIGESTS = {key for _, key in _marked(personal.NAME_DIGEST)}
BELONGINGS = {key for _, key in _marked(personal.BELONGING)}
_QUOTES = _marked(personal.QUOTED)
_BY_FIGHTER_ID = ("fighters", "hidden", "touched")


class Place(Struct, frozen=True):
    """What is known about a part of a document."""

    author: int | None = None
    """The member whose event or waiting command this is in."""
    owner: int | None = None
    """The player of the character that this is in."""
    name: object = None
    """That character's name."""
    fighter_id: str | None = None
    in_patch: bool = False
    """True if this is in a part of a fighter that does not say who owns them."""
    in_sheet: bool = False
    is_quote: bool = False


class Spot(Struct):
    """One personal field of a document."""

    holder: _Json
    key: str
    place: Place

    @property
    def value(self) -> Any:
        """Return the field's value. An undo patch keeps it inside a list."""
        value = self.holder[self.key]
        return next(iter(value), "") if isinstance(value, list) else value

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    def set(self, value: object) -> None:
        self.holder[self.key] = [value] if isinstance(self.holder[self.key], list) else value


def parsed(document: str) -> _Json:
    try:
        return msgspec.json.decode(document, type=_Json)
    except msgspec.DecodeError:
        return {}


def spots(document: _Json, caused_by: int | None = None) -> Iterator[Spot]:
    """Yield each personal field. `caused_by` is the member who caused an entry of the history."""
    for part, value in document.items():
        yield from _within(value, part, Place(author=caused_by if part == "events" else None))


def _within(node: object, key: str, place: Place) -> Iterator[Spot]:
    """Yield the personal fields in `node`, which is stored under `key`."""
    if isinstance(node, list):
        for inner in node:
            yield from _within(inner, key, place)
    elif isinstance(node, dict) and key in _BY_FIGHTER_ID:
        for fighter_id, fighter in node.items():
            in_patch = isinstance(fighter, dict) and "id" not in fighter
            yield from _within(fighter, "", Place(fighter_id=fighter_id, in_patch=in_patch))
    elif isinstance(node, dict):
        place = _entering(node, key, place)
        for inner, value in node.items():
            is_quote = (str(node.get("type")), inner) in _QUOTES
            if inner in WRITTEN or inner in DIGESTS or (inner in BELONGINGS and place.in_sheet):
                yield Spot(node, inner, replace(place, is_quote=is_quote))
            elif isinstance(value, dict | list):
                yield from _within(value, inner, place)


def _entering(node: _Json, key: str, place: Place) -> Place:
    """Add what this object says about whose it is."""
    place = replace(place, in_sheet=key == "sheet")
    match node:
        case {"owner": int(owner) | [int(owner)]}:
            return replace(place, owner=owner, name=node.get("name"), in_patch=False)
        case {"user": int(user), "action": _}:
            return replace(place, author=user)
    return place
