"""Shortens a list of names to ranges, in a form that a member can type into a command."""

from collections.abc import Callable, Hashable, Iterable
from itertools import groupby
from typing import TypeVar

from bot.rules.sheets.names import split_number
from bot.ui.kit.text import escape

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


def gathered(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """Group things by a key. The groups keep the order in which they first appear."""
    found: dict[K, list[T]] = {}
    for thing in things:
        found.setdefault(key(thing), []).append(thing)
    return found


def group_name(name: str) -> tuple[str, bool]:
    """Make a key that is equal for the members of a numbered group.

    `Orc 1` and `Orc 2` get the same key, and a plain `Orc` gets a different one.
    """
    stem, number = split_number(name)
    return (stem, True) if number else (name, False)


def folded(names: Iterable[str], most: int = 200) -> str:
    """List names as Markdown, such as `Orc 1–3, 5, Chief`. After `most` groups, count the rest."""
    groups = list(gathered(dict.fromkeys(names), group_name).values())
    others = sum(map(len, groups[most:]))
    text = ", ".join(map(_range, groups[:most]))
    return f"{text} and {others} more" if others else text


def _range(group: list[str]) -> str:
    if len(group) == 1:
        return escape(group[0])
    numbers = sorted(split_number(name)[1] for name in group)
    # In a run of consecutive numbers, each one minus its index gives the same result.
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    spans = (f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{escape(split_number(group[0])[0])} {', '.join(spans)}"
