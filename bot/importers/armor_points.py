"""Converts the numbers of games in which armor is a few points that are taken off each blow."""

from bisect import bisect_left

from bot.importers.stat_lines.numbers import leading

_ARMOR = ("none", "light", "heavy", "trollskin")


def convert_table(rows: list[dict[str, str]]) -> list[str]:
    """Convert rows that have hit points and a few points of armor, but no armor class. Say so."""
    given = {field for row in rows for field in row}
    armor = {row.get("armor", "0") for row in rows}
    is_points = armor <= set("0123456") and armor & {"0", "1"} and given >= {"armor", "hp"}
    if not is_points or given & {"ac", "aac", "dac", "hd", "hit dice", "thac0"}:
        return []
    for row in rows:
        if hp := leading(row.get("hp", "")):
            row |= {field: str(cell) for field, cell in cells(hp.value, int(row.get("armor", 0)))}
    return ["Armor is read as points, as in Dungeon World and Cairn, so 1 is AC 12."]


def cells(hp: int, armor: int) -> list[tuple[str, object]]:
    return [
        ("hp", hp),
        ("aac", 10 + 2 * armor),
        ("armor", _ARMOR[min(armor, len(_ARMOR) - 1)]),
        ("wounds", 1 + bisect_left((9, 15, 19), hp)),
    ]
