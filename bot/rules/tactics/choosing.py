"""How a fighter who plays themselves spends a turn."""

from collections import Counter
from collections.abc import Callable

from bot.dice import parse_amount
from bot.rules.attacks import blows, hits, orders
from bot.rules.effects import abilities, conditions
from bot.rules.events import Remarked
from bot.rules.field import areas, footing, gear, turns
from bot.rules.fight import Fight, Fighter
from bot.rules.harm import way_of
from bot.rules.referee import PLAIN, Referee
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon
from bot.rules.tactics import moves
from bot.rules.tactics.worth import average

# Nothing is counted on to last longer than this, in a fight that may be over by then.
_HORIZON = 3


class Tactic:
    """`aim` is `spread`, `weakest` or `random`; `draw` gives the last a number from 0 up to 1."""

    def __init__(
        self,
        aim: str,
        draw: Callable[[], float],
        *,
        breathes: bool = False,
        uses_abilities: bool = False,
    ) -> None:
        self.aim, self.draw = aim, draw
        self.breathes, self.uses_abilities = breathes, uses_abilities
        self.attacked: Counter[int] = Counter()
        """How many have gone for each foe in this command."""

    def take_turn(self, ref: Referee, fighter: Fighter, *, rolls: bool = True) -> None:
        """Without `rolls`, the attack is an automatic hit."""
        fight = ref.fight
        if (self.breathes or fighter.status != "up") and footing.can_catch_breath(fight, fighter):
            footing.take_turn_breathing(ref, fighter)
            if fighter.acted or not ref.system.has_rounds:
                return
        if fighter.status != "up":
            return
        target = self.target(fight, fighter)
        if self.uses_abilities and (best := better_than_attacking(fight, fighter, target)):
            abilities.take_turn_using(ref, fighter, *best)
            return
        target = target or self._close_in(ref, fighter)
        if fighter.status != "up":
            return
        if target is None:
            ref.tell(Remarked("no-target", fighter.name))
            turns.idle_away(ref, fighter)
        elif rolls:
            then = self._follow_up(fight, fighter) if fighter.sheet.routine else None
            orders.take_turn_attacking(ref, fighter, target, PLAIN, None, then)
        else:
            weapon = fighter.sheet.in_hand
            hits.one_by_one(ref, hits.Hazard(fighter, weapon, blows.kind_of(weapon)), [target])

    def target(
        self, fight: Fight, fighter: Fighter, weapon: Weapon | None = None
    ) -> Fighter | None:
        foes = moves.targets(fight, fighter, weapon)
        if not foes:
            return None
        if self.aim == "weakest":
            return weakest(fight, foes)
        if self.aim == "random":
            return foes[int(self.draw() * len(foes))]
        engaged = (foe for foe in foes if foe.id in fighter.engaged)
        chosen = next(engaged, None) or min(foes, key=lambda foe: self.attacked[foe.id])
        self.attacked[chosen.id] += 1
        return chosen

    def _follow_up(self, fight: Fight, fighter: Fighter) -> "orders.NextTarget":
        return lambda fallen, weapon: self.target(fight, fighter, weapon)

    def _close_in(self, ref: Referee, fighter: Fighter) -> Fighter | None:
        foes = moves.foes_of(ref.fight, fighter)
        if not foes or not fighter.can_move:
            return None
        quarry = weakest(ref.fight, foes) if self.aim == "weakest" else foes[0]
        areas.lead(ref, fighter, quarry.area)
        return self.target(ref.fight, fighter)


def weakest(fight: Fight, foes: list[Fighter]) -> Fighter:
    return min(foes, key=lambda foe: way_of(fight, foe).endurance(foe))


def better_than_attacking(
    fight: Fight, fighter: Fighter, target: Fighter | None
) -> tuple[Ability, list[Fighter]] | None:
    """The ability, with its target, that does most; if that is more than an attack would."""
    ready = abilities.usable(fighter) if fighter.sheet.abilities else ()
    if not ready:
        return None
    best, most = None, attack_worth(fight, fighter, target) if target else 0.0
    for ability in ready:
        aims = (
            [[it] for it in moves.aims(fight, fighter, ability)]
            if ability.whom == "other"
            else [[]]
        )
        for named in sorted(aims, key=lambda it: not it or it[0] is not target):
            reached = abilities.reached(fight, fighter, ability, named)
            if (worth := sum(_worth(fight, fighter, ability, it) for it in reached)) > most:
                best, most = (ability, named), worth
    return best


def attack_worth(fight: Fight, attacker: Fighter, target: Fighter) -> float:
    """In points of damage that count, as all worth is."""
    dealt = sum(
        moves.chance_to_hit(fight, attacker, target, it) * average(blows.dice_of(it, attacker).text)
        for it in gear.routine(attacker)
        if it.damage != NO_DAMAGE
    )
    return min(dealt, way_of(fight, target).endurance(target))


def _worth(fight: Fight, owner: Fighter, ability: Ability, target: Fighter) -> float:
    """Harm to a friend, and help to a foe, count against it."""
    left, fails, harm = way_of(fight, target).endurance(target), 1.0, 0.0
    if ability.save:
        fails = min(1.0, max(0.0, (target.sheet.save_against(ability.save) - 1) / 20))
    if ability.damage and target.status == "up":
        points = _points(fight, ability.damage, owner)
        harm += fails * min(points, left)
        harm += (1 - fails) * min(points / 2, left) * (ability.saved == "half")
    if ability.heal and way_of(fight, target).is_hurt(target):
        missing = target.harm.hp + 5 * target.harm.wounds + 5 * target.staggered
        harm -= min(_points(fight, ability.heal, owner), missing)
    if ability.condition and ability.condition not in target.conditions:
        harm += (
            fails * _hindrance(fight, owner, ability, target) * min(ability.turns or 9, _HORIZON)
        )
    if ability.do == "take-out":
        harm += fails * left
    elif ability.do == "attack":
        harm += fails * attack_worth(fight, owner, target)
    elif ability.do and gear.can_be_lost(target.sheet.in_hand):
        harm += fails * attack_worth(fight, target, owner)
    return -harm if target.side == owner.side else harm


def _hindrance(fight: Fight, owner: Fighter, ability: Ability, target: Fighter) -> float:
    """For each turn that its condition lasts."""
    threat = attack_worth(fight, target, owner) * target.can_act
    effect = ability.effect or conditions.usual(ability.condition or "").effect
    ongoing = _points(fight, ability.ongoing, owner) if ability.ongoing else 0
    return threat * ((effect == "cannot-act") - (ability.attack + ability.ac) / 10) + ongoing


def _points(fight: Fight, dice: str, owner: Fighter) -> float:
    amount = average(parse_amount(dice).with_stats(owner.stats).text)
    return amount * 3.5 if fight.system == "armor" else amount
