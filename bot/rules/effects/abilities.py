"""Abilities that a table defines: giving and using them, whom they reach and what they do."""

from functools import partial

from msgspec.structs import replace

from bot.dice import parse_amount
from bot.refusal import Refusal
from bot.rules.actions import Give, Use, handles
from bot.rules.attacks import immunity, orders
from bot.rules.attacks.damage import filled
from bot.rules.effects import care, conditions, hits
from bot.rules.events import Deprived, Given, Invoked, Remarked
from bot.rules.field import gear, turns
from bot.rules.fight import Fight, Fighter
from bot.rules.questions import standing_key
from bot.rules.referee import Referee
from bot.rules.sheets.ability import MOST_ABILITIES, Ability, Condition
from bot.rules.sheets.names import find, fold
from bot.rules.sheets.sheet import Character


def give(character: Character, ability: Ability, remove: bool = False) -> Ability:
    """Give a character an ability or take it away, and return that ability.

    It replaces an ability of the same name, whose spent uses stay spent.
    """
    held = {known.name: known for known in character.sheet.abilities}
    if remove:
        ability = held.pop(find(ability.name, list(held), f"ability of {character.name}'s"))
        character.harm.used.pop(ability.name, None)
        character.standing_answers.pop(standing_key("ability", ability.name), None)
    else:
        name = next((name for name in held if fold(name) == fold(ability.name)), ability.name)
        held[name] = replace(ability, name=name)
    if len(held) > MOST_ABILITIES:
        raise Refusal(
            f"{character.name} already has {MOST_ABILITIES} abilities, which is the limit. Take "
            "one away with remove:true."
        )
    character.sheet.abilities = list(held.values())
    return ability


@handles(Give)
def give_to_fighters(ref: Referee, action: Give) -> None:
    fighters, name = ref.fight.all_named(action.fighters), fold(action.ability.name)
    if action.remove:
        holders = [
            f for f in fighters if any(fold(ability.name) == name for ability in f.sheet.abilities)
        ]
        fighters = holders or fighters[:1]
    meant = [give(fighter, action.ability, action.remove) for fighter in fighters]
    ref.tell(Given([fighter.name for fighter in fighters], meant[0], action.remove))


def uses_left(owner: Character, ability: Ability) -> int | None:
    if ability.uses is None:
        return None
    return max(0, ability.uses - owner.harm.used.get(ability.name, 0))


def usable(owner: Character) -> list[Ability]:
    """Return the abilities that the owner can use with `/use` now."""
    return [
        ability
        for ability in owner.sheet.abilities
        if ability.when == "use" and uses_left(owner, ability) != 0
    ]


@handles(Use)
def use(ref: Referee, action: Use) -> None:
    fight = ref.fight
    owner, named = fight.named(action.by), fight.all_named(action.targets)
    owner.require_up("use an ability")
    held = {ability.name: ability for ability in owner.sheet.abilities}
    ability = held[find(action.ability, list(held), f"ability of {owner.name}'s")]
    if ability.when != "use":
        raise Refusal(f"{ability.name} happens by itself when its moment comes, not by /use.")
    if uses_left(owner, ability) == 0:
        raise Refusal(f"{owner.name} has no use of {ability.name} left. A rest brings them back.")
    if named and ability.whom != "other" and (ability.whom, named) != ("self", [owner]):
        raise Refusal(f"{ability.name} has who:{ability.whom}, so it takes no target.")
    if not named and ability.whom == "other" and affects_anyone(ability):
        raise Refusal(f"{ability.name} needs a target. Add target: with one fighter or several.")
    if affects_anyone(ability) and not reached(fight, owner, ability, named):
        for target in named:
            target.require_up(f"be the target of {ability.name}")
        raise Refusal(f"There is nobody for {ability.name} to reach, so it was not used.")
    take_turn_using(ref, owner, ability, named)


def take_turn_using(ref: Referee, owner: Fighter, ability: Ability, named: list[Fighter]) -> None:
    with turns.own_turn(ref, owner, without_rounds=True):
        if owner.status == "up":
            turns.spend_turn(ref, owner)
            targets = reached(ref.fight, owner, ability, named)
            pay(ref, owner, ability, targets)
            take_effect(ref, owner, ability, targets)
            for listener in ref.listeners.ability_used:
                listener(ref)


def affects_anyone(ability: Ability) -> bool:
    return bool(ability.damage or ability.heal or ability.condition or ability.do)


def reached(
    fight: Fight,
    owner: Fighter,
    ability: Ability,
    others: list[Fighter],
    engaged: list[Fighter] | None = None,
) -> list[Fighter]:
    """Return the fighters whom an ability reaches, in order.

    `others` are the targets of `/use`, or the other fighter in an attack. If the owner has just
    been defeated, `engaged` lists the fighters who were engaged with the owner until then.
    """
    whom = ability.whom
    if whom == "other":
        targets = sorted(others, key=lambda fighter: fighter.id)
    elif whom == "self":
        targets = [owner]
    elif whom == "engaged":
        targets = fight.engaged_with(owner) if engaged is None else engaged
    else:
        targets = [
            fighter
            for fighter in fight.fighters.values()
            if fighter.area == owner.area
            and fighter is not owner
            and fighter.status not in ("fled", "surrendered")
            and (whom == "everyone" or (fighter.side == owner.side) == (whom == "allies"))
        ]
    return targets if ability.heal else [fighter for fighter in targets if fighter.status == "up"]


def can_attack(owner: Fighter, target: Fighter) -> bool:
    able = owner.status == "up" and owner.can_act
    return able and target is not owner and orders.reaches(owner, target)


def pay(ref: Referee, owner: Fighter, ability: Ability, targets: list[Fighter]) -> None:
    """Spend one use of an ability, and tell that it happens."""
    ref.spend(len(targets) or 1)
    if ability.uses is not None:
        owner.harm.used[ability.name] = owner.harm.used.get(ability.name, 0) + 1
    names, left = [fighter.name for fighter in targets], uses_left(owner, ability)
    told = Invoked(owner.name, ability.name, names, ability.text, left, ability.when == "use")
    if isinstance(ability.targets, int) and len(targets) > ability.targets:
        told.meant_for = ability.targets
    ref.tell(told)


def take_effect(ref: Referee, owner: Fighter, ability: Ability, targets: list[Fighter]) -> None:
    ref.in_ability = True
    if ability.damage or ability.condition or ability.do:
        damage = parse_amount(ability.damage) if ability.damage else None
        hazard = hits.Hazard(owner, damage, "other", ability.save, ability.saved == "half")
        hazard.names = (ability.name,)
        hazard.turns = ability.turns if isinstance(ability.turns, str) else None
        if ability.condition:
            hazard.condition = ability.condition, _condition(ability, ability.condition, owner)
        if ability.do:
            hazard.then = partial(_do, ref, owner, ability.do)
        if up := [target for target in targets if target.status == "up"]:
            hits.at_once(ref, hazard, up)
    if ability.heal:
        for target in targets:
            if not immunity.stops(ref, target, ability.name):
                care.heal_one(ref, target, filled(parse_amount(ability.heal), owner), owner)
    ref.in_ability = False


def _condition(ability: Ability, name: str, owner: Fighter) -> Condition:
    usual = conditions.usual(name, ability.turns if isinstance(ability.turns, int) else None)
    effect = ability.effect or usual.effect
    condition = replace(usual, attack=ability.attack, ac=ability.ac, effect=effect)
    if ability.ongoing:
        dice, mark, label = ability.ongoing.partition(" # ")
        damage = filled(parse_amount(dice), owner).text + mark + label
        condition = replace(condition, damage=damage, source=owner.name)
    return conditions.ending(condition, name, ability.until, ability.save)


def _do(ref: Referee, owner: Fighter, effect: str, target: Fighter) -> None:
    weapon = target.sheet.in_hand
    if effect == "attack":
        if can_attack(owner, target):
            orders.make_attack(ref, owner, target)
    elif effect == "take-out":
        ref.fell(target, owner)
    elif gear.can_be_lost(weapon):
        now = gear.lose(target, weapon, broken=effect == "sunder")
        ref.tell(Deprived(target.name, weapon.name, now, effect == "sunder"))
    elif effect == "sunder" and target.shield_dice:
        target.harm.shield = True
        ref.tell(Deprived(target.name, None, weapon.name, True))
    else:
        ref.tell(Remarked("nothing-to-lose", target.name))
