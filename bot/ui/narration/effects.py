"""Conditions, saves and abilities."""

from bot.rules import events as e
from bot.rules.sheets.ability import Condition
from bot.ui.kit.text import bold, counted, escape, names, signed
from bot.ui.library.ability_words import meaning
from bot.ui.narration.voice import LINE, Voice, a, dice, plus, tells


def effects_of(condition: Condition, veiled: bool = False) -> list[str]:
    """What it does, in a few words each."""
    attack, ac = condition.attack, condition.ac
    words = [condition.effect.replace("-", " ")] * (condition.effect != "none")
    if veiled:
        words += ["damage each turn"] * bool(condition.damage)
        words += [f"{'better' if attack > 0 else 'worse'} attack"] * bool(attack)
        words += [f"{'better' if ac > 0 else 'worse'} AC"] * bool(ac)
    else:
        words += [f"{escape(condition.damage)} damage a turn"] if condition.damage else []
        words += [f"{signed(attack)} to attack"] * bool(attack) + [f"{signed(ac)} AC"] * bool(ac)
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
        said += f" for their next {'turn' if does.turns == 1 else f'{does.turns} turns'}"
    words = effects_of(does, voice.veils(it.name, *it.more)) + ["a hit wakes them"] * does.wakes
    return f"{said} ({', '.join(words)})." if words else f"{said}."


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
    half = "" if it.half is None else f" That halves the damage to **{it.half}**."
    result = "saves" if it.passed else "fails to save"
    against = "death or poison" if it.against == "death" else it.against
    return f"{bold(it.name)} {result} vs. {against}: {rolled}.{half}"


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
    elif not it.ordered:
        said += " takes effect"
    if it.uses_left is not None and not voice.veils(it.name):
        said += f" ({counted(it.uses_left, 'use') if it.uses_left else 'no uses'} left)"
    return f"{said}: “{escape(it.text)}”" if it.text else f"{said}."


@tells(e.Reduced)
def _(it: e.Reduced, voice: Voice) -> str:
    if not it.left:
        return "It stops the whole blow."
    return (
        "It softens the blow."
        if voice.veils(it.name)
        else f"It stops {it.amount}, leaving **{it.left}**."
    )


@tells(e.Deprived, LINE)
def _(it: e.Deprived, voice: Voice) -> str:
    if it.weapon is None:
        return f"{bold(it.name)}'s shield breaks."
    name, weapon = bold(it.name), escape(it.weapon)
    if it.broken:
        return f"{name}'s {weapon} breaks. They fight on with {a(it.now)}."
    return f"{name} drops the {weapon}, and fights on with {a(it.now)}."
