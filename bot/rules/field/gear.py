"""Taking up, dropping and losing weapons."""

from contextlib import nullcontext

from bot.refusal import Refusal
from bot.rules.actions import Equip, handles
from bot.rules.events import Equipped, Remarked
from bot.rules.field import turns
from bot.rules.fight import Fighter
from bot.rules.referee import Referee
from bot.rules.sheets.weapons import FISTS, Weapon


def is_lost(fighter: Fighter, weapon: str) -> bool:
    return weapon in fighter.dropped or weapon in fighter.harm.weapons


def usable(fighter: Fighter) -> list[str]:
    return [name for name in fighter.sheet.arsenal if not is_lost(fighter, name)]


def can_be_lost(weapon: Weapon) -> bool:
    """Return whether a weapon can be dropped or broken. Fists never can, whatever their reach."""
    return weapon.reach != "unarmed" and weapon.name != FISTS.name


def lose(fighter: Fighter, weapon: Weapon, *, broken: bool) -> str:
    """Drop or break a weapon, and return the name of the weapon that is then in hand."""
    (fighter.harm.weapons if broken else fighter.dropped).append(weapon.name)
    return (
        take_next_weapon(fighter) if weapon.name == fighter.sheet.weapon else fighter.sheet.weapon
    )


def routine(fighter: Fighter) -> list[Weapon]:
    """Return the weapons of one turn's attacks. A routine needs one of its weapons in hand."""
    sheet = fighter.sheet
    if any(weapon.name == sheet.weapon for weapon in sheet.routine):
        return sheet.routine
    return [sheet.in_hand]


def next_weapon(fighter: Fighter) -> str:
    """Return the weapon that a fighter would take up after losing the one in hand."""
    names, at_hand = list(fighter.sheet.arsenal), usable(fighter)
    place = names.index(fighter.sheet.weapon)
    others = (n for n in names[place + 1 :] + names[:place] if n in at_hand and n != FISTS.name)
    return next(others, FISTS.name)


def take_next_weapon(fighter: Fighter) -> str:
    fighter.sheet.weapon = next_weapon(fighter)
    return fighter.sheet.weapon


def remark_on_routine(ref: Referee, fighter: Fighter) -> None:
    """Point out that the fighter's new weapon is not part of their routine, if that is so."""
    if ref.system.has_rounds and len(routine(fighter)) < len(fighter.sheet.routine):
        ref.tell(Remarked("routine-off", fighter.name))


def take_up(fighter: Fighter, weapon: str) -> Weapon:
    """Take up a weapon for an attack. A fighter who has a routine goes back to it afterwards."""
    _require_at_hand(fighter, weapon)
    if len(routine(fighter)) < 2:
        fighter.sheet.weapon = weapon
    return fighter.sheet.arsenal[weapon]


def _require_at_hand(fighter: Fighter, weapon: str) -> None:
    if weapon not in fighter.sheet.arsenal:
        raise Refusal(f"{fighter.name} has no {weapon}. /fight edit can give them one.")
    if weapon in fighter.harm.weapons:
        raise Refusal(f"{fighter.name}'s {weapon} is broken. /repair mends it.")
    if weapon in fighter.dropped:
        raise Refusal(f"{fighter.name}'s {weapon} was dropped. /equip picks it up, for a turn.")


@handles(Equip)
def equip(ref: Referee, action: Equip) -> None:
    fighter = ref.fight.named(action.by)
    fighter.require_up("take up a weapon")
    picked_up = action.weapon in fighter.dropped
    with turns.own_turn(ref, fighter) if picked_up else nullcontext():
        if fighter.status != "up":
            return
        if picked_up:
            fighter.dropped.remove(action.weapon)
            turns.spend_turn(ref, fighter)
        _require_at_hand(fighter, action.weapon)
        fighter.sheet.weapon = action.weapon
        ref.tell(Equipped(fighter.name, action.weapon, picked_up))
        remark_on_routine(ref, fighter)
