"""What a weapon's riders do when it lands: they are named, or under `riders:roll` saved against."""

from bot.dice import parse_amount
from bot.rules.attacks import blows, immunity
from bot.rules.effects import conditions, saves
from bot.rules.events import RiderNamed
from bot.rules.fight import Fighter
from bot.rules.moments import Blow
from bot.rules.referee import Referee
from bot.rules.sheets.ability import Condition
from bot.rules.sheets.riders import Rider, riders_in
from bot.rules.sheets.weapons import Weapon


def follow_hit(ref: Referee, attacker: Fighter, target: Fighter, weapon: Weapon) -> None:
    for rider in riders_in(weapon.rider):
        if immunity.stops(ref, target, rider.name):
            continue
        if not rider.save or target.status != "up":
            ref.tell(RiderNamed(target.name, attacker.name, rider.text, "none"))
        elif ref.fight.rules.riders == "remind":
            ref.tell(RiderNamed(target.name, attacker.name, rider.text, "off"))
        else:
            ref.tell(RiderNamed(target.name, attacker.name, rider.text, "rolled"))
            if not saves.roll(ref, target, rider.save, rider.bonus):
                _take_effect(ref, attacker, target, rider)


def _take_effect(ref: Referee, attacker: Fighter, target: Fighter, rider: Rider) -> None:
    if rider.condition:
        turns = conditions.roll_turns(ref, rider.turns, attacker)
        condition = Condition(turns=turns, effect="cannot-act")
        conditions.give(ref, target, rider.condition, condition, attacker)
    elif rider.damage:
        blow = Blow(attacker, target, "other", parse_amount(rider.damage), names=(rider.name,))
        blow.pierce, blow.guarded = "all", False
        blows.deal(ref, blow)
    else:
        ref.fell(target, attacker)
