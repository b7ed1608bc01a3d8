"""The `/bestiary` commands."""

import functools
from typing import Any

import discord
from discord.ext import commands
from msgspec.structs import replace

from bot.cogs.fight.stock_offers import stock_offers
from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, click, slash
from bot.cogs.framework.options import suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.library.base import FORMAT_OPTION, file_beside_button, uploaded_file
from bot.cogs.library.sheets import PARTIAL, SHEET_OPTIONS, TRAITS, SheetFeature
from bot.importers import sheet_files, stock
from bot.importers.sheet_files import ArmorClassOption, HitDiceOption
from bot.importers.starter_sets import starter_sets
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.library import edits, importing, saved_sheets
from bot.services.library.library import FileFormat
from bot.storage.database import Database
from bot.ui.fight.suggestions import Filled, Offer
from bot.ui.kit.choices import key_of
from bot.ui.kit.refusals import refusal
from bot.ui.library import cards, imports

_ENTRY = About("An entry in your bestiary", suggest(shared.bestiary))
_OR_STOCK = About("An entry of yours, or Ogre (stock)", suggest(shared.bestiary, stock_offers))


async def _weapons_of_entry(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    if "name" not in filled:
        return []
    card = await saved_sheets.show(database, saved_sheets.bestiary(caller), filled["name"])
    return [(weapon.name, "carried") for weapon in card.character.sheet.weapons]


class Bestiary(SheetFeature, commands.GroupCog, group_name="bestiary"):
    """Your saved NPCs on this server"""

    library = saved_sheets.BestiaryLibrary

    @slash(
        "Save an NPC, or change the one of that name",
        {"name": About("Its name", suggest(shared.bestiary)), **SHEET_OPTIONS},
        private=True,
    )
    async def save(self, responder: Responder, name: str, **sheet: Any) -> None:
        card = await saved_sheets.save(self.database, self.library(responder.caller), name, sheet)
        if card.before:
            await responder.send(await self.changed(responder, card, sheet))
        else:
            news = "Saved. /fight add brings it into a fight by its name."
            await responder.send(await self.card(responder, card, news))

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
            message = imports.reply(outcome, await self.system(responder))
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
            **TRAITS,
        },
        private=True,
    )
    async def weapon(
        self, responder: Responder, name: str, weapon: str, remove: bool = False, **traits: Any
    ) -> None:
        edit = edits.of_weapon({"weapon": weapon, **traits}, remove, pc=False)
        card = await saved_sheets.edit(self.database, self.library(responder.caller), name, edit)
        await responder.send(await self.changed(responder, card, traits))

    @slash("See an entry or a stock monster; only you do", {"name": _OR_STOCK}, private=True)
    async def show(self, responder: Responder, name: str) -> None:
        library = self.library(responder.caller)
        card = await saved_sheets.entry_or_stock(self.database, library, name)
        await responder.send(await self.card(responder, card))

    @click(cards.WHOLE_SHEET, private=True)
    async def whole_sheet(
        self, responder: Responder, sheet_id: int, key: str, was_private: int
    ) -> None:
        """Show a card for all systems. The button of a public card does not show the notes."""
        if sheet_id:
            async with self.database.read() as connection:
                card = await saved_sheets.card_by_id(connection, sheet_id)
        else:
            named = (name for name in stock.entries() if key_of(name) == key)
            card = next((saved_sheets.Card(stock.monster(name)) for name in named), None)
        if card is None:
            raise Refusal("That sheet has been deleted.")
        await responder.send(replace(cards.card(card, private=bool(was_private)), private=True))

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
            "partial": PARTIAL,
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
            offer = cards.starter_offer(starter_sets())
            offer.rows.append(imports.own_monster_buttons())
            await responder.send(offer)

    @click(imports.UPLOAD, private=True)
    async def upload(self, responder: Responder) -> None:
        if file := await uploaded_file(responder, imports.UPLOAD, "Import monsters"):
            await self.import_sheets(responder, file, partial=False)

    @click(cards.STARTER, private=True)
    async def starter(self, responder: Responder, system: str) -> None:
        library = self.library(responder.caller)
        added = await library.save_missing(self.database, starter_sets()[system])
        outcome = importing.Outcome(library.kind, sheet_files.Imported(added))
        await self.send_imported(responder, outcome)

    @slash("Your whole bestiary as a file", FORMAT_OPTION, private=True)
    async def export(self, responder: Responder, format: FileFormat = "json") -> None:
        await self.send_export(responder, self.library(responder.caller), format)
