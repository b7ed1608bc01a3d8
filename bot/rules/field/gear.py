"""Taking up, dropping and losing weapons."""

from bot.refusal import Refusal
from bot.rules.actions import Equip
from bot.rules.events import Equipped
from bot.rules.field.turns import spend_turn
from bot.rules.fight import Fighter
from bot.rules.referee import Referee
from bot.rules.sheets.weapons import FISTS


def usable(fighter: Fighter) -> list[str]:
    lost = fighter.dropped + fighter.harm.weapons
    return [name for name in fighter.sheet.arsenal if name not in lost]


def next_weapon(fighter: Fighter) -> str:
    """What a fighter would take up on losing the weapon in hand."""
    names, at_hand = list(fighter.sheet.arsenal), usable(fighter)
    place = names.index(fighter.sheet.weapon)
    others = (n for n in names[place + 1 :] + names[:place] if n in at_hand and n != FISTS.name)
    return next(others, FISTS.name)


def take_next_weapon(fighter: Fighter) -> str:
    fighter.sheet.weapon = next_weapon(fighter)
    return fighter.sheet.weapon


def switch(fighter: Fighter, weapon: str) -> None:
    if weapon not in fighter.sheet.arsenal:
        raise Refusal(f"{fighter.name} has no {weapon}. /fight edit can give them one.")
    if weapon in fighter.harm.weapons:
        raise Refusal(f"{fighter.name}'s {weapon} is broken. /repair mends it.")
    if weapon in fighter.dropped:
        raise Refusal(f"{fighter.name}'s {weapon} was dropped. /equip picks it up, for a turn.")
    fighter.sheet.weapon = weapon


def equip(ref: Referee, action: Equip) -> None:
    fighter = ref.fight.named(action.by)
    fighter.require_up("take up a weapon")
    picked_up = action.weapon in fighter.dropped
    if picked_up:
        fighter.dropped.remove(action.weapon)
        spend_turn(ref, fighter)
    switch(fighter, action.weapon)
    ref.tell(Equipped(fighter.name, action.weapon, picked_up))
