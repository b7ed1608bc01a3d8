"""What a character adds to an attack and to its damage. Rules, advice and cards all use these."""

from bot.dice import parse_amount
from bot.dice.tree import Stat
from bot.rules.sheets.sheet import Character
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon


def stat_of(weapon: Weapon) -> str:
    return "dex" if weapon.reach == "ranged" else "str"


def stat_bonus(character: Character, weapon: Weapon) -> int:
    """Return what STR or DEX adds to a d20 attack."""
    counts = character.sheet.level and not weapon.total_bonus
    return character.stat(stat_of(weapon)) if counts else 0


def attack_bonus(character: Character, weapon: Weapon) -> int:
    """Return all that is added to a d20 attack, apart from conditions and a typed bonus."""
    return character.sheet.attack + weapon.bonus + stat_bonus(character, weapon)


def damage_bonus(character: Character, weapon: Weapon) -> int:
    """Return what STR adds to the weapon's dice. It is 0 if they include STR already."""
    if not character.sheet.level or weapon.total_damage or weapon.reach == "ranged":
        return 0
    if weapon.damage == NO_DAMAGE:
        return 0
    named = Stat("str") in parse_amount(weapon.damage).command.rolls[0].pieces
    return 0 if named else character.stat("str")
