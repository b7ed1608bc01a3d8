"""Lists the names that games use for each field, as a heading or as a label in a stat line."""

import re
from functools import lru_cache

from bot.rules.sheets.names import fold
from bot.rules.sheets.options import BY_NAME

_NAMES = {
    "name": "name, monster, monster name, creature, creature name, npc, npc name, enemy, foe",
    "ac": "ac, armor class, defense, defence, ac aac",
    "aac": "aac, ascending ac, ac ascending, asc ac, ac asc, ascending armor class, "
    "armor class ascending",
    "dac": "dac, descending ac, ac descending, desc ac, ac desc, descending armor class, "
    "armor class descending",
    "hd": "hd, hit die",
    "hit dice": "hit dice, no of hit dice, hd hp, hit dice hp",
    "level": "lv, lvl, level",
    "hp": "hp, hit points, hits, hit pts, hps, avg hp, average hp, hp avg, average hit points, "
    "health",
    "max": "max, max hp",
    "thac0": "thac0, thaco, to hit ac 0, to hit armor class 0, thac0 ab",
    "to hit": "ab, bab, bhb, to hit, attack bonus, atk bonus, att bonus, hit bonus, "
    "to hit bonus, base attack bonus, attack modifier",
    "attack": "attack, melee attack",
    "attacks": "attacks, #at, #att, #atk, #attacks, at, att, atts, atk, atks, no of attacks, "
    "no attacks, number of attacks, num attacks, #of attacks, no of att, attacks per round, "
    "attacks round, attack s, attack routine, attacks damage",
    "routine": "routine",
    "damage": "damage, dam, dmg, dg, damage attack, damage attacks, damage per attack, dmg att, "
    "attack damage, damage dice, melee damage, melee dmg",
    "save": "save, saves, sv, st, saving throw, saving throws",
    "save as": "save as, saves as",
    "death": "death, poison, death poison, save death, save vs death",
    "wands": "wands, wand, save wands, save vs wands",
    "paralysis": "paralysis, save paralysis, save vs paralysis",
    "breath": "breath, save breath, save vs breath",
    "spells": "spells, spell, save spells, save vs spells",
    "morale": "morale, ml, mor, morale score, morale rating",
    "str": "str, strength",
    "dex": "dex, dexterity",
    "con": "con, constitution",
    "int": "int, intelligence",
    "wis": "wis, wisdom",
    "cha": "cha, charisma, ch",
    "notes": "notes, note",
    "stats": "stats, stat line, stat block",
    "weapon": "weapon",
    "immune": "immune to, immunity, immunities, damage immunities, condition immunities",
    "resists": "resist, resistant to, resistance, resistances, damage resistances",
    "xp": "xp, xp value, exp, experience, experience points",
}
_NO_RULE = (
    "mv, move, movement, speed, al, align, alignment, cl xp, "
    "hde xp, level xp value, challenge level, challenge level xp, cl, cr, na, no appearing, "
    "number appearing, no app, #app, #appearing, no enc, no encountered, number encountered, tt, "
    "treasure, treasure type, hoard class, hc, in lair, sa, sd, sq, sp, mr, sz, special, "
    "special attack, special attacks, special defense, special defenses, special defence, "
    "special defences, special abilities, magic resistance, frequency, psionic ability, "
    "climate terrain, organization, activity cycle, diet, init, act, description"
)

NO_RULE = "no rule"
"""This is the field of every common label that no rule uses, such as movement or treasure."""

ESSENTIAL = {"ac", "aac", "dac", "hd", "hit dice", "hp", "thac0", "attacks", "damage", "stats"}
"""These fields show that a table or a text holds a monster's numbers."""

LISTS = ("immune", "resists")
"""These fields may be given more than once, and their values add up."""

SPELLINGS = {
    spelling: field
    for field, spellings in (_NAMES | {NO_RULE: _NO_RULE}).items()
    for spelling in spellings.split(", ")
} | {spelling: name for name, field in BY_NAME.items() for spelling in (name, *field.aliases)}


@lru_cache(maxsize=4096)
def letters(heading: str) -> str:
    """Reduce a heading to its lower-case letters and digits, so that spellings can be compared."""
    return re.sub(r"[\W_]", "", fold(heading[:60])).replace("armour", "armor")


_BY_LETTERS = {letters(spelling): field for spelling, field in SPELLINGS.items()}


@lru_cache(maxsize=4096)
def field_called(heading: str) -> str | None:
    """Return the field that a heading names, or None. `Armor Class (AC)` and `HD*` work too."""
    return _BY_LETTERS.get(letters(heading)) or _BY_LETTERS.get(
        letters(re.split(r"[(\[]", heading[:60])[0])
    )
