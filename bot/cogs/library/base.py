"""The steps that the commands of every library share."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import discord

from bot.cogs.framework.feature import Feature
from bot.cogs.framework.responder import UNDELIVERED, Responder
from bot.importers.files.source import require_small
from bot.refusal import Refusal
from bot.services.library import creating
from bot.services.library.library import FileFormat, Library
from bot.ui.kit.message import Control, Form, Upload
from bot.ui.library.contents import deleted, exported

T = TypeVar("T")

FORMAT_OPTION = {"format": "json, or csv for a spreadsheet"}


class LibraryFeature(Feature):
    async def system(self, responder: Responder) -> str | None:
        """Return the system that this channel plays, so that replies can leave out the others."""
        return await creating.system_to_show(self.database, responder.caller)

    async def read_file(
        self, responder: Responder, file: discord.Attachment, read: Callable[[bytes], T]
    ) -> T:
        """Download a file, and call `read` with it in the worker, which limits time and memory.

        `read` must be a module's function, or a `partial` of one.
        """
        return await self.in_worker(responder, partial(read, await download(file)))

    async def in_worker(self, responder: Responder, job: Callable[[], T]) -> T:
        return await self.dispatcher.workers.run(responder.caller.user_id, job)

    async def send_export(
        self, responder: Responder, library: Library[Any], format: FileFormat
    ) -> None:
        contents = await library.browse(self.database)
        if not contents.items:
            raise Refusal(f"There is nothing to export. {library.if_none_to_export}")
        data = await asyncio.to_thread(library.write_file, contents.active_first, format)
        await responder.send(exported(library, contents, format, data))

    async def delete_item(
        self, responder: Responder, library: Library[Any], name: str, remark: str = ""
    ) -> None:
        await responder.send(deleted(library, await library.delete(self.database, name), remark))


async def uploaded_file(
    responder: Responder, control: Control, title: str
) -> discord.Attachment | None:
    """Handle both steps of an import that starts from a button of this control.

    When the button is pressed, show a form and return None. When the form is sent, return its file.
    """
    if responder.interaction.type is not discord.InteractionType.modal_submit:
        box = Upload("file", "The file to import", required=True)
        await responder.show(Form(title, control.address(), [box]))
        return None
    if responder.form_file is None:
        raise Refusal("No file came with the form. Press the button again, and choose one.")
    return responder.form_file


async def download(file: discord.Attachment) -> bytes:
    require_small(file.size)
    return await _download(file)


async def file_beside_button(responder: Responder, ending: str) -> bytes:
    """Download the clicked message's file whose name ends like this. Return b"" if it has none."""
    message = responder.interaction.message
    for file in message.attachments if message else []:
        if file.filename.endswith(ending):
            return await _download(file)
    return b""


async def _download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except UNDELIVERED:
        raise Refusal("Discord did not hand over that file. Attach it again.") from None
