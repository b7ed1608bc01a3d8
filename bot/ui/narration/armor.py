"""Sentences for the events of `armor`."""

from bot.rules import events as e
from bot.rules.harm.armor import STOPS_ON
from bot.ui.kit.text import bold, counted, escape, signed
from bot.ui.narration.d20 import added, attack_dice
from bot.ui.narration.voice import (
    LINE,
    PARAGRAPH,
    Voice,
    a,
    dice,
    given,
    health,
    plus,
    tells,
    with_a,
)

BANDS = {
    "critical": "a great hit (12 or more)",
    "success": "a hit (10 or 11)",
    "partial": "a partial success (7 to 9)",
    "miss": "a miss (6 or less)",
}


@tells(e.Swung, PARAGRAPH)
def _(event: e.Swung, voice: Voice) -> str:
    roll = attack_dice(event.roll)
    if not voice.veils(event.attacker):
        roll += f"{added(event.modifiers)} = **{event.total}**"
    attack = f"{bold(event.attacker)} attacks {bold(event.target)}{with_a(event.weapon)}"
    return f"{attack}: {roll}, {BANDS[event.band]}."


@tells(e.Wounding)
def _(event: e.Wounding, voice: Voice) -> str:
    if event.points:
        return f"Against armor, {event.points} damage counts as {counted(event.wounds, 'wound')}."
    return f"That deals {counted(event.wounds, 'wound')}."


@tells(e.ArmorRolled, LINE)
def _(event: e.ArmorRolled, voice: Voice) -> str:
    whose = f"{escape(event.name)}'s armor{', pierced to half its dice,' if event.pierced else ''}"
    if voice.veils(event.name):
        held = "takes some of the blow" if event.stopped else "stops nothing"
        held = "takes the whole blow" if event.stopped_all else held
        return f"{whose} {held}{', and a piece breaks' if event.broke else ''}."
    if not event.roll.faces:
        return f"{whose} has none left to roll."
    faces = " ".join(
        f"**{face}**" if face >= STOPS_ON else f"~~{face}~~" for face in event.roll.faces
    )
    said = f"{whose} rolls {faces}{given(event.roll)} and stops {event.stopped or 'none'}."
    pieces = [
        "the shield"
        if piece == "shield"
        else counted(event.broke.count(piece), f"{piece} die", f"{piece} dice")
        for piece in dict.fromkeys(event.broke)
    ]
    return f"{said} Each 6 breaks a piece: {' and '.join(pieces)}." if pieces else said


@tells(e.Wounded)
def _(event: e.Wounded, voice: Voice) -> str:
    if voice.veils(event.name):
        state = health(event.left, event.most) if event.left else "wounded"
        return f"{escape(event.name)} is {state}."
    if event.had_none:
        return f"{escape(event.name)} is wounded again, with no wounds left to lose."
    left = f"**{event.left}** of {counted(event.most, 'wound')} left"
    return f"{escape(event.name)} takes {event.wounds}, and has {left}."


@tells(e.Advantage, LINE)
def _(event: e.Advantage, voice: Voice) -> str:
    return f"{escape(event.name)} gains an **advantage**: say what it is."


@tells(e.LeftToGm, LINE)
def _(event: e.LeftToGm, voice: Voice) -> str:
    why = "can deal no wounds" if event.why == "raw" else "cannot reach"
    return (
        f"With {a(event.weapon)}, {escape(event.name)} {why}. **GM:** narrate what happens instead."
    )


@tells(e.StayRolled, LINE)
def _(event: e.StayRolled, voice: Voice) -> str:
    total = event.roll.total + event.strength
    result = "Still up" if event.stayed else "On 6 or less, it is not enough"
    return (
        f"{bold(event.name)} tries to stay in the fight: "
        f"{dice(event.roll)}{plus(event.strength, 'STR')} = **{total}**. {result}."
    )


@tells(e.Debility, LINE)
def _(event: e.Debility, voice: Voice) -> str:
    change = "is rid of" if event.removed else "suffers"
    now = "" if voice.veils(event.name) else f" is now {signed(event.now)}"
    return f"{bold(event.name)} {change} a **debility**: {event.stat.upper()}{now}."
