"""The buttons that follow experience and a death."""

from collections.abc import Iterable

from bot.rules.bookkeeping import Died, XpShared
from bot.rules.events import Event
from bot.services.session.base import View
from bot.ui.fight.event_buttons import offers_buttons
from bot.ui.kit.message import Button
from bot.ui.library.characters import LEVEL_UP, NEW_CHARACTER
from bot.ui.narration import Voice

_MOST_LEVEL_BUTTONS = 20


def reward_buttons(events: Iterable[Event]) -> list[Button]:
    buttons = []
    for event in events:
        if isinstance(event, Died) and event.players:
            buttons.append(NEW_CHARACTER.button("New character", style="primary"))
        elif isinstance(event, XpShared):
            buttons += [
                LEVEL_UP.button(f"Level up: {name}", *arguments, style="success")
                for name, *arguments in event.ready[:_MOST_LEVEL_BUTTONS]
            ]
    return buttons


def _offer(event: Event, view: View, voice: Voice) -> list[Button]:
    return reward_buttons([event])


offers_buttons(Died)(_offer)
offers_buttons(XpShared)(_offer)
