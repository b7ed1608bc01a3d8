"""Lets a feature offer buttons on any reply that tells of one of its events."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from bot.rules.events import Event
from bot.services.session.sessions import View
from bot.ui.kit.message import Button
from bot.ui.narration import Voice

E = TypeVar("E", bound=Event)
ButtonMaker = Callable[[E, View, Voice], list[Button]]

_MAKERS: defaultdict[type, list[ButtonMaker[Any]]] = defaultdict(list)


def offers_buttons(kind: type[E]) -> Callable[[ButtonMaker[E]], ButtonMaker[E]]:
    """Register a function that makes the buttons for a reply with this kind of event in it.

    The function gets the event, the fight as it is after the command, and the reader's `Voice`.
    """

    def register(maker: ButtonMaker[E]) -> ButtonMaker[E]:
        _MAKERS[kind].append(maker)
        return maker

    return register


def buttons_for(events: Iterable[Event], view: View, voice: Voice) -> list[Button]:
    return [
        button
        for event in events
        for maker in _MAKERS[type(event)]
        for button in maker(event, view, voice)
    ]
