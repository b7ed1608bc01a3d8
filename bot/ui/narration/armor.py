"""`armor`."""

from bot.dice import STATS
from bot.rules import events as e
from bot.rules.harm.armor import STOPS_ON
from bot.ui.kit.text import bold, counted, escape, signed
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
def _(it: e.Swung, voice: Voice) -> str:
    roll = dice(it.roll)
    if not voice.veils(it.attacker):
        added = (plus(n, label.upper() if label in STATS else label) for label, n in it.modifiers)
        roll += f"{''.join(added)} = **{it.total}**"
    attack = f"{bold(it.attacker)} attacks {bold(it.target)}{with_a(it.weapon)}"
    return f"{attack}: {roll}, {BANDS[it.band]}."


@tells(e.Wounding)
def _(it: e.Wounding, voice: Voice) -> str:
    if it.points:
        return f"Against armor, {it.points} damage counts as {counted(it.wounds, 'wound')}."
    return f"That deals {counted(it.wounds, 'wound')}."


@tells(e.ArmorRolled, LINE)
def _(it: e.ArmorRolled, voice: Voice) -> str:
    whose = f"{escape(it.name)}'s armor{', pierced to half its dice,' if it.pierced else ''}"
    if voice.veils(it.name):
        held = "takes some of the blow" if it.stopped else "stops nothing"
        held = "takes the whole blow" if it.stopped_all else held
        return f"{whose} {held}{', and a piece breaks' if it.broke else ''}."
    if not it.roll.faces:
        return f"{whose} has none left to roll."
    faces = " ".join(f"**{face}**" if face >= STOPS_ON else f"~~{face}~~" for face in it.roll.faces)
    said = f"{whose} rolls {faces}{given(it.roll)} and stops {it.stopped or 'none'}."
    pieces = [
        "the shield"
        if piece == "shield"
        else counted(it.broke.count(piece), f"{piece} die", f"{piece} dice")
        for piece in dict.fromkeys(it.broke)
    ]
    return f"{said} Each 6 breaks a piece: {' and '.join(pieces)}." if pieces else said


@tells(e.Wounded)
def _(it: e.Wounded, voice: Voice) -> str:
    if voice.veils(it.name):
        return f"{escape(it.name)} is {health(it.left, it.most) if it.left else 'wounded'}."
    if it.had_none:
        return f"{escape(it.name)} is wounded again, with no wounds left to lose."
    left = f"**{it.left}** of {counted(it.most, 'wound')} left"
    return f"{escape(it.name)} takes {it.wounds}, and has {left}."


@tells(e.Advantage, LINE)
def _(it: e.Advantage, voice: Voice) -> str:
    return f"{escape(it.name)} gains an **advantage**: say what it is."


@tells(e.LeftToGm, LINE)
def _(it: e.LeftToGm, voice: Voice) -> str:
    why = "can deal no wounds" if it.why == "raw" else "cannot reach"
    return f"With {a(it.weapon)}, {escape(it.name)} {why}. **GM:** narrate what happens instead."


@tells(e.StayRolled, LINE)
def _(it: e.StayRolled, voice: Voice) -> str:
    total = it.roll.total + it.strength
    result = "Still up" if it.stayed else "On 6 or less, it is not enough"
    return (
        f"{bold(it.name)} tries to stay in the fight: {dice(it.roll)}{plus(it.strength, 'STR')} = "
        f"**{total}**. {result}."
    )


@tells(e.Debility, LINE)
def _(it: e.Debility, voice: Voice) -> str:
    change = "is rid of" if it.removed else "suffers"
    now = "" if voice.veils(it.name) else f" is now {signed(it.now)}"
    return f"{bold(it.name)} {change} a **debility**: {it.stat.upper()}{now}."
