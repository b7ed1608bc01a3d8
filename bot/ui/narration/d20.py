"""Sentences for the d20 attack, and for the events of `stagger` and `hp`."""

from bot.dice import STATS
from bot.rules import events as e
from bot.ui.kit.text import bold, escape, signed
from bot.ui.narration.voice import (
    LINE,
    PARAGRAPH,
    Voice,
    amount,
    dice,
    given,
    health,
    plus,
    tells,
    with_a,
)

_EDGES = {"2d20kh1": "d20", "2d20kl1": "d20", "3d6kh2": "2d6", "3d6kl2": "2d6"}


def attack_dice(roll: e.Roll) -> str:
    """Format an attack roll. With advantage or disadvantage, the dropped die is struck out."""
    if roll.dice not in _EDGES:
        return dice(roll)
    dropped = roll.faces.index(sum(roll.faces) - roll.total)
    faces = (f"~~{n}~~" if at == dropped else f"**{n}**" for at, n in enumerate(roll.faces))
    edge = "advantage" if "kh" in roll.dice else "disadvantage"
    return f"{_EDGES[roll.dice]} with {edge} {' '.join(faces)}{given(roll)}"


def added(parts: list[tuple[str, int]]) -> str:
    return "".join(plus(n, label.upper() if label in STATS else label) for label, n in parts)


@tells(e.Attacked, PARAGRAPH)
def _(event: e.Attacked, voice: Voice) -> str:
    roll, face = attack_dice(event.roll), event.roll.total
    if (event.modifier or event.parts) and not voice.veils(event.attacker):
        roll += f"{added(event.parts) or plus(event.modifier)} = **{face + event.modifier}**"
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
    if voice.veils(event.attacker, event.secret_of):
        return f"Damage **{event.damage}**{' (given)' if event.roll.given else ''}."
    total = event.roll.total + event.strength
    rolled = amount(event.roll)
    if event.strength:
        rolled = f"{rolled.rpartition(' = ')[0] or rolled}{plus(event.strength, 'STR')}"
        rolled += f" = **{total}**"
    least = ", which counts as 1" if total < event.damage == 1 and not event.extra else ""
    extra = (
        f", and {dice(event.extra)} for the extra wound: **{event.damage}**" if event.extra else ""
    )
    return f"Damage {rolled}{least}{extra}."


@tells(e.DamageChanged)
def _(event: e.DamageChanged, voice: Voice) -> str:
    change = event.change
    if voice.veils(event.attacker):
        how = "In all"
    elif not event.roll:
        how = {"half": "Halved", "x2": "Doubled"}.get(change, f"Times {change[1:]}")
    elif event.roll.faces:
        how = f"Changed by {amount(event.roll)}"
    else:
        how = f"Changed by {signed(event.roll.total)}"
    return f"{how}, that is **{event.now}**."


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
    if not event.left and not veiled:
        last = "hit point" if event.amount == 1 else f"{event.amount} hit points"
        return f"{said} loses their last {last}."
    said += f" takes {taken}"
    if not event.left:
        return f"{said}."
    left = (
        f"is {health(event.left, event.most)}"
        if veiled
        else f"has **{event.left}** of {event.most} hp left"
    )
    return f"{said}, and {left}."
