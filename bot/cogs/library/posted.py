"""The command "Add to bestiary", which Discord offers when a message is right-clicked."""

from collections.abc import Iterator
from functools import partial

import discord
from discord import app_commands

from bot.cogs.framework.dispatcher import Dispatcher
from bot.cogs.framework.responder import Responder
from bot.cogs.library.base import LibraryFeature, download
from bot.importers import posted
from bot.services.library import importing, saved_sheets
from bot.ui.library import imports

_MEDIA = ("image/", "video/", "audio/")


class PostedMonsters(LibraryFeature):
    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__(dispatcher)
        self.command = app_commands.ContextMenu(name="Add to bestiary", callback=self._chosen)

    async def _chosen(self, interaction: discord.Interaction, message: discord.Message) -> None:
        await self.dispatcher.serve(interaction, partial(self._add, message), private=True)

    async def _add(self, message: discord.Message, responder: Responder) -> None:
        # A forwarded message has its content in a snapshot.
        post = message.message_snapshots[0] if message.message_snapshots else message
        text = "\n\n".join([post.content, *("\n".join(_lines(embed)) for embed in post.embeds)])
        files = [
            (file.filename, await download(file))
            for file in post.attachments
            if not (file.content_type or "").startswith(_MEDIA)
        ]
        found = await self.in_worker(responder, partial(posted.read, text, files))
        outcome = await importing.save(
            self.database, saved_sheets.bestiary(responder.caller), found
        )
        await responder.send(imports.reply(outcome, await self.system(responder)))


def _lines(embed: discord.Embed) -> Iterator[str]:
    if title := embed.title or embed.author.name:
        yield f"# {title}"
    yield embed.description or ""
    for field in embed.fields:
        # A field without a name has an invisible character there.
        name = (field.name or "").strip("\u200b *_:")
        yield f"{name}: {field.value}" if name else field.value or ""
