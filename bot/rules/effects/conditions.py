"""Conditions: giving them, what they do as a turn begins, and how they end."""

from collections.abc import Collection
from itertools import groupby
from math import inf

from msgspec.structs import replace

from bot.dice import parse_amount
from bot.refusal import Refusal
from bot.rules.actions import SetCondition, handles
from bot.rules.attacks import blows, immunity
from bot.rules.effects import saves
from bot.rules.events import ConditionKept, ConditionSet, Remarked, Suffered, TurnsRolled
from bot.rules.fight import Fight, Fighter
from bot.rules.moments import Blow
from bot.rules.questions import RAW
from bot.rules.referee import Referee
from bot.rules.sheets.ability import MOST_CONDITIONS, USUAL_EFFECTS, Condition, Save, Until
from bot.rules.sheets.ability_options import MOST_TURNS
from bot.rules.sheets.amounts import average
from bot.rules.sheets.immunities import plain_word
from bot.rules.sheets.names import find, fold, same_as

_RAW_CONDITIONS = {"stun": "stunned", "entangle": "entangled", "hurt": "hurt"}
_USUAL_SAVES: dict[str, Save] = {
    "poison": "death",
    "disease": "death",
    "paralysis": "paralysis",
    "petrification": "paralysis",
    "stun": "paralysis",
    "entangle": "paralysis",
}
_EFFECTS_BY_STRENGTH = ("none", "cannot-move", "cannot-act")


def usual(name: str, turns: int | None = None) -> Condition:
    """Return the condition that this name means when no other options are given."""
    effect = USUAL_EFFECTS.get(fold(name), "none")
    return Condition(turns=turns, effect=effect, wakes=fold(name) == "asleep")


def usual_save(name: str) -> Save:
    return _USUAL_SAVES.get(plain_word(name), "spells")


def ending(condition: Condition, name: str, until: Until | None, save: Save | None) -> Condition:
    """Return the condition with the ending that its `until` option gives it."""
    save = (save or usual_save(name)) if until == "save" else None
    return replace(condition, until_hurt=until == "hurt", until_save=save)


def roll_turns(ref: Referee, turns: int | str | None, by: Fighter | None) -> int | None:
    """Return how many turns a condition lasts, rolling them if they are dice."""
    if not isinstance(turns, str):
        return turns
    roll = ref.roll_amount(parse_amount(turns), by)
    if roll.faces:
        ref.tell(TurnsRolled(roll, by.name if by else None))
    return max(1, min(roll.total, MOST_TURNS))


def give(
    ref: Referee, fighter: Fighter, name: str, condition: Condition, by: Fighter | None
) -> None:
    """Give a condition from a hit or an ability. `by` is None for a GM's own hit.

    If the fighter has one of that name already, the longer stands.
    """
    if immunity.stops(ref, fighter, name):
        return
    if name not in fighter.conditions:
        name = same_as(name, fighter.conditions) or name
    if name not in fighter.conditions and len(fighter.conditions) >= MOST_CONDITIONS:
        ref.tell(Remarked("too-many-conditions", fighter.name))
        return
    if fold(name) == "petrified" and condition == Condition(effect="cannot-act"):
        condition = replace(condition, lasting=True)
    held = fighter.conditions.get(name, condition)
    player = by if by and ref.fight.players(by) else None
    # Otherwise a player could be rid of a GM's condition by giving a longer and harmless one.
    is_locked = held.by_gm and player is not None and player.side == fighter.side
    differs = _what_it_does(held) != _what_it_does(condition)
    stands = ref.format_3 and (_weight(held) > _weight(condition) or (is_locked and differs))
    winner = held if stands else condition
    by_gm = winner.has_effects and (held.by_gm or player is None)
    fighter.conditions[name] = replace(winner, by_gm=by_gm)
    if stands:
        ref.tell(ConditionKept(fighter.name, name))
    else:
        ref.tell(_told(ref.fight, fighter, name, held if differs else None))


def _what_it_does(condition: Condition) -> Condition:
    return replace(condition, rounds=None, turns=None, by_gm=False, source=None)


def _weight(condition: Condition) -> tuple[float, ...]:
    """Rank conditions of one name by length, and then by strength. A mere label ranks lowest."""
    length = condition.rounds if condition.turns is None else condition.turns
    damage = average(condition.damage) if condition.damage else 0
    return (
        condition.has_effects,
        inf if length is None else length,
        condition.lasting,
        not (condition.until_hurt or condition.until_save),
        _EFFECTS_BY_STRENGTH.index(condition.effect),
        damage + abs(condition.attack) + abs(condition.ac),
    )


def _told(fight: Fight, fighter: Fighter, name: str, old: Condition | None) -> ConditionSet:
    """Return the event which says that the fighter now has this condition in place of `old`."""
    condition, ends = fighter.conditions[name], None
    if condition.rounds and not fight.between:
        to_come = fight.order[fight.place + 1 :] if fight.round else []
        this_round = fighter.side in to_come or fighter.id in to_come
        ends = fight.round + condition.rounds - this_round
    does = None if condition == Condition(condition.rounds) else condition
    return ConditionSet(fighter.name, name, condition.rounds, False, does, ends, replaced=old)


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
                _require_right_to_change(action, fighter, name)
                end(ref, fighter, name)
        return
    if action.rounds is not None and not ref.system.has_rounds:
        raise Refusal(f"There are no rounds in {ref.fight.system}. Give turns instead of rounds.")
    label = Condition(action.rounds, roll_turns(ref, action.turns, _roller(ref, action, fighters)))
    whole = replace(label, damage=action.damage, attack=action.attack, ac=action.ac)
    whole = replace(whole, effect=action.effect, wakes=action.wakes, lasting=action.lasting)
    whole = ending(whole, action.name, action.until, action.save)
    whole = replace(whole, by_gm=action.giver == "gm" and whole.has_effects)
    told = []
    for fighter in fighters:
        if fighter.name not in action.marked and immunity.stops(ref, fighter, action.name):
            continue
        if name := same_as(action.name, fighter.conditions):
            _require_right_to_change(action, fighter, name)
        elif len(fighter.conditions) >= MOST_CONDITIONS:
            raise Refusal(f"A fighter has at most {MOST_CONDITIONS} conditions. Remove one first.")
        name = name or action.name
        old = fighter.conditions.get(name)
        new = replace(label, mark=True) if fighter.name in action.marked else whole
        fighter.conditions[name] = new
        told.append(_told(ref.fight, fighter, name, None if old == new else old))
    for _, alike in groupby(told, lambda event: replace(event, name="")):
        first, *others = alike
        ref.tell(replace(first, more=[other.name for other in others]))
    if action.marked and whole != label:
        ref.tell(Remarked("plain-label", action.name))


def _roller(ref: Referee, action: SetCondition, fighters: list[Fighter]) -> Fighter | None:
    """Return a target for whom a player may give the real dice of `turns`."""
    pcs = (fighter for fighter in fighters if ref.fight.players(fighter))
    return next(pcs, None) if action.giver == "player" else None


def _require_right_to_change(action: SetCondition, fighter: Fighter, name: str) -> None:
    if fighter.name in action.marked and not fighter.conditions[name].mark:
        raise Refusal(f"No player marked {fighter.name} as {name}, so only a GM can change that.")
    if action.giver == "player" and fighter.conditions[name].by_gm:
        raise Refusal(
            f"A GM or a monster made {fighter.name} {name}, so only a GM can change that. Ask "
            "the GM of their fight or party."
        )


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
            # The damage of an earlier condition may have ended this one.
            if not (condition := fighter.conditions.get(name)):
                continue
            if condition.turns:
                fighter.conditions[name] = replace(condition, turns=condition.turns - 1)
            if condition.damage and fighter.status == "up":
                ref.tell(Suffered(fighter.name, name))
                blow = Blow(None, fighter, "other", parse_amount(condition.damage))
                blow.unit, blow.pierce = ref.system.unit, "all"
                blow.guarded = blow.wakes = False
                blow.names, blow.secret_of = (name,), condition.source or fighter.name
                blows.deal(ref, blow)


def end_turn(ref: Referee, fighters: Collection[Fighter]) -> None:
    """End the conditions whose last turn is over, and roll the saves that may end others."""
    fight = ref.fight
    for fighter in fighters:
        for name, condition in [*fighter.conditions.items()]:
            if condition.turns == 0:
                end(ref, fighter, name)
            elif condition.until_save and fighter.status == "up":
                is_theirs = not fight.round or fight.turn in (fighter.side, fighter.id)
                if is_theirs and saves.roll(ref, fighter, condition.until_save):
                    end(ref, fighter, name)


def wake(ref: Referee, blow: Blow, hurt: list[Fighter]) -> None:
    """End the conditions that last only until a hit or until damage.

    This is announced only for a fighter who is still up.
    """
    for fighter in (hurt if ref.format_3 else []) or [blow.target]:
        for name, condition in [*fighter.conditions.items()]:
            is_own_damage = not blow.wakes and name in blow.names
            is_hurt = bool(hurt) and not is_own_damage
            if (condition.wakes and blow.wakes) or (condition.until_hurt and is_hurt):
                if fighter.status == "up":
                    end(ref, fighter, name)
                else:
                    del fighter.conditions[name]


def hinder(ref: Referee, blow: Blow) -> None:
    """Let the wielder of a raw weapon choose to stun, entangle or hurt the target."""
    assert blow.source
    name = _RAW_CONDITIONS[ref.ask(RAW, blow.source, list(_RAW_CONDITIONS), blow.target.name)]
    wake(ref, blow, [])
    turns = 1 if name == "stunned" else None
    give(ref, blow.target, name, Condition() if ref.format_1 else usual(name, turns), blow.source)
