"""A picker is a private message of choices. It acts once, and then says what was chosen."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from bot.cogs.framework.responder import Responder
from bot.refusal import Refusal
from bot.services.session.sessions import AlreadyDone
from bot.ui.kit.message import Message
from bot.ui.kit.text import bold


class AskFirst(Exception):
    """A function that builds an action raises this to show a picker instead of acting.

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
        await close_picker(responder)


async def close_picker(responder: Responder) -> None:
    """Replace the question on the clicked private message with what was chosen.

    A public message only loses its buttons, because the answer is posted for all to see.
    """
    clicked = responder.interaction.message
    if not (clicked and clicked.flags.ephemeral):
        await responder.retire_controls()
        return
    # A GM's secret reply may tell what happened before it asks a question. That part stays.
    story, _, _ = clicked.content.rpartition("❓")
    label = _chosen_label(clicked, dict(responder.interaction.data or {}))
    choice = f"You chose {bold(label)}." if label else "You filled in the form."
    await responder.replace(Message(story + choice, private=True))


def _chosen_label(clicked: discord.Message, click: dict[str, object]) -> str | None:
    for item in discord.ui.View.from_message(clicked).children:
        if isinstance(item, discord.ui.Button) and item.custom_id == click["custom_id"]:
            return item.label
        if isinstance(item, discord.ui.Select) and item.custom_id == click["custom_id"]:
            chosen = (each.label for each in item.options if [each.value] == click["values"])
            return next(chosen, None)
    return None
