"""Reads Foundry's RollTable documents: one, a list of them, or a file that has them inside."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import msgspec
from msgspec import Struct

from bot.importers.random_tables.drafts import Draft
from bot.importers.random_tables.markup import unmarked
from bot.importers.random_tables.numbers import Span
from bot.rules.tables.table import MOST_ROWS


class _Result(Struct, rename="camel"):
    range: tuple[int, int]
    name: str | None = None
    text: str | None = None
    description: str | None = None
    collection: str | None = None
    document_collection: str | None = None
    document_uuid: str | None = None

    @property
    def words(self) -> str:
        parts = (unmarked(part or "") for part in (self.name, self.text, self.description))
        words = [part for part in dict.fromkeys(parts) if part]
        link = f"{self.collection} {self.document_collection} {self.document_uuid}"
        return f"[{words[0]}]" if words and "RollTable" in link else ": ".join(words)


def read(document: Any) -> Iterator[Draft]:
    if isinstance(document, dict) and isinstance(document.get("results"), list):
        yield _draft(document)
    elif isinstance(document, dict | list):
        for inner in document.values() if isinstance(document, dict) else document:
            yield from read(inner)


def _draft(document: dict[str, Any]) -> Draft:
    name, formula = (unmarked(str(document.get(key) or "")) for key in ("name", "formula"))
    draft = Draft(name=name, die=formula or None)
    if any(isinstance(result, str) for result in document["results"]):
        draft.problem = "Its results are in other files. Use Export Data on the table in Foundry."
        return draft
    try:
        results = msgspec.convert(document["results"], list[_Result], strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        draft.problem = f"Each result needs a range such as [1, 2]: {error}."
        return draft
    if len(results) > 2 * MOST_ROWS:
        draft.problem = f"It has {len(results):,} results, and the limit is {MOST_ROWS:,} rows."
        return draft
    worded = [(*result.range, result.words) for result in results]
    # Results that share a total all come up, so a row ends wherever any range begins or ends.
    edges = sorted({edge for low, high, _ in worded for edge in (low, high + 1)})
    for start, end in pairwise(edges):
        if texts := [words for low, high, words in worded if low <= start <= high]:
            draft.spans.append(Span(start, end - 1))
            draft.cells.append(("; ".join(filter(None, texts)),))
    # Foundry rolls again if no result has the total, which is the same as a smaller die.
    lone_die = re.fullmatch(r"1?d(\d{1,5})", formula)
    if lone_die and draft.spans and 0 < (last := draft.spans[-1].high) < int(lone_die[1]):
        draft.die, draft.note = (
            f"1d{last}",
            f"ends at {last}, so its die is 1d{last}, not {formula}.",
        )
    return draft
