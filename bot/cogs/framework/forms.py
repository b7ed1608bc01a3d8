"""Lets a member correct a form that was refused, without typing all of it again."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec.structs import replace

from bot.cogs.framework.responder import Responder
from bot.refusal import Refusal
from bot.ui.kit.message import Button, Form, Panel, Upload
from bot.ui.kit.refusals import refusal
from bot.ui.kit.text import escape, plain


@asynccontextmanager
async def correctable(responder: Responder, reopens: str) -> AsyncIterator[None]:
    """Answer a refusal with what was typed, and a button whose address is `reopens`.

    The typed values are stored in that message, one on each line, so they survive a restart.
    """
    try:
        yield
    except Refusal as reason:
        message = refusal(reason)
        if typed := responder.form_values:
            lines = (f"{key}: {escape(value)}" for key, value in typed.items())
            message.panel = Panel("", "\n".join(lines))
        message.rows = [[Button("Correct it", reopens, "primary")]]
        await responder.send(message)


async def reopen(responder: Responder, form: Form) -> None:
    """Show a form, filled in with any values that `correctable` stored in the clicked message."""
    clicked = responder.interaction.message
    stored = clicked.embeds[0].description if clicked and clicked.embeds else None
    lines = (line.partition(": ") for line in (stored or "").split("\n"))
    typed = {key: plain(value) for key, _, value in lines}
    fields = [
        replace(field, default=typed[field.key])
        if field.key in typed and not isinstance(field, Upload)
        else field
        for field in form.fields
    ]
    await responder.show(replace(form, fields=fields))
