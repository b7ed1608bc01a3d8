"""Patches, which record the difference between two states of a fight.

A patch maps a key to `[value]` to set it, to `[]` to delete it, or to a patch for what is inside. A
document may leave out a value that is at its default, so a patch never needs a key to exist.
"""

from collections.abc import Container
from typing import Any, TypeAlias

import msgspec
from msgspec.structs import replace

from bot.rules.fight import Fight, Fighter, Stance

Patch: TypeAlias = dict[str, Any]

# Conditions are always patched as a whole, because their order decides the order of their dice.
_WHOLE = "conditions"


def between(now: Fight, then: Fight) -> Patch:
    """Return the patch that turns the state `now` into the state `then`."""
    # Most commands change few fighters, and comparing is far cheaper than encoding.
    same = {key for key, fighter in now.fighters.items() if _same(fighter, then.fighters.get(key))}
    # A fight may have changed the party's pack since, so the pack is undone by difference.
    return _difference(_document(now, same), _document(replace(then, pack=now.pack), same))


def _same(one: Fighter, other: Fighter | None) -> bool:
    return other is not None and one == other and [*one.conditions] == [*other.conditions]


def apply(patch: Patch, fight: Fight) -> Fight:
    patched = msgspec.convert(_patched(_document(fight), patch), Fight, str_keys=True)
    patched.fighters = dict(sorted(patched.fighters.items()))
    patched.hidden = dict(sorted(patched.hidden.items()))
    for fighter in patched.fighters.values():
        if fighter.stance == Stance():
            fighter.stance = None
    return patched


def _document(fight: Fight, without: Container[int] = ()) -> dict[str, Any]:
    fighters = {key: fighter for key, fighter in fight.fighters.items() if key not in without}
    # This goes through JSON, so that a patch is the same before and after it has been stored.
    document: dict[str, Any] = msgspec.json.decode(
        msgspec.json.encode(replace(fight, fighters=fighters))
    )
    document.setdefault("fighters", {})
    return document


def _difference(now: dict[str, Any], then: dict[str, Any]) -> Patch:
    patch: Patch = {key: [] for key in now if key not in then}
    for key, value in then.items():
        if key not in now or (key == _WHOLE and _in_order(now[key]) != _in_order(value)):
            patch[key] = [value]
        elif now[key] != value:
            nested = isinstance(value, dict) and isinstance(now[key], dict)
            patch[key] = _difference(now[key], value) if nested else [value]
    return patch


def _in_order(value: Any) -> object:
    return list(value.items()) if isinstance(value, dict) else value


def _patched(document: dict[str, Any], patch: Patch) -> dict[str, Any]:
    for key, change in patch.items():
        if isinstance(change, dict):
            _patched(document.setdefault(key, {}), change)
        elif change:
            document[key] = change[0]
        else:
            document.pop(key, None)
    return document
