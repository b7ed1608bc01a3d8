"""Runs the abilities that need no command, such as when their owner hits or is defeated."""

from bot.rules.effects.abilities import (
    affects_anyone,
    can_attack,
    pay,
    reached,
    take_effect,
    uses_left,
)
from bot.rules.events import Reduced
from bot.rules.fight import Fighter
from bot.rules.harm import harm_model_of
from bot.rules.moments import Blow
from bot.rules.questions import ABILITY
from bot.rules.referee import Referee
from bot.rules.sheets.ability import Ability, When
from bot.rules.sheets.names import fold
from bot.rules.sheets.weapons import Weapon, singulars

_REACHES = {
    "weapon": ("melee", "ranged"),
    "unarmed": ("unarmed",),
    "melee": ("melee", "unarmed"),
    "ranged": ("ranged",),
}


def after_hit(ref: Referee, blow: Blow, weapon: Weapon, landed: bool) -> None:
    """Run the attacker's `hit` abilities, and then the target's `struck` abilities."""
    assert blow.source
    if landed:
        _trigger(ref, "hit", blow.source, blow.target, weapon)
    _trigger(ref, "struck", blow.target, blow.source, weapon, blow.reducers, landed)


def after_miss(ref: Referee, attacker: Fighter, target: Fighter, weapon: Weapon) -> None:
    _trigger(ref, "missed", target, attacker, weapon)


def begin_turn(ref: Referee, takers: list[Fighter]) -> None:
    """Run the `fall` abilities of fighters defeated by a condition, then the `turn` abilities."""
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
    """Run the owner's abilities that match `when`. Do nothing while another ability is running.

    `other` is the other fighter in the attack. `reducers` names the abilities that reduced the
    blow. They have spent their use already, so only their other effects happen here.
    If `landed` is false, no other abilities run.
    """
    if ref.in_ability:
        return
    for ability in owner.sheet.abilities:
        if ability.when != when or owner.status != "up":
            continue
        if ability.name in reducers:
            take_effect(ref, owner, ability, reached(ref.fight, owner, ability, [other]))
        elif landed and not ability.reduce and _answers(ability, weapon):
            _happen(ref, owner, ability, other, reached(ref.fight, owner, ability, [other]))


def after_falls(ref: Referee) -> None:
    """Run the `fall` abilities of every fighter who was defeated since the last call."""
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
            pay(ref, owner, ability, [])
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
        pay(ref, owner, ability, targets)
        take_effect(ref, owner, ability, targets)


def _touches(ref: Referee, owner: Fighter, ability: Ability, target: Fighter) -> bool:
    """Return whether the ability could change anything about this target."""
    if ability.heal and (target.status != "up" or harm_model_of(ref.fight, target).is_hurt(target)):
        return True
    if ability.damage or ability.condition:
        return target.status == "up"
    return bool(ability.do) and (ability.do != "attack" or can_attack(owner, target))


def _is_ready(owner: Fighter, ability: Ability) -> bool:
    return uses_left(owner, ability) != 0 and (not ability.may or owner.can_act)


def _agrees(ref: Referee, owner: Fighter, ability: Ability, other: Fighter | None) -> bool:
    name = other.name if other else ""
    return not ability.may or ref.ask(ABILITY, owner, ["yes", "no"], name, 0, ability.name) == "yes"
