"""The rules of Shadowdark that all of its files need."""

from bot.importers.characters.draft import Draft, with_bonus
from bot.rules.sheets.names import fold
from bot.rules.sheets.options import read_option

_HIT_DICE = {"fighter": 8, "priest": 6, "thief": 4, "wizard": 4, "ranger": 8, "witch": 4}


def modifier_of(score: int) -> int:
    return max(-4, min((score - 10) // 2, 4))


def set_up(draft: Draft, scores: dict[str, int]) -> None:
    """Apply Shadowdark's modifiers and Hit Dice, once the class is set."""
    draft.options["scores"] = read_option("scores", scores)
    draft.options |= {stat: modifier_of(score) for stat, score in scores.items()}
    # In Shadowdark a level adds nothing to attacks.
    draft.options.setdefault("attack", 0)
    if sides := _HIT_DICE.get(fold(draft.options.get("class", ""))):
        draft.options["hd"] = sides
    draft.remarks.append("modifiers are Shadowdark's; saves and XP come from our class table")


def stat_bonus(draft: Draft, *, ranged: bool, finesse: bool) -> int:
    strength, dexterity = (int(draft.options.get(stat, 0)) for stat in ("str", "dex"))
    return dexterity if ranged else max(strength, dexterity) if finesse else strength


def mastery(draft: Draft) -> int:
    """Return what Weapon Mastery adds to an attack and to its damage."""
    return 1 + int(draft.options.get("level", 0)) // 2


def arm(draft: Draft, name: str, to_hit: int, dice: str, more: int, *, ranged: bool) -> None:
    """Add a weapon with its totals. In Shadowdark, STR adds nothing to damage."""
    totals = {"total bonus": True, "total damage": True}
    reach = {"reach": "ranged"} if ranged else {}
    draft.arm(name, {"bonus": to_hit, "damage": with_bonus(dice, more), **reach, **totals})
