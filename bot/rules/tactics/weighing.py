"""Rough estimates of what an attack or an ability is worth, in points of useful damage."""

from bot.dice import parse_amount
from bot.rules.attacks import blows
from bot.rules.chances.averages import average
from bot.rules.effects import abilities, arts, conditions
from bot.rules.field import gear
from bot.rules.fight import Fight, Fighter
from bot.rules.harm import harm_model_of
from bot.rules.moments import Blow
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon
from bot.rules.tactics import moves

# No effect counts for more than this many turns, because the fight may be over by then.
HORIZON = 3
_WOUND = 3.5


def better_than_attacking(
    fight: Fight, fighter: Fighter, target: Fighter | None, attack: float | None = None
) -> tuple[Ability, list[Fighter]] | None:
    """Return the best ability and its targets, or None if attacking the target is worth more."""
    best, most = None, 0.0
    if target:
        attack = turn_worth(fight, fighter, target) if attack is None else attack
        most = min(attack, harm_model_of(fight, target).endurance(target))
    for ability in abilities.usable(fighter):
        aims = (
            [[other] for other in moves.aims(fight, fighter, ability)]
            if ability.whom == "other"
            else [[]]
        )
        for named in sorted(aims, key=lambda aim: not aim or aim[0] is not target):
            reached = abilities.reached(fight, fighter, ability, named)
            if (worth := sum(_worth(fight, fighter, ability, other) for other in reached)) > most:
                best, most = (ability, named), worth
    return best


def attack_worth(fight: Fight, attacker: Fighter, target: Fighter) -> float:
    return min(turn_worth(fight, attacker, target), harm_model_of(fight, target).endurance(target))


def turn_worth(
    fight: Fight, attacker: Fighter, target: Fighter, weapon: Weapon | None = None
) -> float:
    """Estimate the damage of a routine, or of one attack with `weapon`, on a sturdy target."""
    if weapon is None and fight.system == "armor":
        weapon = attacker.sheet.in_hand
    return sum(
        moves.chance_to_hit(fight, attacker, target, held)
        * _hit_worth(fight, attacker, target, held)
        for held in ([weapon] if weapon else gear.routine(attacker))
    )


def _hit_worth(fight: Fight, attacker: Fighter, target: Fighter, weapon: Weapon) -> float:
    if weapon.damage == NO_DAMAGE:
        return 0
    if harm_model_of(fight, target).unit == "wounds":
        return blows.wounds_of(weapon) * _WOUND
    return average(blows.dice_of(weapon, attacker).text, _stopped(fight, attacker, target, weapon))


def _stopped(fight: Fight, attacker: Fighter, target: Fighter, weapon: Weapon) -> int:
    blow = Blow(attacker, target, blows.kind_of(weapon), weapon, True)
    return sum(art.stops(fight, blow) for art in arts.known(target) if art.stops)


def hits_a_turn(fight: Fight, attacker: Fighter, target: Fighter) -> float:
    return sum(
        moves.chance_to_hit(fight, attacker, target, weapon) for weapon in gear.routine(attacker)
    )


def chance_to_finish(fight: Fight, attacker: Fighter, staggered: Fighter) -> float:
    """Return the chance that some attack of this turn hits, with damage that beats the Hit Die."""
    holds, faces = 1.0, staggered.sheet.hd
    for weapon in gear.routine(attacker):
        dice = blows.dice_of(weapon, attacker).text
        stopped = _stopped(fight, attacker, staggered, weapon)
        # Each point of damage from the second to the one past the die beats one more face.
        beaten = average(dice, stopped + 1) - average(dice, stopped + 1 + faces)
        holds *= 1 - moves.chance_to_hit(fight, attacker, staggered, weapon) * beaten / faces
    return 1 - holds


def _worth(fight: Fight, owner: Fighter, ability: Ability, target: Fighter) -> float:
    """Estimate an ability's worth on one target. Harm to a friend or help to a foe is negative."""
    left, fails, harm = harm_model_of(fight, target).endurance(target), 1.0, 0.0
    if ability.save:
        fails = min(1.0, max(0.0, (target.sheet.save_against(ability.save) - 1) / 20))
    # Any hit staggers a solid target, so an ability with limited uses is saved for a staggered one.
    wasted = (
        ability.uses
        and ability.whom == "other"
        and not harm_model_of(fight, target).needs_amount(target)
    )
    if ability.damage and target.status == "up" and not wasted:
        points = _points(fight, ability.damage, owner)
        harm += fails * min(points, left)
        harm += (1 - fails) * min(points / 2, left) * (ability.saved == "half")
    if ability.heal and harm_model_of(fight, target).is_hurt(target):
        missing = target.harm.hp + 5 * target.harm.wounds + 5 * target.staggered
        points = _points(fight, ability.heal, owner)
        if target.status != "up":
            harm -= min(points, missing) + HORIZON * turn_worth(fight, target, owner)
        elif missing >= min(points, left) or ability.uses is None:
            # Healing with limited uses is saved until little of it would be wasted.
            harm -= min(points, missing)
    if ability.condition and ability.condition not in target.conditions:
        harm += (
            fails
            * _hindrance(fight, owner, ability, target)
            * min(average(str(ability.turns or HORIZON)), HORIZON)
        )
    if ability.do == "take-out":
        harm += fails * left
    elif ability.do == "attack":
        harm += fails * attack_worth(fight, owner, target)
    elif ability.do and gear.can_be_lost(target.sheet.in_hand):
        harm += fails * attack_worth(fight, target, owner)
    return -harm if target.side == owner.side else harm


def _hindrance(fight: Fight, owner: Fighter, ability: Ability, target: Fighter) -> float:
    """Estimate the worth of an ability's condition for each turn that it lasts."""
    threat = attack_worth(fight, target, owner) * target.can_act
    effect = ability.effect or conditions.usual(ability.condition or "").effect
    ongoing = _points(fight, ability.ongoing, owner) if ability.ongoing else 0
    return threat * ((effect == "cannot-act") - (ability.attack + ability.ac) / 10) + ongoing


def _points(fight: Fight, dice: str, owner: Fighter) -> float:
    amount = average(parse_amount(dice).with_stats(owner.stats).text)
    return amount * _WOUND if fight.system == "armor" else amount
