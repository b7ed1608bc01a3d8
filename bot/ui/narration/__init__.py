"""Turns events into sentences. Importing a module here registers its sentences."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.rules.events import Backstage, Event, Healed, Invoked, Protected, Saved, Wounding
from bot.ui.narration import (  # noqa: F401
    armor,
    arts,
    bookkeeping,
    characters,
    checks,
    d20,
    effects,
    exploring,
    field,
    party,
    riders,
    roster,
)
from bot.ui.narration.voice import SENTENCES, Voice

__all__ = ["Voice", "narrate"]


def narrate(events: Sequence[Event], voice: Voice) -> str:
    """Return the text for the events of one command."""
    if events and isinstance(events[0], Backstage) and not voice.for_gm:
        return ""
    parts, softened = [], None
    for event in events:
        if isinstance(event, Invoked):
            voice.invoker = event.name
        elif isinstance(event, Healed) and voice.veils(voice.invoker):
            # The dice would reveal the healer's ability, which is secret.
            event = replace(event, roll=None, extra=None)
        elif isinstance(event, Saved) and event.name == softened:
            # These two numbers would reveal how much a secret immunity has stopped.
            event = replace(event, half=None)
        elif isinstance(event, Wounding) and softened:
            event = replace(event, points=0)
        if not isinstance(event, Saved):
            is_secret = isinstance(event, Protected) and voice.veils(event.name)
            softened = getattr(event, "name", None) if is_secret else None
        gap, sentence = SENTENCES[type(event)]
        if said := sentence(event, voice):
            parts += [gap, said]
    return "".join(parts[1:])
