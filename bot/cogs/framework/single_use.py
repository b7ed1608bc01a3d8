"""A picker is a private message of choices. It changes the fight once, and loses its buttons."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.cogs.framework.responder import Responder
from bot.refusal import Refusal
from bot.services.session.sessions import AlreadyDone
from bot.ui.kit.message import Message


class AskFirst(Exception):
    """An intent raises this to show a picker instead of acting.

    The choice between asking and acting is then made under the fight's lock, on a single state.
    """

    def __init__(self, picker: Message) -> None:
        self.picker = picker


@asynccontextmanager
async def single_use(responder: Responder) -> AsyncIterator[None]:
    """Wrap the change that a click makes, so that a picker cannot make it twice.

    The buttons of a public message, such as the tracker, can be used again.
    """
    clicked = responder.interaction.message
    on_picker = bool(clicked and clicked.flags.ephemeral)
    assert responder.caller.fight_id is not None
    responder.at_fight(responder.caller.fight_id, once=on_picker)
    try:
        yield
    except AlreadyDone:
        if not on_picker:
            raise
        await responder.retire_controls()
        raise Refusal(
            "Those buttons work once and have been used, so nothing changed. The tracker gives "
            "you fresh ones."
        ) from None
    if on_picker:
        await responder.retire_controls()
