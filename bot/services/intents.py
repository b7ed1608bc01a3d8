"""From what a member typed to an action: names are resolved and permissions checked here.

Whether the action is legal is for the rules to say, when its turn comes.
"""

from collections.abc import Mapping

from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.care import healing
from bot.rules.fight import Fighter
from bot.rules.sheets.names import UnknownName, checked, fighters_name, find, fold, same_as
from bot.rules.sheets.options import read_amount, read_options
from bot.rules.systems import SYSTEMS
from bot.services.seat import Seat


def attack(
    seat: Seat,
    target: str,
    by: str | None = None,
    weapon: str | None = None,
    bonus: int = 0,
    position: bool = False,
    sunder: str | None = None,
) -> actions.Attack:
    victim = seat.one(target)
    attackers = seat.own_group(by)
    weapon = weapon and _weapon([seat.fight.named(name) for name in attackers], weapon)
    return actions.Attack(attackers, victim.name, weapon, bonus, position, sunder)


def _weapon(fighters: list[Fighter], typed: str) -> str:
    names = list({name: None for fighter in fighters for name in fighter.sheet.arsenal})
    try:
        return find(typed, names, f"weapon of {fighters[0].name}'s")
    except UnknownName as unknown:
        raise Refusal(f"{unknown} /fight edit weapon: gives them another.") from None


def hit(
    seat: Seat, target: str, by: str | None, damage: str | None, kind: actions.Kind | None
) -> actions.Hit:
    seat.require_gm("use /hit")
    if not by and not damage:
        raise Refusal("A hit needs a source. Give by: for a fighter's weapon, or damage:.")
    targets = [fighter.name for fighter in seat.several(target)]
    return actions.Hit(targets, by and seat.one(by).name, damage and read_amount(damage).text, kind)


def breath(seat: Seat, by: str | None) -> actions.Breath:
    return actions.Breath(seat.own(by).name)


def aid(seat: Seat, target: str, by: str | None) -> actions.Aid:
    return actions.Aid(*_pair(seat, target, by))


def execute(seat: Seat, target: str, by: str | None) -> actions.Execute:
    return actions.Execute(*_pair(seat, target, by))


def engage(seat: Seat, target: str, by: str | None) -> actions.Engage:
    return actions.Engage(*_pair(seat, target, by))


def _pair(seat: Seat, target: str, by: str | None) -> tuple[str, str]:
    other = seat.one(target)
    return seat.own(by).name, other.name


def move(seat: Seat, area: str, fighter: str | None, alone: bool) -> actions.Move:
    return actions.Move(seat.own_group(fighter, "fighter"), checked(area, "An area's name"), alone)


def disengage(seat: Seat, by: str | None) -> actions.Disengage:
    return actions.Disengage(seat.own(by).name)


def hold(seat: Seat, by: str | None) -> actions.Hold:
    return actions.Hold(seat.own(by).name)


def equip(seat: Seat, weapon: str, by: str | None) -> actions.Equip:
    fighter = seat.own(by)
    return actions.Equip(fighter.name, _weapon([fighter], weapon))


def heal(seat: Seat, target: str, amount: str | None, debility: str | None) -> actions.Heal:
    targets = [seat.require_ally(fighter).name for fighter in seat.several(target)]
    dice = healing(amount)
    return actions.Heal(targets, dice.text if dice else None, debility)


def repair(seat: Seat, target: str, piece: str | None) -> actions.Repair:
    return actions.Repair(seat.require_ally(seat.one(target)).name, piece and checked(piece))


def condition(
    seat: Seat, target: str, name: str, rounds: int | None, remove: bool
) -> actions.SetCondition:
    fighter = seat.require_ally(seat.one(target))
    return actions.SetCondition(fighter.name, checked(name, "A condition"), rounds, remove)


def next_turn(seat: Seat, moment: str | None = None) -> actions.Next:
    """`moment` is the turn that a button was made to pass."""
    fight = seat.fight
    if moment not in (None, fight.moment):
        raise Refusal("That turn has already been passed, so nothing changed.")
    if seat.is_gm or not fight.round:
        if SYSTEMS[fight.system].has_rounds:
            seat.require_gm("start round 1")
        return actions.Next(moment)
    if not any(seat.runs(f) and fight.turn in (f.side, f.id) for f in fight.fighters.values()):
        raise Refusal(
            f"It is the turn of {fight.turn_name(fight.turn) or 'someone else'}. Only a GM, or a "
            "player whose turn it is, can pass it."
        )
    return actions.Next(fight.moment)


def policy(seat: Seat, fighter: str | None, answers: dict[str, str]) -> actions.SetPolicy:
    if "cost" in answers:
        seat.require_gm("answer for a cost")
    return actions.SetPolicy(seat.own_group(fighter, "fighter"), answers)


def edit(
    seat: Seat,
    fighter: str,
    options: Mapping[str, object],
    name: str | None,
    side: str | None,
    area: str | None,
    master: str | None,
    owner: int | None,
) -> actions.Edit:
    fighters = seat.own_group(fighter)
    if master or owner:
        seat.require_gm("change an owner or a master")
    if master:
        frees = fold(master) in ("none", "no", "nobody") and not same_as(master, seat.fight.names)
        master = "" if frees else seat.one(master).name
    return actions.Edit(
        fighters,
        read_options(options),
        name and fighters_name(name),
        side and checked(side, "A side's name"),
        area and checked(area, "An area's name"),
        master,
        owner,
    )


def remove(seat: Seat, fighter: str) -> actions.Remove:
    return actions.Remove(seat.own_group(fighter))


def house_rules(seat: Seat, rules: dict[str, str]) -> actions.SetRules:
    seat.require_gm("set house rules")
    return actions.SetRules(rules)


def gm(seat: Seat, member: int, remove: bool) -> actions.SetGm:
    seat.require_gm("add or remove GMs")
    return actions.SetGm(member, remove)
