"""Turns commands for attacks, hits, saves, abilities and weapons into actions for the rules."""

from typing import Literal

from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.attacks.changes import read_change
from bot.rules.fight import IN_PLAY, Fighter
from bot.rules.sheets.ability import Save
from bot.rules.sheets.amounts import read_amount
from bot.rules.sheets.names import UnknownName, checked, find, same_as
from bot.services.fight.intents.care import require_right_to_harm
from bot.services.session.access import Access


def attack(
    seat: Access,
    target: str,
    by: str | None = None,
    weapon: str | None = None,
    bonus: int = 0,
    position: bool = False,
    sunder: str | None = None,
    roll: actions.Edge | None = None,
    damage: str | None = None,
) -> actions.Attack:
    first, *more = (fighter.name for fighter in seat.many(target).fighters)
    attackers = seat.own_many(by)
    weapon = weapon and _weapon(attackers.fighters, weapon)
    details = weapon, bonus, position, sunder, more, attackers.grouped, roll
    return actions.Attack(attackers.names, first, *details, read_change(damage) if damage else None)


def execute(access: Access, target: str, by: str | None) -> actions.Execute:
    other = access.one(target)
    return actions.Execute(access.own(by).name, other.name)


def equip(access: Access, weapon: str, by: str | None) -> actions.Equip:
    fighter = access.own(by)
    return actions.Equip(fighter.name, _weapon([fighter], weapon))


def _weapon(fighters: list[Fighter], typed: str) -> str:
    names = list({name: None for fighter in fighters for name in fighter.sheet.arsenal})
    try:
        return find(typed, names, f"weapon of {fighters[0].name}'s", by_word=True)
    except UnknownName as unknown:
        raise Refusal(f"{unknown} /fight edit weapon: gives them another.") from None


def hit(
    access: Access,
    target: str,
    by: str | None,
    damage: str | None,
    kind: actions.Kind | None,
    save: str | None = None,
    saved: Literal["half", "none"] | None = None,
    once: bool = False,
    pierce: bool = False,
    condition: str | None = None,
    turns: int | None = None,
) -> actions.Hit:
    access.require_gm("use /hit")
    if not by and not damage and not condition:
        raise Refusal("A hit needs a source. Give by: for a fighter's weapon, or damage:.")
    if saved and not save:
        raise Refusal("saved: says what a save does, so it needs save: too.")
    if turns and not condition:
        raise Refusal("turns: says how long a condition lasts, so it needs condition: too.")
    return actions.Hit(
        access.many(target).names,
        by and access.one(by).name,
        damage and read_amount(damage).text,
        kind,
        _save(save) if save else None,
        saved or "half",
        once,
        pierce,
        condition and checked(condition, "A condition"),
        turns,
    )


def save(access: Access, target: str | None, against: str, bonus: int) -> actions.RollSave:
    named = access.own_many(target, "target")
    able = [
        it.name for it in named.fighters if it.status in IN_PLAY or it.name not in named.grouped
    ]
    return actions.RollSave(
        [it for it in named.names if it in able] or named.names, _save(against), bonus
    )


def _save(typed: str) -> Save:
    return "death" if typed == "poison" else typed  # type: ignore[return-value]


def use(access: Access, ability: str, target: str | None, by: str | None) -> actions.Use:
    owner = access.own(by) if by else _user_of(access, ability)
    held = {it.name: it for it in owner.sheet.abilities}
    if not held:
        raise Refusal(f"{owner.name} has no abilities. /ability give gives them one.")
    meant = held[find(ability, list(held), f"ability of {owner.name}'s", by_word=True)]
    targets = access.several(target) if target else []
    for fighter in targets:
        if meant.ongoing and fighter.side == owner.side:
            require_right_to_harm(access, fighter)
        if meant.heal and fighter.status in ("fled", "surrendered") and not access.is_ally(fighter):
            raise Refusal(
                f"{fighter.name} has {fighter.status}, and healing would bring them back into "
                "the fight. Only a GM can do that for a foe."
            )
    return actions.Use(owner.name, meant.name, [fighter.name for fighter in targets])


def _user_of(access: Access, ability: str) -> Fighter:
    """Return the caller's only fighter who has the ability, or else their default fighter."""

    def can_use(fighter: Fighter) -> bool:
        names = (known.name for known in fighter.sheet.abilities)
        return fighter.status == "up" and bool(same_as(ability, names))

    me, players = access.caller.user_id, access.fight.players
    mine = [fighter for fighter in access.likeliest(can_use) if me in (players(fighter) or [me])]
    return mine[0] if len(mine) == 1 else access.own(None)
