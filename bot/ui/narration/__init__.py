"""Events as sentences, one module for each family of rules."""

from collections.abc import Iterable

from bot.rules.events import Event
from bot.ui.narration import armor, field, old_school, roster
from bot.ui.narration.voice import SENTENCES, Voice

__all__ = ["Voice", "armor", "field", "narrate", "old_school", "roster"]


def narrate(events: Iterable[Event], voice: Voice) -> str:
    parts = []
    for event in events:
        gap, sentence = SENTENCES[type(event)]
        if said := sentence(event, voice):
            parts += [gap, said]
    return "".join(parts[1:])
