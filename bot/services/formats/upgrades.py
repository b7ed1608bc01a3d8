"""From each stored format to the next, on plain JSON. Rows are upgraded as they are read.

A patch is upgraded on its own, with no fight beside it. So a change of format must be local: each
new key may depend only on the old keys of the same fighter, or the same question.
"""

from collections.abc import Callable
from typing import Any

Document = dict[str, Any]

_STANCE = ("staggered", "recovering", "breathed")


def _from_1(document: Document) -> None:
    """A condition becomes more than its rounds, and `stagger` keeps its own state."""
    for key in ("fight", "state"):
        if key in document:
            _fight(document[key])
    _fight_patch(document.get("back", {}))


def _fight(fight: Document) -> None:
    _fighters(fight.get("fighters", {}))
    if pending := fight.get("pending"):
        _pending(pending)


def _fighters(fighters: Document) -> None:
    for fighter in fighters.values():
        _fighter(fighter)


def _fighter(fighter: Document) -> None:
    if stance := {key: True for key in _STANCE if fighter.pop(key, False)}:
        fighter["stance"] = stance
    _conditions(fighter.get("conditions", {}))


def _conditions(conditions: Document) -> None:
    for name, rounds in conditions.items():
        conditions[name] = {"rounds": rounds}


def _pending(pending: Document) -> None:
    del pending["told"]
    pending["format_1"] = True
    _fight_patch(pending["rewind"])


def _fight_patch(patch: Document) -> None:
    for change in _inside(patch, "fighters", _fighters).values():
        if isinstance(change, dict):
            _fighter_patch(change)
        elif change:
            _fighter(change[0])
    _inside(patch, "pending", _pending)


def _fighter_patch(patch: Document) -> None:
    if stance := {key: patch.pop(key) for key in _STANCE if key in patch}:
        patch["stance"] = stance
    for change in _inside(patch, "conditions", _conditions).values():
        change[:] = [{"rounds": rounds} for rounds in change]


def _inside(patch: Document, key: str, whole: Callable[[Document], None]) -> Document:
    """Upgrade a value that the patch sets whole. Returns any patch for what is inside it."""
    change = patch.get(key, [])
    if isinstance(change, dict):
        return change
    for value in change:
        whole(value)
    return {}


UPGRADERS: dict[int, Callable[[Document], None]] = {1: _from_1}
