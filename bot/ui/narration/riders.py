"""Sentences for riders, immunity and resistance."""

from bot.rules import events as e
from bot.rules.sheets.riders import riders_in
from bot.ui.kit.text import bold, escape, names
from bot.ui.narration.voice import LINE, Voice, tells


@tells(e.RiderNamed, LINE)
def _(event: e.RiderNamed, voice: Voice) -> str:
    rider = riders_in(event.rider)[0]
    # A rider's own terms are numbers from the attacker's sheet.
    said = f"The hit brings {bold(rider.name if voice.veils(event.attacker) else rider.text)}."
    if event.save == "off":
        return f"{said} **GM:** {escape(event.name)} may need `/save vs:{rider.save}`."
    return said


@tells(e.Protected, LINE)
def _(event: e.Protected, voice: Voice) -> str:
    name, words = escape(event.name), names(event.words)
    if voice.veils(event.name):
        return f"It has {'less' if event.left else 'no'} effect on {name}."
    said = f"{name} is **immune** to {words}"
    if event.how == "resists":
        said = f"{name} **resists** {words}, which is halved"
    if event.left is None:
        return f"{said}, so that has no effect."
    return f"{said}, leaving **{event.left}**." if event.left else f"{said}, and takes nothing."


@tells(e.Qualified, LINE)
def _(event: e.Qualified, voice: Voice) -> str:
    name = escape(event.name)
    if voice.veils(event.name):
        return f"**GM:** a note on the sheet of {name} may bear on this hit."
    notes = [f"is immune to {names(event.immune)}"] if event.immune else []
    notes += [f"resists {names(event.resists)}"] if event.resists else []
    return f"**GM:** {name} {' and '.join(notes)}. You decide whether that covers this hit."
