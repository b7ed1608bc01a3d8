"""Hits that need no attack roll. They come from `/hit` and from abilities."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import Amount, parse_amount
from bot.refusal import Refusal
from bot.rules.actions import Hit, Kind, handles
from bot.rules.attacks import blows, immunity
from bot.rules.attacks.damage import Parts, roll, roll_weapon, total, wounds_of
from bot.rules.effects import conditions, saves
from bot.rules.events import Caught, LeftToGm, Struck
from bot.rules.field import groups
from bot.rules.fight import Fighter
from bot.rules.harm import harm_model_of
from bot.rules.moments import Blow, Unit
from bot.rules.referee import Referee
from bot.rules.sheets.ability import Condition, Save
from bot.rules.sheets.immunities import is_immune, names_of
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
    names: tuple[str, ...] = ()
    """The name of the ability that causes it. Immunities may match it."""
    turns: str | None = None
    """Dice for the condition's turns. They are rolled once, when someone first gets it."""


@handles(Hit)
def hit(ref: Referee, action: Hit) -> None:
    by = ref.fight.named(action.by) if action.by else None
    damage = parse_amount(action.damage) if action.damage else None
    hazard = Hazard(by, damage, "other", action.save, action.saved == "half", action.pierce)
    if by:
        by.require_up("hit anyone")
        weapon = by.sheet.in_hand
        hazard.damage = damage or weapon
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
    damage, fight = hazard.damage, ref.fight
    names = names_of(damage) if isinstance(damage, Weapon) else hazard.names
    rolled = _roll_once(ref, hazard, targets)
    for target in targets:
        if target.status != "up":
            continue
        own = harm_model_of(fight, target).unit
        unit = own if own in rolled else ref.system.unit
        if rolled and len(targets) > 1 and not hazard.save:
            ref.tell(Struck(target.name))
        if immunity.stops(ref, target, *names):
            continue
        parts = rolled.get(unit, [])
        if parts and isinstance(damage, Weapon) and unit == "wounds":
            parts = [(immunity.weakest_label(target, damage), wounds_of(damage))]
        amount, saved = immunity.soften(ref, target, parts, names), False
        if hazard.save and not _is_spared(hazard, target, parts, amount):
            half = amount // 2 if amount and hazard.half_if_saved else None
            if saved := saves.roll(ref, target, hazard.save, half=half):
                amount = half or 0
        _reach(ref, hazard, target, amount or None, unit, len(targets) == 1, saved=saved)


def _roll_once(ref: Referee, hazard: Hazard, targets: list[Fighter]) -> dict[Unit, Parts]:
    """Roll the damage in each unit that the targets need."""
    by, damage = hazard.by, hazard.damage
    if isinstance(damage, Amount):
        return {ref.system.unit: roll(ref, by, damage, ref.system.unit, targets)}
    if not damage or damage.damage == NO_DAMAGE:
        return {}
    rolled: dict[Unit, Parts] = {"wounds": [("", wounds_of(damage))]}
    if any(harm_model_of(ref.fight, target).unit == "points" for target in targets):
        rolled["points"] = roll_weapon(ref, by, damage, targets)
    return rolled


def _is_spared(hazard: Hazard, target: Fighter, parts: Parts, amount: int) -> bool:
    """Return whether immunity has left nothing for this target to save against."""
    if amount or hazard.then:
        return False
    return is_immune(target.sheet, hazard.condition[0]) if hazard.condition else total(parts) > 0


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
    by, weapon = hazard.by, hazard.damage
    landed = isinstance(weapon, Weapon) and weapon.damage == NO_DAMAGE
    if isinstance(damage, Weapon) and by and _is_raw_against(ref, damage, target):
        ref.tell(LeftToGm(by.name, damage.name, "raw"))
        landed = not is_immune(target.sheet, *names_of(damage))
    elif damage is not None:
        blow = Blow(by, target, hazard.kind, damage, unit=unit, guarded=guarded)
        blow.pierce = "all" if hazard.pierce else "none"
        landed = blows.deal(ref, blow)
    if landed and by and isinstance(weapon, Weapon) and not saved:
        for follow in ref.listeners.weapon_landed:
            follow(ref, by, target, weapon)
    if not saved and target.status == "up":
        if hazard.condition:
            _afflict(ref, hazard, target, *hazard.condition)
        if hazard.then:
            hazard.then(target)


def _afflict(
    ref: Referee, hazard: Hazard, target: Fighter, name: str, condition: Condition
) -> None:
    if hazard.turns and not is_immune(target.sheet, name):
        condition = replace(condition, turns=conditions.roll_turns(ref, hazard.turns, hazard.by))
        hazard.condition, hazard.turns = (name, condition), None
    # Only a GM gives `/hit`, whoever's weapon it uses.
    conditions.give(ref, target, name, condition, hazard.by if hazard.names else None)


def _is_raw_against(ref: Referee, weapon: Weapon, target: Fighter) -> bool:
    return weapon.size == "raw" and harm_model_of(ref.fight, target).unit == "wounds"
