"""Sentences for a party's turns and lights."""

from bot.rules.exploring.resting import LightsPutOut
from bot.ui.narration.voice import LINE, Voice, tells


@tells(LightsPutOut, LINE)
def _(event: LightsPutOut, voice: Voice) -> str:
    return "🌑 The party puts its lights out."
