"""Rough estimates of what an attack or an ability is worth, in points of useful damage."""

from bot.dice import parse_amount
from bot.rules.attacks import blows, totals
from bot.rules.attacks.damage import dice_of, wounds_of
from bot.rules.chances.averages import average
from bot.rules.effects import abilities, arts, conditions
from bot.rules.field import gear
from bot.rules.fight import Fight, Fighter
from bot.rules.harm import harm_model_of
from bot.rules.moments import Blow
from bot.rules.sheets import immunities
from bot.rules.sheets.ability import Ability, Save
from bot.rules.sheets.riders import riders_in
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
        lists = target_lists(fight, fighter, ability) if ability.whom == "other" else [[]]
        for named in sorted(lists, key=lambda named: not named or named[0] is not target):
            reached = abilities.reached(fight, fighter, ability, named)
            alone = len(named) == 1
            worth = sum(_worth(fight, fighter, ability, other, alone=alone) for other in reached)
            if worth > most:
                best, most = (ability, named), worth
    return best


def target_lists(fight: Fight, owner: Fighter, ability: Ability) -> list[list[Fighter]]:
    """Return the sensible ways to aim an ability. Targets who are immune to it are left out.

    An ability for several targets has one list for each area, with the best targets there. Any
    other has one list for each single target.
    """
    aims = [other for other in moves.aims(fight, owner, ability) if _affects(ability, other)]
    if ability.targets in (None, 1):
        return [[other] for other in aims]
    by_area: dict[str, list[Fighter]] = {}
    for other in sorted(aims, key=lambda other: -_worth(fight, owner, ability, other)):
        by_area.setdefault(other.area, []).append(other)
    most = None if ability.targets == "all" else ability.targets
    return [sorted(there[:most], key=lambda other: other.id) for there in by_area.values()]


def _affects(ability: Ability, target: Fighter) -> bool:
    sheet = target.sheet
    if ability.heal or not sheet.immune or not abilities.affects_anyone(ability):
        return True
    return not immunities.is_immune(sheet, ability.name) and bool(
        ability.do
        or (ability.damage and immunities.share(sheet, ability.damage, ability.name))
        or (ability.condition and not immunities.is_immune(sheet, ability.condition))
    )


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
        damage = 0.0
    elif harm_model_of(fight, target).unit == "wounds":
        damage = wounds_of(weapon) * _WOUND
    else:
        damage = _damage(attacker, weapon, _stopped(fight, attacker, target, weapon))
    share = moves.share_of(fight, weapon, target)
    return damage * share + (_riders_worth(fight, target, weapon) if share else 0)


def _damage(attacker: Fighter, weapon: Weapon, reduction: int) -> float:
    added = totals.damage_bonus(attacker, weapon)
    return average(dice_of(weapon, attacker).text, reduction, added)


def _riders_worth(fight: Fight, target: Fighter, weapon: Weapon) -> float:
    """Estimate what a hit's riders add. To stop a target for long is as good as felling them."""
    if not weapon.rider or fight.rules.riders != "roll":
        return 0
    worth, left = 0.0, harm_model_of(fight, target).endurance(target)
    for rider in riders_in(weapon.rider):
        if not rider.save or immunities.is_immune(target.sheet, rider.name):
            continue
        harm = left
        if rider.damage:
            harm = average(rider.damage) * immunities.share(target.sheet, rider.damage, rider.name)
        elif rider.condition:
            harm = left * _turns(rider.turns) / HORIZON if target.can_act else 0
        worth += _chance_to_fail(target, rider.save, rider.bonus) * harm
    return worth


def _chance_to_fail(target: Fighter, save: Save, bonus: int = 0) -> float:
    return min(1.0, max(0.0, (target.sheet.save_against(save) - bonus - 1) / 20))


def _turns(turns: int | str | None) -> float:
    """Return how many turns of a condition count."""
    return min(average(str(turns)), HORIZON) if turns else HORIZON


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
        stopped = _stopped(fight, attacker, staggered, weapon)
        # Each point of damage from the second to the one past the die beats one more face.
        over = _damage(attacker, weapon, stopped + 1 + faces)
        beaten = _damage(attacker, weapon, stopped + 1) - over
        beaten *= moves.share_of(fight, weapon, staggered)
        holds *= 1 - moves.chance_to_hit(fight, attacker, staggered, weapon) * beaten / faces
    return 1 - holds


def _worth(
    fight: Fight, owner: Fighter, ability: Ability, target: Fighter, *, alone: bool = False
) -> float:
    """Estimate an ability's worth on one target. Harm to a friend or help to a foe is negative.

    `alone` says that this is the only target whom the owner names.
    """
    if not _affects(ability, target):
        return 0
    model, harm = harm_model_of(fight, target), 0.0
    left = model.endurance(target)
    fails = _chance_to_fail(target, ability.save) if ability.save else 1.0
    # Any hit staggers a solid target, so an ability with limited uses is saved for a staggered one.
    wasted = ability.uses and alone and not model.needs_amount(target)
    if ability.damage and target.status == "up" and not wasted:
        share = immunities.share(target.sheet, ability.damage, ability.name)
        points = _points(fight, ability.damage, owner) * share
        harm += fails * min(points, left)
        harm += (1 - fails) * min(points / 2, left) * (ability.saved == "half")
    if ability.heal and model.is_hurt(target):
        missing = target.harm.hp + 5 * target.harm.wounds + 5 * target.staggered
        points = _points(fight, ability.heal, owner)
        if target.status != "up":
            harm -= min(points, missing) + HORIZON * turn_worth(fight, target, owner)
        elif missing >= min(points, left) or ability.uses is None:
            # Healing with limited uses is saved until little of it would be wasted.
            harm -= min(points, missing)
    is_new = ability.condition and ability.condition not in target.conditions
    if is_new and not immunities.is_immune(target.sheet, ability.condition or ""):
        harm += fails * _hindrance(fight, owner, ability, target) * _turns(ability.turns)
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
