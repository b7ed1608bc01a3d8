"""A private picker changes the fight once, and then loses its buttons."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.cogs.framework.responder import Responder
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.session.sessions import AlreadyDone


@asynccontextmanager
async def used_up(responder: Responder, fight: str) -> AsyncIterator[Caller]:
    """Around the change that a click makes. The tracker's own buttons stay."""
    clicked = responder.interaction.message
    on_picker = bool(clicked and clicked.flags.ephemeral)
    try:
        yield responder.at_fight(fight, once=on_picker)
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
