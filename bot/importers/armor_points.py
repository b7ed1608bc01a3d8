"""Converts the numbers of games in which armor is a few points that are taken off each blow."""

from bisect import bisect_left

_ARMOR = ("none", "light", "heavy", "trollskin")


def cells(hp: int, armor: int) -> list[tuple[str, object]]:
    return [
        ("hp", hp),
        ("aac", 10 + 2 * armor),
        ("armor", _ARMOR[min(armor, len(_ARMOR) - 1)]),
        ("wounds", 1 + bisect_left((9, 15, 19), hp)),
    ]
