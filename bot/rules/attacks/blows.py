"""The steps of a blow: its amount is found, then reduced, and then the target takes it."""

from bot.dice import Amount, parse_amount
from bot.rules.actions import Kind
from bot.rules.events import DamageRolled, Remarked, Roll, Wounding
from bot.rules.fight import Fighter
from bot.rules.harm import harm_model_of
from bot.rules.harm.armor import WOUNDS
from bot.rules.moments import Blow, Unit
from bot.rules.referee import Referee
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon

POINTS_IN_A_WOUND = 6
# No fighter could survive this many wounds, so rolling more would change nothing.
_MOST_WOUNDS_ROLLED = 2000


def kind_of(weapon: Weapon) -> Kind:
    return "unarmed" if weapon.reach == "unarmed" else "weapon"


def strike(ref: Referee, blow: Blow, weapon: Weapon) -> None:
    """Deal the blow of an attack that hit, and then announce the hit."""
    landed = deal(ref, blow)
    for listener in ref.listeners.attack_hit:
        listener(ref, blow, weapon, landed)


def deal(ref: Referee, blow: Blow) -> bool:
    """Deal a blow, and return whether it landed. A blow that comes to nothing has not landed."""
    model = harm_model_of(ref.fight, blow.target)

    # 1. Some weapons hit without doing harm.
    if isinstance(blow.damage, Weapon):
        if blow.damage.damage == NO_DAMAGE and not blow.extra_wound:
            ref.tell(Remarked("no-damage", blow.target.name))
            return True
        if model.unit == "wounds" and not wounds_of(blow.damage, blow.position):
            for hinder in ref.listeners.raw_hit:
                hinder(ref, blow)
            return True

    # 2. The damage is rolled, and counted in the unit that the target takes.
    if blow.unit == "wounds" and isinstance(blow.damage, Amount):
        blow.damage = roll_in_full(ref, blow.source, blow.damage, "wounds")
    if model.unit == "wounds":
        amount = _wounds(ref, blow)
    elif blow.damage == 0:
        amount = 0
    elif model.needs_amount(blow.target) or _could_be_reduced(ref, blow):
        amount = _points(ref, blow)
    else:
        amount = 1  # Any hit staggers a solid fighter, so no damage is rolled.

    # 3. Shield Arm and abilities reduce it. If nothing is left, the blow has not landed.
    for reduce in ref.listeners.reduce:
        if amount:
            amount = reduce(ref, blow, amount)
    if not amount:
        return False

    # 4. The blow lands as the target's system says, and wakes a sleeper.
    model.land(ref, blow, amount)
    for listener in ref.listeners.blow_landed:
        listener(ref, blow)
    return True


def _could_be_reduced(ref: Referee, blow: Blow) -> bool:
    return any(could_reduce(ref, blow) for could_reduce in ref.listeners.could_reduce)


def wounds_of(weapon: Weapon, position: bool = False) -> int:
    """Return the wounds that a weapon deals. A raw one deals 1 only from a good position."""
    return 0 if weapon.damage == NO_DAMAGE else WOUNDS[weapon.size] or int(position)


def dice_of(weapon: Weapon, wielder: Fighter | None) -> Amount:
    """Return a weapon's damage dice, with the wielder's stats filled in."""
    amount = parse_amount("0" if weapon.damage == NO_DAMAGE else weapon.damage)
    return amount.with_stats(wielder.stats) if amount.uses_stats and wielder else amount


def roll_in_full(ref: Referee, by: Fighter | None, amount: Amount, unit: Unit) -> int:
    """Roll damage and tell the result. Points are at least 1, and wounds at least 0."""
    roll = ref.roll_amount(amount, by)
    total = max(roll.total, int(unit == "points"))
    if roll.faces or unit == "points":
        ref.tell(DamageRolled(by.name if by else None, roll, total))
    return total


def as_wounds(points: int) -> int:
    """Convert points to wounds, rounding up."""
    return -(-points // POINTS_IN_A_WOUND)


def as_points(ref: Referee, by: Fighter | None, wounds: int) -> Roll:
    """Convert wounds to points by rolling a d6 for each."""
    return ref.roll(POINTS_IN_A_WOUND, min(wounds, _MOST_WOUNDS_ROLLED), by)


def _points(ref: Referee, blow: Blow) -> int:
    """Return a blow's damage in points, rolling it if that has not been done."""
    by, damage, extra = blow.source, blow.damage, None
    if isinstance(damage, Weapon):
        roll = ref.roll_amount(dice_of(damage, by), by)
    elif isinstance(damage, Amount):
        roll = ref.roll_amount(damage, by)
    elif blow.unit == "points":
        return damage
    else:
        roll = as_points(ref, by, damage)
    points = max(roll.total, 1)
    if blow.extra_wound:
        extra = as_points(ref, by, 1)
        points += extra.total
    ref.tell(DamageRolled(by.name if by else None, roll, points, extra))
    return points


def _wounds(ref: Referee, blow: Blow) -> int:
    """Return the wounds that a blow deals to a target who takes wounds."""
    damage, points = blow.damage, 0
    if isinstance(damage, Weapon):
        wounds = wounds_of(damage, blow.position) + blow.extra_wound
    elif isinstance(damage, int) and blow.unit == "wounds":
        wounds = damage
    else:
        points = _points(ref, blow)
        wounds = as_wounds(points)
    ref.tell(Wounding(wounds, points))
    return wounds
