"""The options and the steps that `/character` and `/bestiary` share."""

import functools
from collections.abc import Collection, Sequence
from typing import Any

import discord

from bot.cogs.framework.feature import About
from bot.cogs.framework.options import ALL_SHEET
from bot.cogs.framework.responder import Responder
from bot.cogs.library.base import LibraryFeature
from bot.importers import sheet_files
from bot.rules.sheets.options import WEAPON_OPTIONS
from bot.rules.sheets.sheet import Character
from bot.services.library import creating, importing
from bot.services.library.saved_sheets import Card, SheetLibrary
from bot.ui.kit.message import Message, rows_of
from bot.ui.library import cards, characters, imports

PARTIAL = "Save the rows that can be read, even if others cannot"
SHEET_OPTIONS = {
    **ALL_SHEET,
    "stats": About(
        "A stat line, as in AC 5, HD 2, Dam 2-8, ML 8; or options by name, as in system armor",
        kind=str,
    ),
}
TRAITS = {option: ALL_SHEET[option] for option in WEAPON_OPTIONS[1:]}


class SheetFeature(LibraryFeature):
    library: type[SheetLibrary]

    async def send_list(self, responder: Responder, library: SheetLibrary, page: int = 1) -> None:
        contents = await library.browse(self.database)
        await responder.replace(
            cards.list_page(library, contents, page, await self.system(responder))
        )

    async def card(
        self, responder: Responder, saved: Card, news: str = "", *, private: bool = True
    ) -> Message:
        return cards.card(saved, news, private=private, system=await self.system(responder))

    async def changed(
        self, responder: Responder, saved: Card, typed: Collection[str] = ()
    ) -> Message:
        return cards.changed(saved, await self.system(responder), typed)

    async def import_sheets(
        self, responder: Responder, file: discord.Attachment, partial: bool, **options: Any
    ) -> None:
        library = self.library(responder.caller)
        read = functools.partial(sheet_files.read, pc=library.kind == "character", **options)
        found = await self.read_file(responder, file, read)
        outcome = await importing.save(self.database, library, found, partial=partial)
        await self.send_imported(responder, outcome)

    async def send_imported(self, responder: Responder, outcome: importing.Outcome) -> None:
        message = imports.reply(outcome, await self.system(responder))
        if outcome.saved and outcome.kind == "character":
            await self.offer_party(responder, message, outcome.found.characters)
        await responder.send(message)

    async def offer_party(
        self, responder: Responder, message: Message, new: Sequence[Character]
    ) -> None:
        """Add buttons that bring these characters into the channel's party, if it has one."""
        if await creating.has_party(self.database, responder.caller):
            message.rows += rows_of(characters.join_buttons(new))
