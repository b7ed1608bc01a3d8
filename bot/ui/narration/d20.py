"""Sentences for the d20 attack, and for the events of `stagger` and `hp`."""

from bot.rules import events as e
from bot.ui.kit.text import bold, escape
from bot.ui.narration.voice import (
    LINE,
    PARAGRAPH,
    Voice,
    amount,
    dice,
    health,
    plus,
    tells,
    with_a,
)


@tells(e.Attacked, PARAGRAPH)
def _(event: e.Attacked, voice: Voice) -> str:
    roll, face = dice(event.roll), event.roll.total
    if event.modifier and not voice.veils(event.attacker):
        roll += f"{plus(event.modifier)} = **{face + event.modifier}**"
    if not voice.veils(event.target):
        roll += f" vs AC {event.ac}"
    natural = {20: "a natural 20 always hits", 1: "a natural 1 always misses"}
    result = natural.get(face, "a hit" if event.hit else "a miss")
    attack = f"{bold(event.attacker)} attacks {bold(event.target)}{with_a(event.weapon)}"
    return f"{attack}: {roll}, {result}."


@tells(e.Struck, LINE)
def _(event: e.Struck, voice: Voice) -> str:
    if not event.attacker:
        return f"{bold(event.target)} is hit."
    verb = "strikes back at" if event.back else "hits"
    return f"{bold(event.attacker)} {verb} {bold(event.target)}{with_a(event.weapon)}."


@tells(e.DamageRolled, LINE)
def _(event: e.DamageRolled, voice: Voice) -> str:
    if voice.veils(event.attacker):
        return f"Damage **{event.damage}**{' (given)' if event.roll.given else ''}."
    least = (
        ", which counts as 1" if event.roll.total < event.damage == 1 and not event.extra else ""
    )
    extra = (
        f", and {dice(event.extra)} for the extra wound: **{event.damage}**" if event.extra else ""
    )
    return f"Damage {amount(event.roll)}{least}{extra}."


@tells(e.Staggered, LINE)
def _(event: e.Staggered, voice: Voice) -> str:
    return f"{escape(event.name)} is **staggered**: another hit could take them out."


@tells(e.Contested)
def _(event: e.Contested, voice: Voice) -> str:
    name = escape(event.name)
    rolled = "" if voice.veils(event.name) else f"Hit Die {dice(event.roll)} against it. "
    if not event.survived:
        return f"{rolled}The damage is higher."
    if event.recovering:
        return f"{rolled}{name} holds on, and is solid again next turn."
    return f"{rolled}{name} holds on, still staggered."


@tells(e.Steadied, LINE)
def _(event: e.Steadied, voice: Voice) -> str:
    how = {"rally": "recovers", "breath": "catches breath", "heal": "is healed"}[event.how]
    return f"{bold(event.name)} {how}, and is **solid**."


@tells(e.BreathRolled, LINE)
def _(event: e.BreathRolled, voice: Voice) -> str:
    rolled = "" if voice.veils(event.name) else f": Hit Die {dice(event.roll)}, needing 4"
    result = "It comes at once, and the turn is not spent" if event.passed else "It does not come"
    return f"{bold(event.name)} gasps for breath{rolled}. {result}."


@tells(e.Aided, LINE)
def _(event: e.Aided, voice: Voice) -> str:
    how = f"is helped up by {bold(event.by)}" if event.by else "struggles up"
    return f"{bold(event.name)} {how}, and is **staggered**."


@tells(e.Execution, LINE)
def _(event: e.Execution, voice: Voice) -> str:
    foe, target = bold(event.name), bold(event.target)
    return {
        "begun": f"{foe} begins to execute {target}. Every other side gets one turn to stop it.",
        "done": f"{foe} carries out the execution.",
        "foiled": f"The execution of {target} by {foe} is foiled.",
    }[event.stage]


@tells(e.Damaged)
def _(event: e.Damaged, voice: Voice) -> str:
    name, veiled = escape(event.name), voice.veils(event.name)
    taken = "it" if veiled else str(event.amount)
    said = f"The rest rolls over to {name}, who" if event.rolled_over else name
    said += f" takes {taken}"
    if not event.left:
        return f"{said}."
    left = (
        f"is {health(event.left, event.most)}"
        if veiled
        else f"has **{event.left}** of {event.most} hp left"
    )
    return f"{said}, and {left}."
