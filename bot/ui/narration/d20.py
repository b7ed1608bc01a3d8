"""The d20 attack, `stagger` and `hp`."""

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
def _(it: e.Attacked, voice: Voice) -> str:
    roll, face = dice(it.roll), it.roll.total
    if it.modifier and not voice.veils(it.attacker):
        roll += f"{plus(it.modifier)} = **{face + it.modifier}**"
    if not voice.veils(it.target):
        roll += f" vs AC {it.ac}"
    natural = {20: "a natural 20 always hits", 1: "a natural 1 always misses"}
    result = natural.get(face, "a hit" if it.hit else "a miss")
    return f"{bold(it.attacker)} attacks {bold(it.target)}{with_a(it.weapon)}: {roll}, {result}."


@tells(e.Struck, LINE)
def _(it: e.Struck, voice: Voice) -> str:
    if not it.attacker:
        return f"{bold(it.target)} is hit."
    weapon = with_a(it.weapon)
    return (
        f"{bold(it.attacker)} {'strikes back at' if it.back else 'hits'} {bold(it.target)}{weapon}."
    )


@tells(e.DamageRolled, LINE)
def _(it: e.DamageRolled, voice: Voice) -> str:
    if voice.veils(it.attacker):
        return f"Damage **{it.damage}**{' (given)' * bool(it.roll.given)}."
    least = ", which counts as 1" * (it.roll.total < it.damage == 1 and not it.extra)
    extra = f", and {dice(it.extra)} for the extra wound: **{it.damage}**" if it.extra else ""
    return f"Damage {amount(it.roll)}{least}{extra}."


@tells(e.Staggered, LINE)
def _(it: e.Staggered, voice: Voice) -> str:
    return f"{escape(it.name)} is **staggered**: another hit could take them out."


@tells(e.Contested)
def _(it: e.Contested, voice: Voice) -> str:
    name = escape(it.name)
    rolled = "" if voice.veils(it.name) else f"Hit Die {dice(it.roll)} against it. "
    if not it.survived:
        return f"{rolled}The damage is higher."
    if it.recovering:
        return f"{rolled}{name} holds on, and is solid again next turn."
    return f"{rolled}{name} holds on, still staggered."


@tells(e.Steadied, LINE)
def _(it: e.Steadied, voice: Voice) -> str:
    how = {"rally": "recovers", "breath": "catches breath", "heal": "is healed"}[it.how]
    return f"{bold(it.name)} {how}, and is **solid**."


@tells(e.BreathRolled, LINE)
def _(it: e.BreathRolled, voice: Voice) -> str:
    rolled = "" if voice.veils(it.name) else f": Hit Die {dice(it.roll)}, needing 4"
    result = "It comes at once, and the turn is not spent" if it.passed else "It does not come"
    return f"{bold(it.name)} gasps for breath{rolled}. {result}."


@tells(e.Aided, LINE)
def _(it: e.Aided, voice: Voice) -> str:
    how = f"is helped up by {bold(it.by)}" if it.by else "struggles up"
    return f"{bold(it.name)} {how}, and is **staggered**."


@tells(e.Execution, LINE)
def _(it: e.Execution, voice: Voice) -> str:
    foe, target = bold(it.name), bold(it.target)
    return {
        "begun": f"{foe} begins to execute {target}. Every other side gets one turn to stop it.",
        "done": f"{foe} carries out the execution.",
        "foiled": f"The execution of {target} by {foe} is foiled.",
    }[it.stage]


@tells(e.Damaged)
def _(it: e.Damaged, voice: Voice) -> str:
    name, veiled = escape(it.name), voice.veils(it.name)
    taken = "it" if veiled else str(it.amount)
    said = f"The rest rolls over to {name}, who" if it.rolled_over else name
    said += f" takes {taken}"
    if not it.left:
        return f"{said}."
    left = f"is {health(it.left, it.most)}" if veiled else f"has **{it.left}** of {it.most} hp left"
    return f"{said}, and {left}."
