"""Turns commands for recovery, healing, repairs and conditions into actions for the rules."""

from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.effects import conditions
from bot.rules.fight import Fighter
from bot.rules.sheets.ability import Effect, Save, Until
from bot.rules.sheets.ability_options import read_turns
from bot.rules.sheets.amounts import read_amount
from bot.rules.sheets.names import checked
from bot.services.session.access import Access


def breath(access: Access, by: str | None) -> actions.Breath:
    return actions.Breath(access.own(by).name)


def aid(access: Access, target: str, by: str | None) -> actions.Aid:
    other = access.one(target)
    return actions.Aid(access.own(by).name, other.name)


def heal(access: Access, target: str, amount: str | None, debility: str | None) -> actions.Heal:
    names = _allies(access, target, looking_closely=bool(debility))
    return actions.Heal(names, amount and _plain_amount(amount, "Healing"), debility)


def repair(
    access: Access, target: str, piece: str | None, amount: int | None = None
) -> actions.Repair:
    first, *more = _allies(access, target, looking_closely=True)
    return actions.Repair(first, piece and checked(piece), amount, more)


def condition(
    access: Access,
    target: str,
    name: str,
    rounds: int | None,
    remove: bool,
    turns: int | str | None = None,
    damage: str | None = None,
    attack: int = 0,
    ac: int = 0,
    effect: Effect | None = None,
    lasting: bool = False,
    until: Until | None = None,
    save: Save | None = None,
) -> actions.SetCondition:
    name, fighters = checked(name, "A condition"), access.several(target)
    foes = [fighter.name for fighter in fighters if not access.is_ally(fighter)]
    acts = bool(damage or attack or ac or effect not in (None, "none") or lasting or until)
    if foes and not any(map(access.runs, access.fight.fighters.values())):
        raise Refusal("You have no fighter in this fight. Use /join first.")
    if foes and acts:
        raise Refusal(
            f"On a foe such as {foes[0]}, only a GM or an ability gives a condition its effects. "
            "Leave them out to set a plain mark."
        )
    if damage:
        for fighter in fighters:
            require_right_to_harm(access, fighter)
    if save and until != "save":
        raise Refusal("vs: names the save that ends the condition, so it needs until:save too.")
    if rounds and turns:
        raise Refusal("Give turns or rounds, not both. Most conditions want turns.")
    if remove and (acts or rounds or turns):
        raise Refusal("remove:true takes the whole condition off. Leave the other options out.")
    usual = conditions.usual(name)
    return actions.SetCondition(
        fighters[0].name,
        name,
        rounds,
        remove,
        [fighter.name for fighter in fighters[1:]],
        read_turns(str(turns)) if turns else None,
        damage and _plain_amount(damage, "A condition's damage"),
        attack,
        ac,
        effect or usual.effect,
        usual.wakes,
        lasting,
        foes,
        until,
        save,
        "gm" if access.is_gm else "player",
    )


def require_right_to_harm(access: Access, fighter: Fighter) -> None:
    if access.fight.players(fighter) and not access.runs(fighter):
        raise Refusal(
            f"Only their own player or a GM can put a condition with damage on {fighter.name}."
        )


def _allies(access: Access, typed: str, *, looking_closely: bool) -> list[str]:
    return [
        access.require_ally(fighter, looking_closely=looking_closely).name
        for fighter in access.several(typed)
    ]


def _plain_amount(typed: str, what: str) -> str:
    amount = read_amount(typed)
    if amount.uses_stats:
        raise Refusal(f"{what} cannot tell whose stat you mean. Write the number instead.")
    return amount.text
