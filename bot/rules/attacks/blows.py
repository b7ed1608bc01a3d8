"""The steps of a blow: its amount is found, then reduced, and then the target takes it."""

from bot.dice import Amount
from bot.rules.actions import Kind
from bot.rules.attacks import damage, immunity
from bot.rules.attacks.damage import as_wounds, wounds_of
from bot.rules.events import Remarked, Wounding
from bot.rules.harm import harm_model_of
from bot.rules.moments import Blow
from bot.rules.referee import Referee
from bot.rules.sheets.immunities import names_of
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon


def kind_of(weapon: Weapon) -> Kind:
    return "unarmed" if weapon.reach == "unarmed" else "weapon"


def strike(ref: Referee, blow: Blow, weapon: Weapon) -> None:
    """Deal the blow of an attack that hit, and then announce the hit."""
    assert blow.source
    if landed := deal(ref, blow):
        for follow in ref.listeners.weapon_landed:
            follow(ref, blow.source, blow.target, weapon)
    for listener in ref.listeners.attack_hit:
        listener(ref, blow, weapon, landed)


def deal(ref: Referee, blow: Blow) -> bool:
    """Deal a blow, and return whether it landed. A blow that comes to nothing has not landed."""
    model = harm_model_of(ref.fight, blow.target)

    # 1. Some weapons hit without doing harm.
    if isinstance(weapon := blow.damage, Weapon):
        blow.names = names_of(weapon)
        if _is_harmless(blow, weapon, model.unit):
            return _hit_without_harm(ref, blow, weapon)

    # 2. The damage is rolled and changed, and immunity or resistance takes its part.
    if model.unit == "wounds":
        amount = _wounds(ref, blow)
    elif model.needs_amount(blow.target) or _could_be_reduced(ref, blow):
        amount = _points(ref, blow)
    elif blow.unit == "wounds" and isinstance(blow.damage, Amount):
        amount = min(1, _rolled(ref, blow, blow.damage))
    else:
        amount = int(blow.damage != 0)  # Any hit staggers a solid fighter, so nothing is rolled.
    if amount and blow.wakes:
        immunity.bring_up_notes(ref, blow)

    # 3. Shield Arm and abilities reduce it. If nothing is left, the blow has not landed.
    for reduce in ref.listeners.reduce:
        if amount:
            amount = reduce(ref, blow, amount)
    if not amount:
        return False

    # 4. The blow lands as the target's system says, and wakes a sleeper who takes it.
    hurt = model.land(ref, blow, amount)
    for listener in ref.listeners.blow_landed:
        listener(ref, blow, hurt)
    return True


def _is_harmless(blow: Blow, weapon: Weapon, unit: str) -> bool:
    if blow.change and blow.change.startswith("+"):
        return False
    if weapon.damage == NO_DAMAGE and not blow.extra_wound:
        return True
    return unit == "wounds" and not wounds_of(weapon, blow.position)


def _hit_without_harm(ref: Referee, blow: Blow, weapon: Weapon) -> bool:
    if immunity.stops(ref, blow.target, *blow.names):
        return False
    if weapon.damage != NO_DAMAGE or blow.extra_wound:
        for hinder in ref.listeners.raw_hit:
            hinder(ref, blow)
    elif not weapon.rider:
        ref.tell(Remarked("no-damage", blow.target.name))
    return True


def _could_be_reduced(ref: Referee, blow: Blow) -> bool:
    listeners = ref.listeners.could_reduce
    return immunity.could_reduce(blow) or any(could(ref, blow) for could in listeners)


def _rolled(ref: Referee, blow: Blow, dice: Amount) -> int:
    """Roll dice that are not a weapon's, and return what gets past the target's immunities."""
    parts = damage.roll(ref, blow.source, dice, blow.unit, [blow.target], blow.secret_of)
    return immunity.soften(ref, blow.target, parts, blow.names)


def _points(ref: Referee, blow: Blow) -> int:
    """Return a blow's damage in points, rolling it if that has not been done."""
    by, dealt, target = blow.source, blow.damage, blow.target
    if isinstance(dealt, Weapon):
        parts = damage.roll_weapon(ref, by, dealt, [target], extra_wound=blow.extra_wound)
        return immunity.soften(ref, target, damage.changed(ref, blow, parts, "points"), blow.names)
    amount = _rolled(ref, blow, dealt) if isinstance(dealt, Amount) else dealt
    return damage.roll_wounds(ref, by, amount) if amount and blow.unit == "wounds" else amount


def _wounds(ref: Referee, blow: Blow) -> int:
    """Return the wounds that a blow deals to a target who takes wounds."""
    dealt, target = blow.damage, blow.target
    if isinstance(dealt, Weapon):
        wounds = wounds_of(dealt, blow.position) + blow.extra_wound
        ref.tell(Wounding(wounds))
        parts = [(immunity.weakest_label(target, dealt), wounds)]
        return immunity.soften(ref, target, damage.changed(ref, blow, parts, "wounds"), blow.names)
    amount = _rolled(ref, blow, dealt) if isinstance(dealt, Amount) else dealt
    if blow.unit == "wounds":
        ref.tell(Wounding(amount))
        return amount
    if amount:
        ref.tell(Wounding(as_wounds(amount), amount))
    return as_wounds(amount)
