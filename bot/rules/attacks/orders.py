"""Decides who attacks whom with which weapon, for groups, several targets and routines."""

from collections.abc import Callable

from bot.refusal import Refusal
from bot.rules.actions import Attack, handles
from bot.rules.events import Remarked
from bot.rules.field import gear, groups, turns
from bot.rules.fight import Fight, Fighter
from bot.rules.moments import PLAIN, Stroke
from bot.rules.referee import Referee
from bot.rules.sheets.weapons import Weapon

NextTarget = Callable[[Fighter, Weapon], Fighter | None]
"""A function that picks the next target of a routine after its target is defeated."""


def reaches(attacker: Fighter, target: Fighter, weapon: Weapon | None = None) -> bool:
    return attacker.area == target.area or (weapon or attacker.sheet.in_hand).reach == "ranged"


@handles(Attack)
def attack(ref: Referee, action: Attack) -> None:
    """Carry out `/attack`. The attackers go one by one, and are dealt to the targets in turn."""
    fight = ref.fight
    named = fight.all_named([action.target, *action.more])
    attackers = attackers_in(fight, action, named)
    targets = [target for target in named if target.status == "up"]
    if not targets:
        named[0].require_up("be attacked")
    if not attackers:
        raise Refusal(f"{targets[0].name} cannot attack themselves. Choose another target.")
    weapons = {
        fighter.id: gear.take_up(fighter, action.weapon) for fighter in attackers if action.weapon
    }
    if not any(
        reaches(fighter, target, weapons.get(fighter.id) or _longest(ref, fighter))
        for fighter in attackers
        for target in targets
    ):
        raise _out_of_reach(attackers[0], targets[0], weapons.get(attackers[0].id))
    for listener in ref.listeners.attack_ordered:
        listener(ref, action, attackers)
    stroke = Stroke(action.bonus, action.position, action.sunder, action.roll, action.damage)
    dealt = -1
    for attacker in attackers:
        if not any(target.status == "up" for target in targets):
            break
        if attacker.status != "up" or (
            attacker.name in action.grouped and not _fit(attacker, attackers)
        ):
            continue
        then, weapon = _among(targets, attacker), weapons.get(attacker.id)
        if target := then(targets[dealt], weapon or _longest(ref, attacker)):
            dealt = _place_of(target, targets)
            take_turn_attacking(ref, attacker, target, stroke, weapon, then)
        else:
            ref.tell(Remarked("out-of-reach", attacker.name))


def _longest(ref: Referee, attacker: Fighter) -> Weapon:
    """Return a ranged weapon of the attacker's routine, or else the weapon in hand."""
    routine = gear.routine(attacker) if ref.system.has_rounds else []
    shots = (
        weapon
        for weapon in routine
        if weapon.reach == "ranged" and not gear.is_lost(attacker, weapon.name)
    )
    return next(shots, attacker.sheet.in_hand)


def _fit(attacker: Fighter, group: list[Fighter]) -> bool:
    """Return whether a group's member still attacks. An earlier attack may have stunned them."""
    return attacker.can_act or not any(other.can_act for other in group)


def attackers_in(fight: Fight, action: Attack, targets: list[Fighter]) -> list[Fighter]:
    """Return the fighters who will attack, leaving out members of a group who should not."""
    up = groups.those_up(fight, action.by, "attack")
    up = [fighter for fighter in up if targets != [fighter]]
    sides = {target.side for target in targets}
    up = groups.able(up, action.grouped, "attack")
    for wanted in (lambda fighter: fighter.side not in sides, lambda fighter: not fighter.acted):
        up = groups.narrowed(up, action.grouped, wanted) or up
    return up


def _place_of(fighter: Fighter, fighters: list[Fighter]) -> int:
    return next(place for place, other in enumerate(fighters) if other is fighter)


def _among(targets: list[Fighter], attacker: Fighter) -> NextTarget:
    """Return a function that finds the next of these targets whom the attacker can reach."""

    def next_target(last: Fighter, weapon: Weapon) -> Fighter | None:
        place = _place_of(last, targets) + 1
        for target in targets[place:] + targets[:place]:
            if (
                target.status == "up"
                and target is not attacker
                and reaches(attacker, target, weapon)
            ):
                return target
        return None

    return next_target


def take_turn_attacking(
    ref: Referee,
    attacker: Fighter,
    target: Fighter,
    stroke: Stroke = PLAIN,
    weapon: Weapon | None = None,
    then: NextTarget | None = None,
) -> None:
    """Spend a turn on the attacker's whole routine, or on one attack if `weapon` is given."""
    if ref.fight.round:
        _spend_turn_attacking(ref, attacker, target, stroke, weapon, then)
        return
    # Without rounds, the attack is a whole turn. In `armor` it is the target's turn too.
    takers = [attacker] if ref.system.has_rounds else [attacker, target]
    for fighter in takers:
        turns.begin_turn(ref, [fighter])
    if attacker.status == target.status == "up":
        _spend_turn_attacking(ref, attacker, target, stroke, weapon, then)
    else:
        ref.tell(Remarked("no-attack", attacker.name))
    turns.end_turn(ref, takers)


def _spend_turn_attacking(
    ref: Referee,
    attacker: Fighter,
    target: Fighter,
    stroke: Stroke,
    weapon: Weapon | None,
    then: NextTarget | None,
) -> None:
    turns.spend_turn(ref, attacker)
    if weapon or not (attacker.sheet.routine and ref.system.has_rounds):
        make_attack(ref, attacker, target, stroke, weapon)
        return
    alert = attacker.can_act
    for weapon in gear.routine(attacker):
        if attacker.status != "up" or (alert and not attacker.can_act):
            return
        if target.status != "up":
            if not then or not (another := then(target, weapon)):
                return
            target = another
        if not gear.is_lost(attacker, weapon.name) and reaches(attacker, target, weapon):
            make_attack(ref, attacker, target, stroke, weapon)


def make_attack(
    ref: Referee,
    attacker: Fighter,
    target: Fighter,
    stroke: Stroke = PLAIN,
    weapon: Weapon | None = None,
) -> None:
    """Make one attack without spending a turn."""
    if weapon is None:
        weapon = attacker.sheet.in_hand
    if weapon.reach != "ranged":
        ref.engage(attacker, target)
    attacker.tally.attacks += 1
    ref.system.attack(ref, attacker, target, weapon, stroke)
    for listener in ref.listeners.attack_ended:
        listener(ref)


def _out_of_reach(attacker: Fighter, target: Fighter, weapon: Weapon | None) -> Refusal:
    arsenal = attacker.sheet.arsenal
    ranged = [name for name in gear.usable(attacker) if arsenal[name].reach == "ranged"]
    return Refusal(
        f"{target.name} is in {target.area}, out of reach of {attacker.name}'s "
        f"{weapon.name if weapon else attacker.sheet.weapon}. Use /move area:{target.area}"
        + (f", or attack with weapon:{ranged[0]}." if ranged else " first.")
    )
