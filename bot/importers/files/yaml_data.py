"""Loads YAML as plain text, lists and maps, and refuses YAML that would grow without bounds."""

import re
from typing import Any

import yaml

from bot.importers.files.nested import DEEPEST
from bot.refusal import Refusal

MOST_GROWTH = 10
"""Aliases may make a document this many times as large as its text."""
# Copied text may have colour codes and control characters, which YAML forbids.
_UNWANTED = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def load(text: str) -> Any:
    """Return the data of one document, or raise `yaml.YAMLError` if it is malformed."""
    text = _UNWANTED.sub("", text).replace("\xa0", " ")
    _require_bounded(text)
    # The base loader ignores every tag and builds only strings, lists and dictionaries. It also
    # leaves `010`, `1:30` and `no` as they were written.
    return yaml.load(text, yaml.CBaseLoader)


def _require_bounded(text: str) -> None:
    """Measure the document from the parser's events, before any of it is built."""
    limit, size = MOST_GROWTH * len(text) + 1000, 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = size - before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            # An alias without an anchor is only malformed, and the loader reports that.
            size += sizes.get(event.anchor, 1)
        if len(opened) > DEEPEST:
            raise Refusal("That YAML is nested too deeply to read. Nothing was saved.")
        if size > limit:
            raise Refusal("That YAML repeats too much through its aliases. Nothing was saved.")
