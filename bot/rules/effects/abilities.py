"""Abilities that a table defines: when each happens, whom it reaches and what it does."""

from functools import partial

from msgspec.structs import replace

from bot.dice import parse_amount
from bot.refusal import Refusal
from bot.rules.actions import Give, Use, handles
from bot.rules.attacks import immunity, orders
from bot.rules.attacks.damage import filled
from bot.rules.effects import care, conditions, hits
from bot.rules.events import Deprived, Given, Invoked, Reduced, Remarked
from bot.rules.field import gear, turns
from bot.rules.fight import Fight, Fighter
from bot.rules.harm import harm_model_of
from bot.rules.moments import Blow
from bot.rules.questions import ABILITY, standing_key
from bot.rules.referee import Referee
from bot.rules.sheets.ability import MOST_ABILITIES, Ability, Condition, When
from bot.rules.sheets.names import find, fold
from bot.rules.sheets.sheet import Character
from bot.rules.sheets.weapons import Weapon, singulars

_REACHES = {
    "weapon": ("melee", "ranged"),
    "unarmed": ("unarmed",),
    "melee": ("melee", "unarmed"),
    "ranged": ("ranged",),
}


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
            _pay(ref, owner, ability, targets)
            _take_effect(ref, owner, ability, targets)
            after_falls(ref)


def after_hit(ref: Referee, blow: Blow, weapon: Weapon, landed: bool) -> None:
    """Set off the attacker's `hit` abilities, and then the target's `struck` abilities."""
    assert blow.source
    if landed:
        _trigger(ref, "hit", blow.source, blow.target, weapon)
    _trigger(ref, "struck", blow.target, blow.source, weapon, blow.reducers, landed)


def after_miss(ref: Referee, attacker: Fighter, target: Fighter, weapon: Weapon) -> None:
    _trigger(ref, "missed", target, attacker, weapon)


def begin_turn(ref: Referee, takers: list[Fighter]) -> None:
    """Set off the `fall` abilities of those whom a condition felled, then `turn` abilities."""
    after_falls(ref)
    for fighter in takers:
        for ability in fighter.sheet.abilities:
            if ability.when == "turn" and fighter.status == "up":
                _happen(ref, fighter, ability, None, reached(ref.fight, fighter, ability, []))
        after_falls(ref)


def _trigger(
    ref: Referee,
    when: When,
    owner: Fighter,
    other: Fighter,
    weapon: Weapon,
    reducers: tuple[str, ...] = (),
    landed: bool = True,
) -> None:
    """Set off the owner's abilities for this moment, unless another ability caused it.

    `other` is the other fighter in the attack. `reducers` names the abilities that reduced the
    blow. They have spent their use already, so only their other effects happen here.
    """
    if ref.in_ability:
        return
    for ability in owner.sheet.abilities:
        if ability.when != when or owner.status != "up":
            continue
        if ability.name in reducers:
            _take_effect(ref, owner, ability, reached(ref.fight, owner, ability, [other]))
        elif landed and not ability.reduce and _answers(ability, weapon):
            _happen(ref, owner, ability, other, reached(ref.fight, owner, ability, [other]))


def after_falls(ref: Referee) -> None:
    """Set off the `fall` abilities of everyone who has fallen since the last call."""
    while ref.falls and not ref.in_ability:
        fall = ref.falls.pop(0)
        owner, others = fall.fighter, [fall.by] if fall.by else []
        for ability in owner.sheet.abilities:
            if ability.when == "fall":
                targets = reached(ref.fight, owner, ability, others, fall.engaged)
                _happen(ref, owner, ability, fall.by, targets)


def could_reduce(ref: Referee, blow: Blow) -> bool:
    return bool(_reducers(blow))


def reduce(ref: Referee, blow: Blow, amount: int) -> int:
    owner = blow.target
    for ability in _reducers(blow):
        if amount and _agrees(ref, owner, ability, blow.source):
            _pay(ref, owner, ability, [])
            amount = max(0, amount - ability.reduce)
            blow.reducers += (ability.name,)
            ref.tell(Reduced(owner.name, ability.reduce, amount))
    return amount


def _reducers(blow: Blow) -> list[Ability]:
    """Return the target's abilities that can reduce this blow."""
    owner, weapon = blow.target, blow.damage
    if not blow.attack or not isinstance(weapon, Weapon) or owner.status != "up":
        return []
    reducers = []
    for ability in owner.sheet.abilities:
        if ability.reduce and _answers(ability, weapon) and _is_ready(owner, ability):
            reducers.append(ability)
    return reducers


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

    `others` are the targets of `/use`, or the other fighter in an attack. `engaged` gives those who
    were engaged with an owner who has just fallen.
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


def _answers(ability: Ability, weapon: Weapon) -> bool:
    """Return whether an attack with this weapon meets the ability's `only` option."""
    return not ability.only or _is_such(ability.only, weapon.name, weapon.reach)


def _is_such(only: str, name: str, reach: str) -> bool:
    if reaches := _REACHES.get(fold(only)):
        return reach in reaches
    # The word `claws` also matches `claw` and `filthy claw`.
    wanted, held = ([{*singulars(word)} for word in fold(text).split()] for text in (only, name))
    return len(wanted) <= len(held) and all(map(set.intersection, wanted, held[-len(wanted) :]))


def _happen(
    ref: Referee, owner: Fighter, ability: Ability, other: Fighter | None, targets: list[Fighter]
) -> None:
    """Let a triggered ability happen, if it would change something and its owner agrees."""
    if affects_anyone(ability) and not any(
        _touches(ref, owner, ability, fighter) for fighter in targets
    ):
        return
    if _is_ready(owner, ability) and _agrees(ref, owner, ability, other):
        _pay(ref, owner, ability, targets)
        _take_effect(ref, owner, ability, targets)


def _touches(ref: Referee, owner: Fighter, ability: Ability, target: Fighter) -> bool:
    """Return whether the ability could change anything about this target."""
    if ability.heal and (target.status != "up" or harm_model_of(ref.fight, target).is_hurt(target)):
        return True
    if ability.damage or ability.condition:
        return target.status == "up"
    return bool(ability.do) and (ability.do != "attack" or _can_attack(owner, target))


def _can_attack(owner: Fighter, target: Fighter) -> bool:
    able = owner.status == "up" and owner.can_act
    return able and target is not owner and orders.reaches(owner, target)


def _is_ready(owner: Fighter, ability: Ability) -> bool:
    return uses_left(owner, ability) != 0 and (not ability.may or owner.can_act)


def _agrees(ref: Referee, owner: Fighter, ability: Ability, other: Fighter | None) -> bool:
    name = other.name if other else ""
    return not ability.may or ref.ask(ABILITY, owner, ["yes", "no"], name, 0, ability.name) == "yes"


def _pay(ref: Referee, owner: Fighter, ability: Ability, targets: list[Fighter]) -> None:
    """Spend one use of an ability, and tell that it happens."""
    ref.spend(len(targets) or 1)
    if ability.uses is not None:
        owner.harm.used[ability.name] = owner.harm.used.get(ability.name, 0) + 1
    names, left = [fighter.name for fighter in targets], uses_left(owner, ability)
    told = Invoked(owner.name, ability.name, names, ability.text, left, ability.when == "use")
    if isinstance(ability.targets, int) and len(targets) > ability.targets:
        told.meant_for = ability.targets
    ref.tell(told)


def _take_effect(ref: Referee, owner: Fighter, ability: Ability, targets: list[Fighter]) -> None:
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
        if _can_attack(owner, target):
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
