"""Hits that need no attack roll. They come from `/hit` and from abilities."""

from collections.abc import Callable

from msgspec import Struct

from bot.dice import Amount, parse_amount
from bot.refusal import Refusal
from bot.rules.actions import Hit, Kind, handles
from bot.rules.attacks import blows
from bot.rules.effects import conditions, saves
from bot.rules.events import Caught, LeftToGm, Struck
from bot.rules.field import groups
from bot.rules.fight import Fighter
from bot.rules.harm import harm_model_of
from bot.rules.moments import Blow, Unit
from bot.rules.referee import Referee
from bot.rules.sheets.ability import Condition, Save
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon


class Hazard(Struct):
    """The damage, save and condition that an automatic hit brings to each of its targets."""

    by: Fighter | None
    damage: Weapon | Amount | None
    kind: Kind = "other"
    save: Save | None = None
    half_if_saved: bool = True
    pierce: bool = False
    condition: tuple[str, Condition] | None = None
    then: Callable[[Fighter], None] | None = None
    """A function to call for each target who did not save and is still up."""


@handles(Hit)
def hit(ref: Referee, action: Hit) -> None:
    by = ref.fight.named(action.by) if action.by else None
    damage = parse_amount(action.damage) if action.damage else None
    hazard = Hazard(by, damage, "other", action.save, action.saved == "half", action.pierce)
    if by:
        by.require_up("hit anyone")
        weapon = by.sheet.in_hand
        hazard.damage = damage.with_stats(by.stats) if damage else weapon
        hazard.kind = blows.kind_of(weapon)
    elif damage is None and not action.condition:
        raise Refusal("A hit needs a source. Give by: for a fighter's weapon, or damage:.")
    elif damage and damage.uses_stats:
        raise Refusal("A hazard has no stats. Give by:, or write the number instead.")
    hazard.kind = action.kind or hazard.kind
    if action.condition:
        hazard.condition = action.condition, conditions.usual(action.condition, action.turns)
    targets = groups.those_up(ref.fight, action.targets, "be hit")
    if action.save or action.once:
        ref.tell(Caught([target.name for target in targets], action.by))
        at_once(ref, hazard, targets)
    else:
        one_by_one(ref, hazard, targets)


def one_by_one(ref: Referee, hazard: Hazard, targets: list[Fighter]) -> None:
    """Hit each target in order, with a new damage roll for each."""
    by, damage, guarded = hazard.by, hazard.damage, len(targets) == 1 or ref.format_1
    for target in targets:
        if target.status == "up":
            weapon = damage.name if isinstance(damage, Weapon) else None
            ref.tell(Struck(target.name, by.name if by else None, weapon))
            _reach(ref, hazard, target, damage, ref.system.unit, guarded, saved=False)


def at_once(ref: Referee, hazard: Hazard, targets: list[Fighter]) -> None:
    """Roll the damage once. Then each target in order saves and takes it."""
    by, damage, fight = hazard.by, hazard.damage, ref.fight
    amounts: dict[Unit, int] = {}
    if isinstance(damage, Amount):
        amounts[ref.system.unit] = blows.roll_in_full(ref, by, damage, ref.system.unit)
    elif damage and damage.damage != NO_DAMAGE:
        amounts["wounds"] = blows.wounds_of(damage)
        if any(harm_model_of(fight, target).unit == "points" for target in targets):
            amounts["points"] = blows.roll_in_full(ref, by, blows.dice_of(damage, by), "points")
    for target in targets:
        if target.status != "up":
            continue
        own = harm_model_of(fight, target).unit
        unit = own if own in amounts else ref.system.unit
        amount, saved = amounts.get(unit), False
        if hazard.save:
            half = amount // 2 if amount and hazard.half_if_saved else None
            if saved := saves.roll(ref, target, hazard.save, half=half):
                amount = half
        elif amounts and len(targets) > 1:
            ref.tell(Struck(target.name))
        _reach(ref, hazard, target, amount or None, unit, len(targets) == 1, saved=saved)


def _reach(
    ref: Referee,
    hazard: Hazard,
    target: Fighter,
    damage: Weapon | Amount | int | None,
    unit: Unit,
    guarded: bool,
    *,
    saved: bool,
) -> None:
    """Deal the damage to one target, and apply the other effects unless they saved."""
    by = hazard.by
    if isinstance(damage, Weapon) and by and _is_raw_against(ref, damage, target):
        ref.tell(LeftToGm(by.name, damage.name, "raw"))
    elif damage is not None:
        blow = Blow(by, target, hazard.kind, damage, unit=unit, guarded=guarded)
        blow.pierce = "all" if hazard.pierce else "none"
        blows.deal(ref, blow)
    if not saved and target.status == "up":
        if hazard.condition:
            conditions.give(ref, target, *hazard.condition)
        if hazard.then:
            hazard.then(target)


def _is_raw_against(ref: Referee, weapon: Weapon, target: Fighter) -> bool:
    return weapon.size == "raw" and harm_model_of(ref.fight, target).unit == "wounds"
