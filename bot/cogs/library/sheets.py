"""The `/character` and `/bestiary` commands."""

import functools
from typing import Any

import discord
from discord.ext import commands

from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, click, slash
from bot.cogs.framework.options import ALL_SHEET, suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.library.base import FORMAT_OPTION, LibraryFeature, file_beside_button
from bot.importers import sheet_files
from bot.importers.sheet_files import ArmorClassOption, HitDiceOption
from bot.importers.starter_sets import starter_sets
from bot.refusal import Refusal
from bot.rules.sheets.options import WEAPON_OPTIONS
from bot.services.caller import Caller
from bot.services.library import importing, saved_sheets
from bot.services.library.library import FileFormat
from bot.services.library.saved_sheets import SheetLibrary
from bot.storage.database import Database
from bot.ui.fight.suggestions import Filled, Offer
from bot.ui.kit.refusals import refusal
from bot.ui.library import cards, imports

_CHARACTER = About("One of your characters", suggest(shared.characters))
_OR_ACTIVE = About("One of your characters; by default the active one", suggest(shared.characters))
_ENTRY = About("An entry in your bestiary", suggest(shared.bestiary))
_PARTIAL = "Save the rows that can be read, even if others cannot"
_SHEET = {
    **ALL_SHEET,
    "stats": About(
        "A stat line, as in AC 5, HD 2, Dam 2-8, ML 8; or options by name, as in system armor",
        kind=str,
    ),
}
_TRAITS = {option: ALL_SHEET[option] for option in WEAPON_OPTIONS[1:]}


async def _weapons_of_entry(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    if "name" not in filled:
        return []
    card = await saved_sheets.show(database, saved_sheets.bestiary(caller), filled["name"])
    return [(weapon.name, "carried") for weapon in card.character.sheet.weapons]


class _SheetFeature(LibraryFeature):
    """The steps that `/character` and `/bestiary` share."""

    library: type[SheetLibrary]

    async def send_list(self, responder: Responder, library: SheetLibrary, page: int = 1) -> None:
        await responder.replace(cards.list_page(library, await library.browse(self.database), page))

    async def change_weapon(
        self, responder: Responder, name: str | None, typed: dict[str, Any], remove: bool
    ) -> None:
        library = self.library(responder.caller)
        card = await saved_sheets.change_weapon(self.database, library, name, typed, remove)
        await responder.send(cards.changed(card))

    async def import_sheets(
        self, responder: Responder, file: discord.Attachment, partial: bool, **options: Any
    ) -> None:
        library = self.library(responder.caller)
        read = functools.partial(sheet_files.read, pc=library.kind == "character", **options)
        found = await self.read_file(responder, file, read)
        outcome = await importing.save(self.database, library, found, partial=partial)
        await responder.send(imports.reply(outcome))


class Characters(_SheetFeature, commands.GroupCog, group_name="character"):
    """Your saved characters on this server"""

    library = saved_sheets.CharacterLibrary

    @slash(
        "Save a new character, who becomes your active one",
        {"name": "Their name", **_SHEET},
        private=True,
    )
    async def create(self, responder: Responder, name: str, **sheet: Any) -> None:
        card = await saved_sheets.create(self.database, self.library(responder.caller), name, sheet)
        await responder.send(cards.card(card, "Saved. /join brings them into a fight."))

    @slash(
        "Change a saved character",
        {"name": _OR_ACTIVE, "rename": "A new name", **_SHEET},
        private=True,
    )
    async def edit(
        self, responder: Responder, name: str | None = None, rename: str | None = None, **sheet: Any
    ) -> None:
        library = self.library(responder.caller)
        card = await saved_sheets.edit(self.database, library, name, rename, sheet)
        await responder.send(cards.changed(card))

    @slash(
        "Give a saved character another weapon, change one, or take one away",
        {
            "weapon": About(
                "Any name will do", suggest(shared.saved_weapons, shared.known_weapons)
            ),
            "name": _OR_ACTIVE,
            "remove": "Take it away instead",
            **_TRAITS,
        },
        private=True,
    )
    async def weapon(
        self,
        responder: Responder,
        weapon: str,
        name: str | None = None,
        remove: bool = False,
        **traits: Any,
    ) -> None:
        await self.change_weapon(responder, name, {"weapon": weapon, **traits}, remove)

    @slash("Show a character's sheet to the channel", {"name": _OR_ACTIVE})
    async def show(self, responder: Responder, name: str | None = None) -> None:
        card = await saved_sheets.show(self.database, self.library(responder.caller), name)
        await responder.send(cards.card(card, private=False))

    @slash("List your characters", name="list", private=True)
    async def list_all(self, responder: Responder) -> None:
        await self.send_list(responder, self.library(responder.caller))

    @click(cards.PAGE, private=True)
    async def turn_page(self, responder: Responder, kind: str, page: int) -> None:
        await self.send_list(responder, saved_sheets.BY_KIND[kind](responder.caller), page)

    @slash("Make a character your active one", {"name": _CHARACTER}, private=True)
    async def use(self, responder: Responder, name: str) -> None:
        card = await saved_sheets.use(self.database, self.library(responder.caller), name)
        await responder.send(cards.card(card, "This is now your active character."))

    @slash("Delete a saved character", {"name": _CHARACTER}, private=True)
    async def delete(self, responder: Responder, name: str) -> None:
        await self.delete_item(responder, self.library(responder.caller), name)

    @slash(
        "Save characters from a file",
        {
            "file": "JSON from an export, or a CSV or .xlsx table with a column headed name",
            "partial": _PARTIAL,
        },
        name="import",
        private=True,
    )
    async def import_file(
        self, responder: Responder, file: discord.Attachment, partial: bool = False
    ) -> None:
        await self.import_sheets(responder, file, partial)

    @click(imports.ACCEPT_OFFER, private=True)
    async def accept_offer(
        self, responder: Responder, kind: str, file_hash: str, fingerprint: str
    ) -> None:
        data = await file_beside_button(responder, ".json")
        if importing.short_hash(data) != file_hash:
            raise Refusal("The file that this button saves is gone. Import yours again.")
        batch = await self.in_worker(responder, functools.partial(sheet_files.read_prepared, data))
        library = saved_sheets.BY_KIND[kind](responder.caller)
        outcome = await importing.accept_offer(self.database, library, batch, fingerprint)
        await responder.send(imports.reply(outcome))

    @slash("All your characters as a file", FORMAT_OPTION, private=True)
    async def export(self, responder: Responder, format: FileFormat = "json") -> None:
        await self.send_export(responder, self.library(responder.caller), format)


class Bestiary(_SheetFeature, commands.GroupCog, group_name="bestiary"):
    """Your saved NPCs on this server"""

    library = saved_sheets.BestiaryLibrary

    @slash(
        "Save an NPC, or change the one of that name",
        {"name": About("Its name", suggest(shared.bestiary)), **_SHEET},
        private=True,
    )
    async def save(self, responder: Responder, name: str, **sheet: Any) -> None:
        card = await saved_sheets.save(self.database, self.library(responder.caller), name, sheet)
        await responder.send(
            cards.card(card, "Saved. /fight add brings it into a fight by its name.")
        )

    @slash("Save NPCs from stat blocks, pasted into a form", private=True)
    async def paste(self, responder: Responder) -> None:
        await responder.show(imports.paste_form())

    @click(imports.PASTE_FORM, private=True)
    async def save_pasted(self, responder: Responder) -> None:
        text = responder.form_values.get("blocks", "")
        try:
            job = functools.partial(sheet_files.read_pasted, text)
            found = await self.in_worker(responder, job)
            outcome = await importing.save(self.database, self.library(responder.caller), found)
        except Refusal as reason:
            await responder.send(imports.correctable(refusal(reason), text))
        else:
            message = imports.reply(outcome)
            await responder.send(message if outcome.saved else imports.correctable(message, text))

    @click(imports.CORRECT, private=True)
    async def correct_pasted(self, responder: Responder) -> None:
        pasted = await file_beside_button(responder, imports.PASTED)
        await responder.show(imports.paste_form(pasted.decode() or None))

    @slash(
        "Give an entry another weapon, change one, or take one away",
        {
            "name": _ENTRY,
            "weapon": About("Any name will do", suggest(_weapons_of_entry, shared.known_weapons)),
            "remove": "Take it away instead",
            **_TRAITS,
        },
        private=True,
    )
    async def weapon(
        self, responder: Responder, name: str, weapon: str, remove: bool = False, **traits: Any
    ) -> None:
        await self.change_weapon(responder, name, {"weapon": weapon, **traits}, remove)

    @slash("See an entry; only you do", {"name": _ENTRY}, private=True)
    async def show(self, responder: Responder, name: str) -> None:
        card = await saved_sheets.show(self.database, self.library(responder.caller), name)
        await responder.send(cards.card(card))

    @slash("List your bestiary", name="list", private=True)
    async def list_all(self, responder: Responder) -> None:
        await self.send_list(responder, self.library(responder.caller))

    @slash("Delete an entry", {"name": _ENTRY}, private=True)
    async def delete(self, responder: Responder, name: str) -> None:
        await self.delete_item(responder, self.library(responder.caller), name)

    @slash(
        "Save NPCs from a file, or without one a starter set",
        {
            "file": "CSV, .xlsx, JSON, Markdown or text: an export, or another game's monsters",
            "partial": _PARTIAL,
            "ac": "Which way its armor class runs; by default as most rows suggest",
            "hd": "Whether its hd is the size of a die, or a count of dice",
        },
        name="import",
        private=True,
    )
    async def import_file(
        self,
        responder: Responder,
        file: discord.Attachment | None = None,
        partial: bool = False,
        ac: ArmorClassOption | None = None,
        hd: HitDiceOption | None = None,
    ) -> None:
        if file:
            await self.import_sheets(responder, file, partial, ac=ac, hd=hd)
        else:
            await responder.send(cards.starter_offer(starter_sets()))

    @click(cards.STARTER, private=True)
    async def starter(self, responder: Responder, system: str) -> None:
        library = self.library(responder.caller)
        added = await library.save_missing(self.database, starter_sets()[system])
        outcome = importing.Outcome(library.kind, sheet_files.Imported(added))
        await responder.send(imports.reply(outcome))

    @slash("Your whole bestiary as a file", FORMAT_OPTION, private=True)
    async def export(self, responder: Responder, format: FileFormat = "json") -> None:
        await self.send_export(responder, self.library(responder.caller), format)
