"""The format number, and the upgraders that bring older JSON up to it when it is read.

`FORMAT` goes up once for a release. An upgrader is needed only when a released field changes its
meaning or its default, or goes away.

An undo patch is upgraded without the fight that it applies to. So each new key may depend only on
the old keys of the same fighter, or of the same question.
"""

from collections.abc import Callable
from typing import Any

FORMAT = 3

Json = dict[str, Any]

_STANCE = ("staggered", "recovering", "breathed")


def upgraded(document: Json) -> Json:
    """Bring a document up to `FORMAT`. An unknown format keeps its number, and fails to decode."""
    # History entries of format 1 had no format number.
    number = document.get("format", 1)
    if number not in range(1, FORMAT):
        return document
    for older, upgrade in _UPGRADERS.items():
        if number <= older:
            upgrade(document)
    return document | {"format": FORMAT}


def _from_1(document: Json) -> None:
    """Turn each condition's count of rounds into an object, and move three flags into `stance`."""
    for key in ("fight", "state"):
        if key in document:
            _fight(document[key])
    _fight_patch(document.get("back", {}))


def _fight(fight: Json) -> None:
    _fighters(fight.get("fighters", {}))
    if pending := fight.get("pending"):
        _pending(pending)


def _fighters(fighters: Json) -> None:
    for fighter in fighters.values():
        _fighter(fighter)


def _fighter(fighter: Json) -> None:
    if stance := {key: True for key in _STANCE if fighter.pop(key, False)}:
        fighter["stance"] = stance
    _conditions(fighter.get("conditions", {}))


def _conditions(conditions: Json) -> None:
    for name, rounds in conditions.items():
        conditions[name] = {"rounds": rounds}


def _pending(pending: Json) -> None:
    del pending["told"]
    pending["format_1"] = True
    _fight_patch(pending["rewind"])


def _fight_patch(patch: Json) -> None:
    for change in _inside(patch, "fighters", _fighters).values():
        if isinstance(change, dict):
            _fighter_patch(change)
        elif change:
            _fighter(change[0])
    _inside(patch, "pending", _pending)


def _fighter_patch(patch: Json) -> None:
    if stance := {key: patch.pop(key) for key in _STANCE if key in patch}:
        patch["stance"] = stance
    for change in _inside(patch, "conditions", _conditions).values():
        change[:] = [{"rounds": rounds} for rounds in change]


def _inside(patch: Json, key: str, whole: Callable[[Json], None]) -> Json:
    """Return the nested patch under `key`. If the patch sets the whole value there instead,
    upgrade that value with `whole` and return an empty patch."""
    change = patch.get(key, [])
    if isinstance(change, dict):
        return change
    for value in change:
        whole(value)
    return {}


_UPGRADERS = {1: _from_1}
"""Each upgrader under the last format that needs it, oldest first."""
