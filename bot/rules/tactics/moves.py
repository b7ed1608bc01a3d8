"""Finds the targets of a fighter's moves. Nothing here refuses or changes the fight."""

from functools import lru_cache

from bot.rules.attacks import d20, immunity, orders, totals, two_d6
from bot.rules.attacks.damage import wounds_of
from bot.rules.field import gear
from bot.rules.fight import Fight, Fighter
from bot.rules.harm import harm_model_of
from bot.rules.sheets import immunities
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.weapons import Weapon


def foes_of(fight: Fight, fighter: Fighter) -> list[Fighter]:
    side = fighter.side
    return [
        other for other in fight.fighters.values() if other.side != side and other.status == "up"
    ]


def targets(fight: Fight, fighter: Fighter, weapon: Weapon | None = None) -> list[Fighter]:
    """Return the foes whom a fighter can attack without moving."""
    foes = []
    for other in fight.fighters.values():
        is_foe = other.side != fighter.side and other.status == "up"
        if is_foe and orders.reaches(fighter, other, weapon):
            foes.append(other)
    return foes


def share_of(fight: Fight, weapon: Weapon, target: Fighter) -> float:
    """Return the share of a weapon's damage that gets past immunity and resistance."""
    sheet, names = target.sheet, immunities.names_of(weapon)
    if not (sheet.immune or sheet.resists):
        return 1
    if harm_model_of(fight, target).unit == "wounds" and (wounds := wounds_of(weapon)):
        # Half rounds down, so resistance stops a single wound altogether.
        share = immunities.share(sheet, "2", immunity.weakest_label(target, weapon), *names)
        return int(wounds * share) / wounds
    return immunities.share(sheet, weapon.damage, *names)


def can_harm(fight: Fight, attacker: Fighter, target: Fighter, weapon: Weapon | None) -> bool:
    """Return whether this weapon, or else any of the routine, gets past the target's immunities."""
    if not (target.sheet.immune or target.sheet.resists):
        return True
    weapons = [weapon] if weapon else gear.routine(attacker)
    return any(share_of(fight, held, target) for held in weapons)


def chance_to_hit(
    fight: Fight, attacker: Fighter, target: Fighter, weapon: Weapon | None = None
) -> float:
    """Return the chance that one attack hits. On 2d6, a partial success counts as a hit."""
    weapon = weapon or attacker.sheet.in_hand
    if fight.system == "armor":
        _, strength, hindrance = two_d6.modifiers(attacker, weapon)
        return _chance_on_2d6(strength + hindrance + weapon.proficient)
    hindrance = attacker.attack_modifier
    return _chance_on_d20(totals.attack_bonus(attacker, weapon) + hindrance, target.ac)


@lru_cache(maxsize=256)
def _chance_on_2d6(added: int) -> float:
    ways = (6 - abs(total - 7) for total in range(2, 13) if two_d6.band(total + added) != "miss")
    return sum(ways) / 36


@lru_cache(maxsize=1024)
def _chance_on_d20(modifier: int, ac: int) -> float:
    return sum([d20.hits(face, modifier, ac) for face in range(1, 21)]) / 20


def aims(fight: Fight, fighter: Fighter, ability: Ability) -> list[Fighter]:
    """Return the sensible targets of an ability: foes if it does harm, and otherwise friends."""
    hinders = ability.attack < 0 or ability.ac < 0 or (ability.attack <= 0 and ability.ac <= 0)
    if ability.damage or ability.do or (ability.condition and hinders and not ability.heal):
        return targets(fight, fighter) if ability.do == "attack" else foes_of(fight, fighter)
    friends = [other for other in fight.fighters.values() if other.side == fighter.side]
    if ability.heal:
        gone = ("fled", "surrendered")
        return [
            other
            for other in friends
            if harm_model_of(fight, other).is_hurt(other)
            and other.status not in gone
            and not other.sheet.dead
        ]
    return [other for other in friends if other.status == "up"]


def spare_weapons(fighter: Fighter) -> list[str]:
    """Return the weapons that a fighter could use in place of the one in hand."""
    return [name for name in gear.usable(fighter) if name != fighter.sheet.weapon]


def to_aid(fight: Fight, fighter: Fighter) -> list[Fighter]:
    return [other for other in _helpless_beside(fight, fighter) if other.side == fighter.side]


def to_execute(fight: Fight, fighter: Fighter) -> list[Fighter]:
    if not fight.round or fighter.executing:
        return []
    return [other for other in _helpless_beside(fight, fighter) if other.side != fighter.side]


def _helpless_beside(fight: Fight, fighter: Fighter) -> list[Fighter]:
    area = fighter.area
    return [
        other
        for other in fight.fighters.values()
        if other.status == "helpless" and other.area == area
    ]
