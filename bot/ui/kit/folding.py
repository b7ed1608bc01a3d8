"""Many names in few words, in a form that can be typed back."""

from collections.abc import Callable, Hashable, Iterable
from itertools import groupby
from typing import TypeVar

from bot.rules.sheets.names import split_number
from bot.ui.kit.text import escape

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


def gathered(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """Those who are alike, neighbours or not, in order of first appearance."""
    found: dict[K, list[T]] = {}
    for thing in things:
        found.setdefault(key(thing), []).append(thing)
    return found


def group_name(name: str) -> tuple[str, bool]:
    """Equal for the members of one group. `Orc` is not one of `Orc 1` and `Orc 2`."""
    stem, number = split_number(name)
    return (stem, True) if number else (name, False)


def folded(names: Iterable[str], most: int = 200) -> str:
    """Markdown, as in `Orc 1–3, 5, Chief`. Past `most` groups, the others are counted."""
    groups = list(gathered(dict.fromkeys(names), group_name).values())
    others = sum(map(len, groups[most:]))
    return ", ".join(map(_range, groups[:most])) + f" and {others} more" * bool(others)


def _range(group: list[str]) -> str:
    if len(group) == 1:
        return escape(group[0])
    numbers = sorted(split_number(name)[1] for name in group)
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    spans = (f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"{escape(split_number(group[0])[0])} {', '.join(spans)}"
