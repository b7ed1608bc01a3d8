"""The way back from one state of a fight to another, as large as their difference.

A patch maps a key to `[value]` to set it, to `[]` to delete it, or to a patch for what is inside.
"""

from typing import Any, TypeAlias

import msgspec

from bot.rules.fight import Fight

Patch: TypeAlias = dict[str, Any]


def between(now: Fight, then: Fight) -> Patch:
    return _difference(_document(now), _document(then))


def apply(patch: Patch, fight: Fight) -> Fight:
    patched = msgspec.convert(_patched(_document(fight), patch), Fight, str_keys=True)
    patched.fighters = dict(sorted(patched.fighters.items()))
    return patched


def _document(fight: Fight) -> dict[str, Any]:
    # Through JSON, so that a patch is the same before and after it has been stored.
    document: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(fight))
    return document


def _difference(now: dict[str, Any], then: dict[str, Any]) -> Patch:
    patch: Patch = {key: [] for key in now if key not in then}
    for key, value in then.items():
        if key not in now:
            patch[key] = [value]
        elif now[key] != value:
            nested = isinstance(value, dict) and isinstance(now[key], dict)
            patch[key] = _difference(now[key], value) if nested else [value]
    return patch


def _patched(document: dict[str, Any], patch: Patch) -> dict[str, Any]:
    for key, change in patch.items():
        if isinstance(change, dict):
            _patched(document[key], change)
        elif change:
            document[key] = change[0]
        else:
            del document[key]
    return document
