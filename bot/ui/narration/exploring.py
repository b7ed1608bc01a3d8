"""Sentences for a party's turns and lights."""

from bot.rules.exploring.resting import LightsPutOut
from bot.rules.exploring.turns import LightLow, LightWentOut, Lit, TurnsPassed
from bot.ui.kit.text import bold
from bot.ui.narration.voice import LINE, Voice, tells


@tells(LightsPutOut, LINE)
def _(event: LightsPutOut, voice: Voice) -> str:
    return "🌑 The party puts its lights out."


@tells(Lit, LINE)
def _(event: Lit, voice: Voice) -> str:
    fuel = "torch" if event.kind == "torch" else "flask of oil"
    if event.giver is None:
        return f"🔥 A {event.kind} is lit. Nobody has a {fuel}, but it burns all the same."
    giver = bold(event.giver) if event.giver else "the pack"
    if event.kind == "torch":
        return f"🔥 A torch from {giver} is lit."
    return f"🔥 A lantern is lit, with a {fuel} from {giver}."


@tells(TurnsPassed, LINE)
def _(event: TurnsPassed, voice: Voice) -> str:
    if event.count == 1:
        return f"⏳ Turn {event.now} passes."
    return f"⏳ Turns {event.now - event.count + 1} to {event.now} pass."


@tells(LightLow, LINE)
def _(event: LightLow, voice: Voice) -> str:
    return f"⚠️ A {event.kind} burns low: it has **one turn left**."


@tells(LightWentOut, LINE)
def _(event: LightWentOut, voice: Voice) -> str:
    dark = " The party is in the dark." if event.dark else ""
    return f"🌑 A {event.kind} **goes out** on turn {event.turn}.{dark}"
