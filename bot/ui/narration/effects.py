"""Conditions, saves and abilities."""

from bot.rules import events as e
from bot.rules.sheets.ability import Condition
from bot.ui.abilities import meaning
from bot.ui.narration.voice import LINE, Voice, a, dice, plus, tells
from bot.ui.text import bold, counted, escape, names, signed


def effects_of(condition: Condition) -> list[str]:
    """What it does, in a few words each."""
    words = [condition.effect.replace("-", " ")] * (condition.effect != "none")
    words += [f"{escape(condition.damage)} damage a turn"] if condition.damage else []
    words += [f"{signed(condition.attack)} to attack"] * bool(condition.attack)
    words += [f"{signed(condition.ac)} AC"] * bool(condition.ac)
    return words + ["lasting"] * condition.lasting


@tells(e.ConditionSet, LINE)
def _(it: e.ConditionSet, voice: Voice) -> str:
    who = f"**{names([it.name, *it.more])}** {'are' if it.more else 'is'}"
    if it.removed:
        return f"{who} no longer {escape(it.condition)}."
    said, does = f"{who} now {bold(it.condition)}", it.does or Condition()
    if it.rounds:
        said += f" for {counted(it.rounds, 'round')}"
        said += f", until their turn begins in round {it.ends_in_round}" * bool(it.ends_in_round)
    if does.turns:
        said += f" through their next {'turn' if does.turns == 1 else f'{does.turns} turns'}"
    words = effects_of(does) + ["a hit wakes them"] * does.wakes
    return f"{said}: {', '.join(words)}." if words else f"{said}."


@tells(e.Suffered, LINE)
def _(it: e.Suffered, voice: Voice) -> str:
    return f"{bold(it.name)} is {escape(it.condition)}, and suffers for it."


@tells(e.Saved, LINE)
def _(it: e.Saved, voice: Voice) -> str:
    rolled = dice(it.roll) + plus(it.bonus)
    rolled += "" if voice.veils(it.name) else f", needing {it.needed}"
    if it.against is None:
        result = "Safe from the shards" if it.passed else "The shards hit"
        return f"{bold(it.name)} rolls a Save vs. Dragon Breath: {rolled}. {result}."
    half = "" if it.half is None else f" Half is **{it.half}**."
    result = "saves" if it.passed else "fails to save"
    return f"{bold(it.name)} {result} vs. {it.against}: {rolled}.{half}"


@tells(e.Caught, LINE)
def _(it: e.Caught, voice: Voice) -> str:
    caught = f"**{names(it.names)}**"
    return f"{bold(it.by)} hits {caught}." if it.by else f"A hit on {caught}."


@tells(e.Given, LINE)
def _(it: e.Given, voice: Voice) -> str:
    who, several = f"**{names(it.names, most=4)}**", len(it.names) > 1
    if voice.veils(*it.names):
        return f"Changed for {who}: abilities."
    if it.removed:
        return f"{who} no longer {'have' if several else 'has'} {bold(it.ability.name)}."
    return (
        f"{who} now {'have' if several else 'has'} {bold(it.ability.name)}. {meaning(it.ability)}"
    )


@tells(e.Invoked, LINE)
def _(it: e.Invoked, voice: Voice) -> str:
    said = f"✨ {bold(it.name)} uses " if it.ordered else f"✨ {escape(it.name)}'s "
    said += bold(it.ability)
    if it.targets and it.targets != [it.name]:
        said += f" on {names(it.targets)}" if it.ordered else f" reaches {names(it.targets)}"
    if it.uses_left is not None and not voice.veils(it.name):
        said += f" ({counted(it.uses_left, 'use') if it.uses_left else 'no uses'} left)"
    return f"{said}: “{escape(it.text)}”" if it.text else f"{said}."


@tells(e.Reduced)
def _(it: e.Reduced, voice: Voice) -> str:
    if not it.left:
        return "It stops all of it."
    return (
        "It stops some of it."
        if voice.veils(it.name)
        else f"It stops {it.amount}, leaving **{it.left}**."
    )


@tells(e.Deprived, LINE)
def _(it: e.Deprived, voice: Voice) -> str:
    if it.weapon is None:
        return f"{bold(it.name)}'s shield breaks."
    loss = f"'s {escape(it.weapon)} breaks" if it.broken else f" drops the {escape(it.weapon)}"
    return f"{bold(it.name)}{loss}, leaving {a(it.now)}."
