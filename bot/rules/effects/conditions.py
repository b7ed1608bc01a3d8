"""Conditions: giving them, what they do as a turn begins, and how they end."""

from collections.abc import Collection
from itertools import groupby

from msgspec.structs import replace

from bot.dice import parse_amount
from bot.refusal import Refusal
from bot.rules.actions import SetCondition, handles
from bot.rules.attacks import blows
from bot.rules.events import ConditionSet, Remarked, Suffered
from bot.rules.fight import Fight, Fighter
from bot.rules.moments import Blow
from bot.rules.questions import RAW
from bot.rules.referee import Referee
from bot.rules.sheets.ability import MOST_CONDITIONS, USUAL_EFFECTS, Condition
from bot.rules.sheets.names import find, fold, same_as

_RAW_CONDITIONS = {"stun": "stunned", "entangle": "entangled", "hurt": "hurt"}


def usual(name: str, turns: int | None = None) -> Condition:
    """Return the condition that this name means when no other options are given."""
    effect = USUAL_EFFECTS.get(fold(name), "none")
    return Condition(turns=turns, effect=effect, wakes=fold(name) == "asleep")


def give(ref: Referee, fighter: Fighter, name: str, condition: Condition) -> None:
    """Give a fighter a condition. It replaces one of the same name."""
    if name not in fighter.conditions:
        name = same_as(name, fighter.conditions) or name
    if name not in fighter.conditions and len(fighter.conditions) >= MOST_CONDITIONS:
        ref.tell(Remarked("too-many-conditions", fighter.name))
        return
    fighter.conditions[name] = condition
    ref.tell(_told(ref.fight, fighter, name))


def _told(fight: Fight, fighter: Fighter, name: str) -> ConditionSet:
    """Return the event which says that the fighter now has this condition."""
    condition, ends = fighter.conditions[name], None
    if condition.rounds and not fight.between:
        to_come = fight.order[fight.place + 1 :] if fight.round else []
        this_round = fighter.side in to_come or fighter.id in to_come
        ends = fight.round + condition.rounds - this_round
    does = None if condition == Condition(condition.rounds) else condition
    return ConditionSet(fighter.name, name, condition.rounds, False, does, ends)


def end(ref: Referee, fighter: Fighter, name: str) -> None:
    del fighter.conditions[name]
    ref.tell(ConditionSet(fighter.name, name, removed=True))


@handles(SetCondition)
def set_condition(ref: Referee, action: SetCondition) -> None:
    fighters = ref.fight.all_named([action.target, *action.more])
    if action.remove:
        held = list(dict.fromkeys(name for fighter in fighters for name in fighter.conditions))
        wanted = find(action.name, held, f"condition on {fighters[0].name}")
        for fighter in fighters:
            if name := same_as(wanted, fighter.conditions):
                _require_own_mark(action, fighter, name)
                end(ref, fighter, name)
        return
    if action.rounds is not None and not ref.system.has_rounds:
        raise Refusal(f"There are no rounds in {ref.fight.system}. Give turns instead of rounds.")
    label = Condition(action.rounds, action.turns)
    whole = replace(label, damage=action.damage, attack=action.attack, ac=action.ac)
    whole = replace(whole, effect=action.effect, wakes=action.wakes, lasting=action.lasting)
    told = []
    for fighter in fighters:
        if name := same_as(action.name, fighter.conditions):
            _require_own_mark(action, fighter, name)
        elif len(fighter.conditions) >= MOST_CONDITIONS:
            raise Refusal(f"A fighter has at most {MOST_CONDITIONS} conditions. Remove one first.")
        name = name or action.name
        fighter.conditions[name] = (
            replace(label, mark=True) if fighter.name in action.marked else whole
        )
        told.append(_told(ref.fight, fighter, name))
    for _, alike in groupby(told, lambda event: replace(event, name="")):
        first, *others = alike
        ref.tell(replace(first, more=[other.name for other in others]))
    if action.marked and whole != label:
        ref.tell(Remarked("plain-label", action.name))


def _require_own_mark(action: SetCondition, fighter: Fighter, name: str) -> None:
    if fighter.name in action.marked and not fighter.conditions[name].mark:
        raise Refusal(f"No player marked {fighter.name} as {name}, so only a GM can change that.")


def count_round(ref: Referee, takers: list[Fighter]) -> None:
    """Count down the conditions that last for some rounds, and end those that have run out."""
    for fighter in takers:
        for name in [*fighter.conditions]:
            condition = fighter.conditions[name]
            if condition.rounds == 1:
                end(ref, fighter, name)
            elif condition.rounds:
                fighter.conditions[name] = replace(condition, rounds=condition.rounds - 1)


def begin_turn(ref: Referee, takers: list[Fighter]) -> None:
    """Count down the conditions that last for some turns, and deal their damage."""
    for fighter in takers:
        for name in [*fighter.conditions]:
            condition = fighter.conditions[name]
            if condition.turns:
                fighter.conditions[name] = replace(condition, turns=condition.turns - 1)
            if condition.damage and fighter.status == "up":
                ref.tell(Suffered(fighter.name, name))
                blow = Blow(None, fighter, "other", parse_amount(condition.damage))
                blow.unit, blow.pierce = ref.system.unit, "all"
                blow.guarded = blow.wakes = False
                blows.deal(ref, blow)


def end_turn(ref: Referee, fighters: Collection[Fighter]) -> None:
    """End the conditions whose last turn is over."""
    for fighter in fighters:
        for name in [*fighter.conditions]:
            if fighter.conditions[name].turns == 0:
                end(ref, fighter, name)


def wake(ref: Referee, blow: Blow) -> None:
    """End the conditions that a hit ends. Nothing is said if the blow felled the target."""
    target = blow.target
    for name in [*target.conditions]:
        condition = target.conditions[name]
        if condition.wakes and blow.wakes:
            if target.status == "up":
                end(ref, target, name)
            else:
                del target.conditions[name]


def hinder(ref: Referee, blow: Blow) -> None:
    """Let the wielder of a raw weapon choose to stun, entangle or hurt the target."""
    assert blow.source
    name = _RAW_CONDITIONS[ref.ask(RAW, blow.source, list(_RAW_CONDITIONS), blow.target.name)]
    wake(ref, blow)
    turns = 1 if name == "stunned" else None
    give(ref, blow.target, name, Condition() if ref.format_1 else usual(name, turns))
