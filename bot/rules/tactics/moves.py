"""What a fighter may do, as questions with answers and not as refusals."""

from bot.rules import actions
from bot.rules.actions import Action
from bot.rules.attacks import d20, orders, two_d6
from bot.rules.effects import abilities
from bot.rules.field import footing, gear
from bot.rules.fight import Fight, Fighter
from bot.rules.harm import way_of
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.weapons import Weapon


def foes_of(fight: Fight, fighter: Fighter) -> list[Fighter]:
    side = fighter.side
    return [it for it in fight.fighters.values() if it.side != side and it.status == "up"]


def targets(fight: Fight, fighter: Fighter, weapon: Weapon | None = None) -> list[Fighter]:
    """The foes whom they can attack from where they stand."""
    return [foe for foe in foes_of(fight, fighter) if orders.reaches(fighter, foe, weapon)]


def chance_to_hit(
    fight: Fight, attacker: Fighter, target: Fighter, weapon: Weapon | None = None
) -> float:
    """Of one attack. On 2d6, a partial success counts."""
    weapon = weapon or attacker.sheet.in_hand
    if fight.system == "armor":
        _, strength, hindrance = two_d6.modifiers(attacker, weapon)
        added = strength + hindrance + weapon.proficient
        ways = (
            6 - abs(total - 7) for total in range(2, 13) if two_d6.band(total + added) != "miss"
        )
        return sum(ways) / 36
    modifier, ac = attacker.sheet.attack + weapon.bonus + attacker.attack_modifier, target.ac
    return sum([d20.hits(face, modifier, ac) for face in range(1, 21)]) / 20


def aims(fight: Fight, fighter: Fighter, ability: Ability) -> list[Fighter]:
    """Whom an ability that takes targets is meant for: foes if it does harm, or else friends."""
    hinders = ability.attack < 0 or ability.ac < 0 or (ability.attack <= 0 and ability.ac <= 0)
    if ability.damage or ability.do or (ability.condition and hinders and not ability.heal):
        return targets(fight, fighter) if ability.do == "attack" else foes_of(fight, fighter)
    friends = [it for it in fight.fighters.values() if it.side == fighter.side]
    if ability.heal:
        gone = ("fled", "surrendered")
        return [it for it in friends if way_of(fight, it).is_hurt(it) and it.status not in gone]
    return [it for it in friends if it.status == "up"]


def legal_moves(fight: Fight, fighter: Fighter) -> list[Action]:
    """Each use of their turn, and each move to a foe. An ability is aimed at one at a time."""
    name = fighter.name
    moves: list[Action] = [actions.Breath(name)] * footing.can_catch_breath(fight, fighter)
    if fighter.status != "up":
        return moves
    sheet = fighter.sheet
    moves += [actions.Attack([name], foe.name) for foe in targets(fight, fighter)]
    for weapon in gear.usable(fighter):
        if weapon != sheet.weapon:
            reached = targets(fight, fighter, sheet.arsenal[weapon])
            moves += [actions.Attack([name], foe.name, weapon) for foe in reached]
    for ability in abilities.usable(fighter):
        if ability.whom == "other":
            moves += [
                actions.Use(name, ability.name, [it.name]) for it in aims(fight, fighter, ability)
            ]
        elif abilities.reached(fight, fighter, ability, []):
            moves.append(actions.Use(name, ability.name))
    for other in fight.fighters.values():
        if other.status == "helpless" and other.area == fighter.area:
            if other.side == fighter.side:
                moves.append(actions.Aid(name, other.name))
            elif fight.round and not fighter.executing:
                moves.append(actions.Execute(name, other.name))
    moves += [actions.Equip(name, weapon) for weapon in fighter.dropped]
    elsewhere = dict.fromkeys(it.area for it in foes_of(fight, fighter) if it.area != fighter.area)
    return moves + [actions.Move([name], area) for area in elsewhere if fighter.can_move]
