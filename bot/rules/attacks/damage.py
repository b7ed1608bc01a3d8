"""Rolls damage part by part, changes it as `/attack` says, and converts points and wounds."""

from collections.abc import Sequence

from bot.dice import Amount, parse_amount
from bot.rules.attacks.totals import damage_bonus
from bot.rules.events import DamageChanged, DamageRolled, Roll
from bot.rules.fight import Fighter
from bot.rules.harm.armor import WOUNDS
from bot.rules.moments import Blow, Unit
from bot.rules.referee import Referee
from bot.rules.sheets.immunities import parts_of, protection
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon

POINTS_IN_A_WOUND = 6
# No fighter could survive this many wounds, so rolling more would change nothing.
_MOST_WOUNDS_ROLLED = 2000

Parts = list[tuple[str, int]]
"""Damage that has been rolled, as the label and the amount of each part."""


def total(parts: Parts) -> int:
    return sum(amount for _, amount in parts)


def wounds_of(weapon: Weapon, position: bool = False) -> int:
    """Return the wounds that a weapon deals. A raw one deals 1 only from a good position."""
    return 0 if weapon.damage == NO_DAMAGE else WOUNDS[weapon.size] or int(position)


def as_wounds(points: int) -> int:
    """Convert points to wounds, rounding up."""
    return -(-points // POINTS_IN_A_WOUND)


def as_points(ref: Referee, by: Fighter | None, wounds: int) -> Roll:
    """Convert wounds to points by rolling a d6 for each."""
    return ref.roll(POINTS_IN_A_WOUND, min(wounds, _MOST_WOUNDS_ROLLED), by)


def dice_of(weapon: Weapon, wielder: Fighter | None) -> Amount:
    """Return a weapon's damage dice, with the wielder's stats filled in."""
    return filled(parse_amount("0" if weapon.damage == NO_DAMAGE else weapon.damage), wielder)


def filled(amount: Amount, owner: Fighter | None) -> Amount:
    return amount.with_stats(owner.stats) if amount.uses_stats and owner else amount


def roll(
    ref: Referee,
    by: Fighter | None,
    amount: Amount,
    unit: Unit,
    targets: Sequence[Fighter],
    secret_of: str | None = None,
) -> Parts:
    """Roll damage and tell the result. Points are at least 1, and wounds at least 0."""
    thrown, parts = _throw(ref, by, amount, targets)
    dealt = max(thrown.total, int(unit == "points"))
    if thrown.faces or unit == "points":
        ref.tell(DamageRolled(by.name if by else None, thrown, dealt, secret_of=secret_of))
    return _coming_to(dealt, parts)


def roll_weapon(
    ref: Referee,
    by: Fighter | None,
    weapon: Weapon,
    targets: Sequence[Fighter],
    *,
    extra_wound: bool = False,
) -> Parts:
    """Roll a weapon's damage in points, add STR if it counts, and tell the result."""
    dice = parse_amount("0" if weapon.damage == NO_DAMAGE else weapon.damage)
    thrown, parts = _throw(ref, by, dice, targets)
    strength = damage_bonus(by, weapon) if by else 0
    extra = as_points(ref, by, 1) if extra_wound else None
    points = max(thrown.total + strength, 1) + (extra.total if extra else 0)
    ref.tell(DamageRolled(by.name if by else None, thrown, points, extra, strength))
    return _coming_to(points, parts)


def roll_wounds(ref: Referee, by: Fighter | None, wounds: int) -> int:
    """Roll the points that these wounds come to, and tell the result."""
    thrown = as_points(ref, by, wounds)
    ref.tell(DamageRolled(by.name if by else None, thrown, thrown.total))
    return thrown.total


def changed(ref: Referee, blow: Blow, parts: Parts, unit: Unit) -> Parts:
    """Apply the `damage` option of `/attack` to damage that counts in `unit`."""
    change, thrown = blow.change, None
    if not change:
        return parts
    if change == "half":
        now, parts = total(parts) // 2, [(label, amount // 2) for label, amount in parts]
    elif change.startswith("x"):
        parts = [(label, amount * int(change[1:])) for label, amount in parts]
        now = total(parts)
    else:
        thrown, added = _throw(ref, blow.source, parse_amount(change), [blow.target])
        gain = thrown.total
        if gain and unit != blow.unit:
            size = abs(gain)
            size = as_wounds(size) if unit == "wounds" else as_points(ref, blow.source, size).total
            gain = size if gain > 0 else -size
        now = total(parts) + gain
        # What has no label of its own is of the same kind as the weapon's first part.
        parts = parts + [(label or parts[0][0], size) for label, size in _coming_to(gain, added)]
    now = max(now, int(unit == "points"))
    ref.tell(DamageChanged(blow.source.name if blow.source else None, change, now, thrown))
    return _coming_to(now, parts)


def _throw(
    ref: Referee, by: Fighter | None, amount: Amount, targets: Sequence[Fighter]
) -> tuple[Roll, Parts]:
    """Roll an amount. Its parts are rolled apart if a target is protected from one of them."""
    sheets = [target.sheet for target in targets if target.sheet.immune or target.sheet.resists]
    split = parts_of(amount.text) if sheets else ()
    if not any(protection(sheet, label) for sheet in sheets for _, label in split):
        whole = ref.roll_amount(filled(amount, by), by)
        return whole, [("", whole.total)]
    rolls = [ref.roll_amount(filled(part, by), by) for part, _ in split]
    parts = [(label, each.total) for (_, label), each in zip(split, rolls, strict=True)]
    faces = tuple(face for each in rolls for face in each.faces)
    given = sum(each.given for each in rolls)
    return Roll(filled(amount, by).text, faces, total(parts), given), parts


def _coming_to(wanted: int, parts: Parts) -> Parts:
    """Return the parts with the first one changed, so that they add up to `wanted`."""
    return [(parts[0][0], wanted - total(parts[1:])), *parts[1:]]
