"""What becomes of a blow: its amount in the target's own unit, what reduces it, and its landing."""

from bot.dice import Amount, parse_amount
from bot.rules.actions import Kind
from bot.rules.effects import abilities, arts, conditions
from bot.rules.events import DamageRolled, Remarked, Roll, Wounding
from bot.rules.fight import Fighter
from bot.rules.harm import HARM_MODELS, Blow
from bot.rules.harm.armor import WOUNDS
from bot.rules.questions import RAW
from bot.rules.referee import Referee, Unit
from bot.rules.sheets.ability import Condition
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon

POINTS_IN_A_WOUND = 6
# More than any fighter could survive, and few enough to roll.
_MOST_WOUNDS_ROLLED = 2000
_RAW_CONDITIONS = {"stun": "stunned", "entangle": "entangled", "hurt": "hurt"}


def kind_of(weapon: Weapon) -> Kind:
    return "unarmed" if weapon.reach == "unarmed" else "weapon"


def strike(ref: Referee, blow: Blow, weapon: Weapon) -> None:
    """An attack that hit, with the abilities that it sets off."""
    attacker, target = blow.source, blow.target
    assert attacker
    landed = deal(ref, blow)
    if attacker.sheet.abilities and landed:
        abilities.trigger(ref, "hit", attacker, target, weapon)
    if target.sheet.abilities and (landed or blow.reducers):
        abilities.trigger(ref, "struck", target, attacker, weapon, blow.reducers, landed)


def deal(ref: Referee, blow: Blow, *, wakes: bool = True) -> bool:
    """Returns whether it landed, which one that was reduced to nothing has not."""
    target, damage = blow.target, blow.damage
    sheet = target.sheet
    way = HARM_MODELS[sheet.system or ref.fight.system]
    in_wounds, wounds = way.unit == "wounds", 0
    if type(damage) is Weapon:
        if damage.damage == NO_DAMAGE and not blow.extra_wound:
            ref.tell(Remarked("no-damage", target.name))
            return True
        if in_wounds and not (wounds := wounds_of(damage, blow.position)):
            _hinder(ref, blow)
            return True
    elif blow.unit == "wounds" and isinstance(damage, Amount):
        damage = blow.damage = roll_in_full(ref, blow.source, damage, "wounds")
    reducible = False
    if sheet.arts or sheet.abilities:
        by_art = ref.arts and arts.reduces(ref, blow)
        reducible = by_art or (ref.reducers and abilities.reduces(ref, blow))
    if wounds:
        amount = wounds + blow.extra_wound
        if ref.heard:
            ref.tell(Wounding(amount, 0))
    elif in_wounds:
        amount = _wounds(ref, blow)
    elif type(damage) is int and not damage:
        amount = 0
    else:
        amount = _points(ref, blow) if reducible or way.needs_amount(target) else 1
    if reducible and amount:
        amount = abilities.reduce(ref, blow, arts.reduce(ref, blow, amount))
    if not amount:
        return False
    way.land(ref, blow, amount)
    if target.conditions and wakes:
        conditions.wake(ref, target)
    return True


def wounds_of(weapon: Weapon, position: bool = False) -> int:
    return 0 if weapon.damage == NO_DAMAGE else WOUNDS[weapon.size] or int(position)


def dice_of(weapon: Weapon, wielder: Fighter | None) -> Amount:
    amount = parse_amount("0" if weapon.damage == NO_DAMAGE else weapon.damage)
    return amount.with_stats(wielder.stats) if amount.uses_stats and wielder else amount


def roll_in_full(ref: Referee, by: Fighter | None, amount: Amount, unit: Unit) -> int:
    """Points are at least 1, and wounds at least 0."""
    roll = ref.roll_amount(amount, by)
    total = max(roll.total, int(unit == "points"))
    if ref.heard and (roll.faces or unit == "points"):
        ref.tell(DamageRolled(by.name if by else None, roll, total))
    return total


def as_wounds(points: int) -> int:
    return -(-points // POINTS_IN_A_WOUND)


def as_points(ref: Referee, by: Fighter | None, wounds: int) -> Roll:
    return ref.roll(POINTS_IN_A_WOUND, min(wounds, _MOST_WOUNDS_ROLLED), by)


def _points(ref: Referee, blow: Blow) -> int:
    by, damage, extra = blow.source, blow.damage, None
    if isinstance(damage, Weapon):
        roll = ref.roll_amount(dice_of(damage, by), by)
    elif isinstance(damage, Amount):
        roll = ref.roll_amount(damage, by)
    elif blow.unit == "points":
        return damage
    else:
        roll = as_points(ref, by, damage)
    points = roll.total if roll.total > 0 else 1
    if blow.extra_wound:
        extra = as_points(ref, by, 1)
        points += extra.total
    if ref.heard:
        ref.tell(DamageRolled(by.name if by else None, roll, points, extra))
    return points


def _wounds(ref: Referee, blow: Blow) -> int:
    """Of a blow that is no weapon's."""
    damage, points = blow.damage, 0
    if isinstance(damage, int) and blow.unit == "wounds":
        wounds = damage
    else:
        wounds = as_wounds(points := _points(ref, blow))
    if ref.heard:
        ref.tell(Wounding(wounds, points))
    return wounds


def _hinder(ref: Referee, blow: Blow) -> None:
    """What a raw weapon does to one who takes wounds."""
    assert blow.source
    target = blow.target
    name = _RAW_CONDITIONS[ref.ask(RAW, blow.source, list(_RAW_CONDITIONS), target.name)]
    conditions.wake(ref, target)
    ref.effects = True
    turns = 1 if name == "stunned" else None
    conditions.give(
        ref, target, name, Condition() if ref.format_1 else conditions.usual(name, turns)
    )
