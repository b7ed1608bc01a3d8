"""Healing, repairs and conditions."""

from typing import Literal

from bot.dice import Amount
from bot.refusal import Refusal
from bot.rules.actions import Heal, Repair, SetCondition
from bot.rules.events import ConditionSet, Debility, Healed, Remarked, Repaired, Roll
from bot.rules.referee import Referee
from bot.rules.sheets.names import find, listed, same_as
from bot.rules.sheets.options import read_amount
from bot.rules.sheets.sheet import Character
from bot.rules.sheets.weapons import FISTS

MOST_CONDITIONS = 10


def heal(ref: Referee, action: Heal) -> None:
    targets = [ref.fight.named(name) for name in action.targets]
    if action.debility:
        for target in _debilitated(list(targets), action.debility):
            ref.tell(cure(target, action.debility))
        return
    amount = healing(action.amount)
    for fighter in targets:
        ref.system.heal(ref, fighter, amount)


def healing(text: str | None) -> Amount | None:
    amount = read_amount(text) if text else None
    if amount and amount.uses_stats:
        raise Refusal("Healing cannot tell whose stat you mean. Write the number instead.")
    return amount


def restore(
    ref: Referee, target: Character, what: Literal["hp", "wounds"], amount: Amount | None
) -> None:
    ref.tell(restored(target, what, ref.roll_amount(amount) if amount else None))


def restored(target: Character, what: Literal["hp", "wounds"], roll: Roll | None) -> Healed:
    lost, most = getattr(target.harm, what), getattr(target.sheet, what)
    gained = max(0, min(roll.total, lost)) if roll else lost
    setattr(target.harm, what, lost - gained)
    return Healed(target.name, what, roll, gained, most - lost + gained, most)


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
    """All that could be repaired, and whether it is broken."""
    sheet, harm = character.sheet, character.harm
    weapons = {weapon.name: weapon.name in harm.weapons for weapon in sheet.weapons}
    owned = {"shield": sheet.shield, "armor": sheet.armor != "none", "resilience": sheet.resilience}
    return weapons | {
        piece: bool(getattr(harm, piece) or weapons.get(piece)) for piece in owned if owned[piece]
    }


def mend(character: Character, piece: str | None) -> Repaired | Remarked:
    broken = pieces(character)
    wanted = [find(piece, list(broken), f"piece of {character.name}'s gear")] if piece else broken
    mended = [name for name in wanted if broken[name]]
    harm = character.harm
    harm.weapons = [name for name in harm.weapons if name not in mended]
    harm.shield = harm.shield and "shield" not in mended
    harm.armor *= "armor" not in mended
    harm.resilience *= "resilience" not in mended
    if not mended:
        return Remarked("nothing-to-repair", character.name)
    return Repaired(character.name, mended)


def repair(ref: Referee, action: Repair) -> None:
    fighter = ref.fight.named(action.target)
    broken = fighter.harm.weapons
    ref.tell(mend(fighter, action.piece))
    if fighter.sheet.weapon == FISTS.name:
        mended = (name for name in broken if name not in fighter.harm.weapons)
        fighter.sheet.weapon = next(mended, FISTS.name)


def set_condition(ref: Referee, action: SetCondition) -> None:
    fighter = ref.fight.named(action.target)
    if action.remove:
        name = find(action.name, list(fighter.conditions), f"condition on {fighter.name}")
        del fighter.conditions[name]
        ref.tell(ConditionSet(fighter.name, name, removed=True))
        return
    if action.rounds is not None and not ref.system.has_rounds:
        raise Refusal(
            f"There are no rounds in {ref.fight.system}. Leave rounds out, and remove the "
            "condition when it is over."
        )
    name = same_as(action.name, fighter.conditions) or action.name
    if name not in fighter.conditions and len(fighter.conditions) >= MOST_CONDITIONS:
        raise Refusal(f"A fighter has at most {MOST_CONDITIONS} conditions. Remove one first.")
    fighter.conditions[name] = action.rounds
    ref.tell(ConditionSet(fighter.name, name, action.rounds))
