"""What monsters are worth in experience points."""

import re

from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.sheet import Sheet

_HIT_POINTS_A_DIE = 4
_UNDER_ONE_DIE, _BEYOND_THE_TABLE = 5, 2500
# Each row has the most hit dice that it covers, the XP for them, and the XP if they have a plus.
_TABLE = (
    (1, 10, 15),
    (2, 20, 25),
    (3, 35, 50),
    (4, 75, 125),
    (5, 175, 225),
    (6, 275, 350),
    (7, 450, 450),
    (8, 650, 650),
    (10, 900, 900),
    (12, 1100, 1100),
    (16, 1350, 1350),
    (20, 2000, 2000),
)


def worth(sheet: Sheet) -> int:
    """Return a monster's XP: as stated, or by its hit dice, or else by its hit points."""
    if sheet.xp:
        return sheet.xp
    count, extra = sheet.hp // _HIT_POINTS_A_DIE, 0
    if dice := re.fullmatch(r"([0-9]*)d([0-9]+)([-+][0-9]+)?", sheet.hit_dice or ""):
        count, extra = int(dice[1] or 1), int(dice[3] or 0)
        # Books write less than one hit die as 1-1, or as half a die, which is a d4.
        if count == 1 and (extra < 0 or int(dice[2]) <= 4):
            count = 0
    if not count:
        return _UNDER_ONE_DIE
    rows = (with_plus if extra > 0 else plain for most, plain, with_plus in _TABLE if count <= most)
    return next(rows, _BEYOND_THE_TABLE)


def foes_down(fight: Fight) -> list[Fighter]:
    """Return the NPCs who are out or helpless, and are on no PC's side."""
    fighters = fight.fighters.values()
    our_sides = {fighter.side for fighter in fighters if fighter.owner is not None} or {"party"}
    return [
        fighter
        for fighter in fighters
        if fighter.side not in our_sides and fighter.status in ("out", "helpless")
    ]


def earned_in(fight: Fight) -> int:
    return sum(worth(foe.sheet) for foe in foes_down(fight))


def earners(fight: Fight) -> list[Fighter]:
    """Return the living saved PCs of a fight or a party."""
    return [
        fighter
        for fighter in fight.fighters.values()
        if fighter.origin and fighter.owner is not None and not fighter.sheet.dead
    ]
