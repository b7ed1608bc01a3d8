"""Sentences for conditions, saves and abilities."""

import re

from bot.rules import events as e
from bot.rules.sheets.ability import Condition
from bot.rules.sheets.names import fold
from bot.ui.kit.text import bold, counted, escape, names, signed
from bot.ui.library.ability_words import labelled, meaning
from bot.ui.narration.voice import LINE, Voice, a, amount, dice, plus, tells

_POSSESSIVE = re.compile(r"(.+?)['’]s? ")


def effects_of(condition: Condition, veiled: bool = False, voice: Voice | None = None) -> list[str]:
    """Return a short phrase for each effect of a condition.

    If `veiled`, leave out the numbers. With `voice`, also leave out the dice of a secret NPC.
    """
    attack, ac = condition.attack, condition.ac
    words = []
    if condition.effect != "none":
        words.append(condition.effect.replace("-", " "))
    if condition.damage:
        secret = veiled or (voice and voice.veils(condition.source))
        words.append(
            "damage each turn" if secret else f"{labelled(condition.damage)} damage a turn"
        )
    if attack:
        vague = "better attack" if attack > 0 else "worse attack"
        words.append(vague if veiled else f"{signed(attack)} to attack")
    if ac:
        vague = "better AC" if ac > 0 else "worse AC"
        words.append(vague if veiled else f"{signed(ac)} AC")
    if condition.until_hurt:
        words.append("until hurt")
    if condition.until_save:
        words.append(f"until a save vs. {condition.until_save}")
    if condition.lasting:
        words.append("lasting")
    return words


@tells(e.ConditionSet, LINE)
def _(event: e.ConditionSet, voice: Voice) -> str:
    who = f"**{names([event.name, *event.more])}** {'are' if event.more else 'is'}"
    if event.removed:
        return f"{who} no longer {escape(event.condition)}."
    said, does = f"{who} now {bold(event.condition)}", event.does or Condition()
    if event.rounds:
        said += f" for {counted(event.rounds, 'round')}"
        if event.ends_in_round:
            said += f", until their turn begins in round {event.ends_in_round}"
    if does.turns:
        said += f" for their next {'turn' if does.turns == 1 else f'{does.turns} turns'}"
    veiled = voice.veils(event.name, *event.more)
    words = effects_of(does, veiled, voice)
    if does.wakes:
        words.append("a hit wakes them")
    said += f" ({', '.join(words)})." if words else "."
    if old := event.replaced:
        was = ", ".join([*effects_of(old, veiled, voice), _time_left(old)])
        said += f" That replaces the earlier {escape(event.condition)} ({was})."
    return said


def _time_left(condition: Condition) -> str:
    if condition.rounds:
        return f"{counted(condition.rounds, 'round')} left"
    if condition.turns is None:
        return "with no set end"
    return f"{counted(condition.turns, 'turn')} left" if condition.turns else "in its last turn"


@tells(e.ConditionKept, LINE)
def _(event: e.ConditionKept, voice: Voice) -> str:
    return f"{bold(event.name)} is already {escape(event.condition)}, and the earlier one stands."


@tells(e.TurnsRolled, LINE)
def _(event: e.TurnsRolled, voice: Voice) -> str:
    return "" if voice.veils(event.secret_of) else f"Turns: {amount(event.roll)}."


@tells(e.Suffered, LINE)
def _(event: e.Suffered, voice: Voice) -> str:
    return f"{bold(event.name)} is {escape(event.condition)}, and suffers for it."


@tells(e.Saved, LINE)
def _(event: e.Saved, voice: Voice) -> str:
    rolled = dice(event.roll) + plus(event.bonus)
    rolled += "" if voice.veils(event.name) else f", needing {event.needed}"
    if event.against is None:
        result = "Safe from the shards" if event.passed else "The shards hit"
        return f"{bold(event.name)} rolls a Save vs. Dragon Breath: {rolled}. {result}."
    half = "" if event.half is None else f" That halves the damage to **{event.half}**."
    result = "saves" if event.passed else "fails to save"
    against = "death or poison" if event.against == "death" else event.against
    return f"{bold(event.name)} {result} vs. {against}: {rolled}.{half}"


@tells(e.Caught, LINE)
def _(event: e.Caught, voice: Voice) -> str:
    caught = f"**{names(event.names)}**"
    return f"{bold(event.by)} hits {caught}." if event.by else f"A hit on {caught}."


@tells(e.Given, LINE)
def _(event: e.Given, voice: Voice) -> str:
    who, has = f"**{names(event.names, most=4)}**", "have" if len(event.names) > 1 else "has"
    if voice.veils(*event.names):
        return f"Changed for {who}: abilities."
    if event.removed:
        return f"{who} no longer {has} {bold(event.ability.name)}."
    return f"{who} now {has} {bold(event.ability.name)}. {meaning(event.ability)}"


@tells(e.Invoked, LINE)
def _(event: e.Invoked, voice: Voice) -> str:
    said = f"✨ {bold(event.name)} uses {bold(event.ability)}"
    if not event.ordered:
        said = f"✨ {owned(event.name, event.ability, bold(event.ability))}"
    if event.targets and event.targets != [event.name]:
        said += (
            f" on {names(event.targets)}" if event.ordered else f" reaches {names(event.targets)}"
        )
    elif not event.ordered:
        said += " takes effect"
    if event.uses_left is not None and not voice.veils(event.name):
        said += f" ({counted(event.uses_left, 'use') if event.uses_left else 'no uses'} left)"
    said += f": “{escape(event.text)}”" if event.text else "."
    if event.meant_for:
        most = "fewer targets" if voice.veils(event.name) else counted(event.meant_for, "target")
        said += f"\n⚠️ It is meant for {most}, and {len(event.targets)} were named."
    return said


def owned(owner: str, thing: str, shown: str) -> str:
    """Say whose a thing is, without two possessives in a row. `shown` is `thing` as Markdown."""
    possessive = _POSSESSIVE.match(thing)
    if not possessive:
        return f"{escape(owner)}'s {shown}"
    return shown if fold(possessive[1]) == fold(owner) else f"{shown} of {escape(owner)}"


@tells(e.Reduced)
def _(event: e.Reduced, voice: Voice) -> str:
    if not event.left:
        return "It stops the whole blow."
    return (
        "It softens the blow."
        if voice.veils(event.name)
        else f"It stops {event.amount}, leaving **{event.left}**."
    )


@tells(e.Deprived, LINE)
def _(event: e.Deprived, voice: Voice) -> str:
    if event.weapon is None:
        return f"{bold(event.name)}'s shield breaks."
    name, weapon = bold(event.name), escape(event.weapon)
    if event.broken:
        whose = f"{weapon} of {name}" if _POSSESSIVE.match(event.weapon) else f"{name}'s {weapon}"
        return f"{whose} breaks. They fight on with {a(event.now)}."
    return f"{name} drops the {weapon}, and fights on with {a(event.now)}."
