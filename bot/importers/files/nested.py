"""Finds values in nested data, such as JSON or YAML, whose shape cannot be trusted."""

import html
import re
from collections.abc import Callable, Iterator
from typing import Any

from bot.importers.files.text import one_line
from bot.refusal import Refusal

DEEPEST = 30

_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>")
_LINK = re.compile(r"\[\[(?:[^][|]{0,200}\|)?([^][]{0,200})\]\]|\[([^][]{0,200})\]\([^()]{0,300}\)")


def at(node: Any, *paths: str) -> Any:
    """Return the value at the first of these dotted paths that has one, or None."""
    for path in paths:
        value = node
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value not in (None, ""):
            return value
    return None


def objects(node: Any, is_wanted: Callable[[dict[str, Any]], bool]) -> Iterator[dict[str, Any]]:
    """Yield the wanted objects at any depth, in order, without looking inside them."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict) and is_wanted(node):
            yield node
        elif isinstance(node, dict | list):
            waiting += reversed(node.values() if isinstance(node, dict) else node)


def require_shallow(node: Any) -> None:
    level = [node]
    for _ in range(DEEPEST):
        holders = (item for item in level if isinstance(item, dict | list))
        level = [
            inner
            for item in holders
            for inner in (item.values() if isinstance(item, dict) else item)
        ]
    if level:
        raise Refusal("That file is nested too deeply to read. Nothing was saved.")


def plain_text(value: Any) -> str:
    """Return text or a number on one line, without HTML, links or emphasis. Else return ""."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    text = html.unescape(re.sub(r"&#\d{8,}", "", _TAG.sub(" ", str(value))))
    return one_line(re.sub(r"[*_`]", "", _LINK.sub(r"\1\2", text)))


def whole_number(value: Any) -> int | None:
    """Return the number that a value is, or begins with."""
    found = re.match(r"[-+]?\d{1,9}", plain_text(value))
    return int(found[0]) if found else None
