"""Gaining a level."""

from msgspec import Struct

from bot.dice import DiceSource
from bot.refusal import Refusal
from bot.rules.sheets.classes import CLASSES
from bot.rules.sheets.names import same_as
from bot.rules.sheets.options import revise, set_skills
from bot.rules.sheets.sheet import Character, Sheet

_LAST_ROLLED_LEVEL = 9


class LevelGained(Struct, frozen=True):
    hp: int
    face: int | None
    """What the Hit Die showed, or None if it was not rolled."""
    xp_lacking: int


def next_level_xp(sheet: Sheet) -> int | None:
    """Return the XP that the next level needs, or None without a level or at the last one."""
    table = CLASSES[sheet.class_]
    return table.xp[sheet.level] if sheet.level and sheet.level < table.last_level else None


def can_level_up(sheet: Sheet) -> bool:
    needed = next_level_xp(sheet)
    return needed is not None and sheet.xp >= needed and not sheet.dead


def level_up(character: Character, dice: DiceSource) -> LevelGained:
    """Add a level. Numbers change by the table's difference, so a player's own changes stay.

    A sheet with no level gets level 1, and keeps the hit points that it has.
    """
    sheet, table = character.sheet, CLASSES[character.sheet.class_]
    level = (sheet.level or 0) + 1
    if sheet.dead:
        raise Refusal(f"{character.name} is dead, and gains no level.")
    if level > table.last_level:
        raise Refusal(f"{character.name} is level {sheet.level}, and their class goes no higher.")
    old, new = table.at(sheet.level or 1), table.at(level)
    face = dice.roll(sheet.hd) if 1 < level <= _LAST_ROLLED_LEVEL else None
    unrolled = table.late_hp if sheet.level else 0
    hp = max(1, face + sheet.stats.get("con", 0)) if face else unrolled
    saves = {
        str(save): max(0, sheet.save_against(save) + new.saves[save] - old.saves[save])
        for save in new.saves
    }
    revise(character, saves)
    for name, roll in new.skills.items():
        if own := same_as(name, sheet.skills):
            sheet.skills[own] = _raised(sheet.skills[own], old.skills[name], roll)
        elif not sheet.level:
            set_skills(sheet, {name: roll})
    sheet.level, sheet.attack = level, min(99, sheet.attack + new.attack - old.attack)
    # Someone who is down stays down: a level heals nobody.
    character.harm.hp += 0 if character.hp else min(hp, 9999 - sheet.hp)
    sheet.hp = min(9999, sheet.hp + hp)
    return LevelGained(hp, face, max(0, new.xp - sheet.xp))


def _raised(own: str, old: str, new: str) -> str:
    """Raise a chance such as `25%` or `2-in-6` as the table does. Leave any other roll alone."""
    ending = new.lstrip("0123456789")
    if not (own.endswith(ending) and own.removesuffix(ending).isdecimal()):
        return own
    mine, before, after = (int(roll.removesuffix(ending)) for roll in (own, old, new))
    chance = mine + after - before
    return f"{chance if ending == '%' else min(chance, 6)}{ending}"
