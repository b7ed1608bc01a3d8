"""Healing, repairs and rest."""

from typing import Literal

from bot.dice import Amount, parse_amount
from bot.refusal import Refusal
from bot.rules.actions import Heal, Repair, Rest, handles
from bot.rules.attacks.damage import as_points, as_wounds
from bot.rules.effects import conditions
from bot.rules.events import Debility, Event, Healed, Remarked, Repaired, Rested, Roll, Steadied
from bot.rules.exploring import resting
from bot.rules.fight import Fighter
from bot.rules.harm import harm_model_of, stagger
from bot.rules.referee import Referee
from bot.rules.sheets.names import find, fold, listed
from bot.rules.sheets.sheet import Character
from bot.rules.sheets.weapons import FISTS

_ARMOR = ("shield", "armor", "resilience")
_MEASURES: tuple[Literal["hp", "wounds"], ...] = ("hp", "wounds")
_A_NIGHT = parse_amount("1d3")


@handles(Heal)
def heal(ref: Referee, action: Heal) -> None:
    targets = ref.fight.all_named(action.targets)
    if action.debility:
        for target in _debilitated(list(targets), action.debility):
            ref.tell(cure(target, action.debility))
        return
    amount = parse_amount(action.amount) if action.amount else None
    for fighter in targets:
        heal_one(ref, fighter, amount, fighter)


def heal_one(ref: Referee, target: Fighter, amount: Amount | None, by: Fighter) -> None:
    """Heal a fighter, in full if there is no amount.

    The amount counts in the fight's unit, and is converted in the same way as damage.
    """
    model = harm_model_of(ref.fight, target)
    others = _lost_elsewhere(target, model.measure) if ref.fight.between else []
    roll = ref.roll_amount(amount, by) if amount and (model.measure or others) else None
    rolled = max(0, roll.total) if roll else None
    if model.measure is None or (ref.fight.between and target.staggered):
        ref.raise_up(target)
        stagger.steady(target)
        ref.tell(Steadied(target.name, "heal"))
        if amount and not roll and not ref.in_ability:
            ref.tell(Remarked("amount-unused", target.name))
    if model.measure:
        gain, extra = rolled, None
        if model.unit != ref.system.unit and gain:
            extra = as_points(ref, by, gain) if model.unit == "points" else None
            gain = extra.total if extra else as_wounds(gain)
        _restore(ref, target, model.measure, gain, roll, extra)
    for what in others:
        ref.tell(restored(target, what, rolled, roll))


def _lost_elsewhere(target: Fighter, own: str | None) -> list[Literal["hp", "wounds"]]:
    """Return the kinds of harm that the target took in other systems. They heal between fights."""
    return [what for what in _MEASURES if what != own and getattr(target.harm, what)]


def _restore(
    ref: Referee,
    target: Fighter,
    what: Literal["hp", "wounds"],
    gain: int | None,
    roll: Roll | None = None,
    extra: Roll | None = None,
) -> None:
    ref.tell(restored(target, what, gain, roll, extra))
    if getattr(target, what):
        ref.raise_up(target)


def restored(
    target: Character,
    what: Literal["hp", "wounds"],
    gain: int | None,
    roll: Roll | None = None,
    extra: Roll | None = None,
) -> Healed:
    """Give back hit points or wounds, or all of them if `gain` is None. Return the event."""
    lost, most = getattr(target.harm, what), getattr(target.sheet, what)
    gained = lost if gain is None else max(0, min(gain, lost))
    setattr(target.harm, what, lost - gained)
    return Healed(target.name, what, roll, gained, most - lost + gained, most, extra)


def _debilitated(targets: list[Character], stat: str) -> list[Character]:
    return [target for target in targets if stat in target.harm.debilities] or targets[:1]


def cure(target: Character, stat: str) -> Debility:
    debilities = target.harm.debilities
    if stat not in debilities:
        has = (
            f"Choose {listed(list(debilities), 'or')}." if debilities else "They have none at all."
        )
        raise Refusal(f"{target.name} has no {stat.upper()} debility. {has}")
    debilities[stat] -= 1
    if not debilities[stat]:
        del debilities[stat]
    return Debility(target.name, stat, target.stat(stat), removed=True)


def pieces(character: Character) -> dict[str, bool]:
    """Return each piece of a character's gear, with whether it is broken."""
    sheet, harm = character.sheet, character.harm
    weapons = {weapon.name: weapon.name in harm.weapons for weapon in sheet.weapons}
    owned = {"shield": sheet.shield, "armor": sheet.armor != "none", "resilience": sheet.resilience}
    return weapons | {
        piece: bool(getattr(harm, piece) or weapons.get(piece)) for piece in owned if owned[piece]
    }


def mend(character: Character, piece: str | None, amount: int | None = None) -> list[Event]:
    """Repair one piece of gear, or all of it if `piece` is None.

    `amount` limits the number of armor dice. They are mended in the order in which they break.
    """
    broken, harm = pieces(character), character.harm
    if piece and fold(piece) in (character.sheet.armor, "armour") and "armor" in broken:
        piece = "armor"
    wanted = [find(piece, list(broken), f"piece of {character.name}'s gear")] if piece else broken
    mended = [name for name in wanted if broken[name]]
    dice = {name: int(getattr(harm, name)) for name in _ARMOR if name in mended}
    if amount is None:
        harm.weapons = [name for name in harm.weapons if name not in mended]
    elif piece and not set(wanted) & set(_ARMOR):
        raise Refusal("An amount counts armor dice, and a weapon has none. Leave amount out.")
    else:
        for name in dice:
            dice[name] = min(dice[name], amount)
            amount -= dice[name]
        mended = [_so_many(count, name) for name, count in dice.items() if count]
    harm.shield = harm.shield and not dice.get("shield")
    harm.armor -= dice.get("armor", 0)
    harm.resilience -= dice.get("resilience", 0)
    return [Repaired(character.name, mended)] if mended else []


def _so_many(count: int, piece: str) -> str:
    return piece if piece == "shield" else f"{count} {piece} {'die' if count == 1 else 'dice'}"


@handles(Repair)
def repair(ref: Referee, action: Repair) -> None:
    fighters = ref.fight.all_named([action.target, *action.more])
    if not [fighter for fighter in fighters if _repair(ref, fighter, action.piece, action.amount)]:
        ref.tell(Remarked("nothing-to-repair", fighters[0].name))


def _repair(ref: Referee, fighter: Fighter, piece: str | None, amount: int | None) -> bool:
    broken = fighter.harm.weapons
    for event in (told := mend(fighter, piece, amount)):
        ref.tell(event)
    if fighter.sheet.weapon == FISTS.name:
        mended = (name for name in broken if name not in fighter.harm.weapons)
        fighter.sheet.weapon = next(mended, FISTS.name)
    return bool(told)


@handles(Rest)
def rest(ref: Referee, action: Rest) -> None:
    ref.tell(Rested(action.kind))
    resting.start_again(ref)
    for fighter in ref.fight.all_named(action.fighters):
        harm, town = fighter.harm, action.kind == "town"
        harm.used = {}
        if harm.hp:
            roll = None if town else ref.roll_amount(_A_NIGHT, fighter)
            ref.tell(restored(fighter, "hp", roll.total if roll else None, roll))
        if harm.wounds:
            ref.tell(restored(fighter, "wounds", None if town else 1))
        if fighter.staggered:
            ref.tell(Steadied(fighter.name, "heal"))
        fighter.stance = None
        ref.raise_up(fighter)
        if town:
            _repair(ref, fighter, None, None)
            for name in list(fighter.conditions):
                conditions.end(ref, fighter, name)
            while harm.debilities:
                ref.tell(cure(fighter, next(iter(harm.debilities))))
