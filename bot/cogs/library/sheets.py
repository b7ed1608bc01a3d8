"""`/character` and `/bestiary`"""

import asyncio
from typing import Any, Literal

import discord
from discord.ext import commands

from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.options import ALL_SHEET, suggest
from bot.cogs.framework.responder import UNDELIVERED, Responder
from bot.importers import sheet_files, spreadsheets
from bot.importers.formats.foreign import ArmorClassOption, HitDiceOption
from bot.importers.starter_sets import starter_sets
from bot.refusal import Refusal
from bot.rules.sheets.options import WEAPON_OPTIONS
from bot.services.caller import Caller
from bot.services.library import importing, saved_sheets
from bot.services.library.saved_sheets import Library
from bot.storage.database import Database
from bot.ui.fight.suggestions import Filled, Offer
from bot.ui.kit.message import File, Message
from bot.ui.kit.refusals import refusal
from bot.ui.kit.text import bold, counted
from bot.ui.library import cards, imports

Format = Literal["json", "csv"]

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
_FORMAT = {"format": "json, or csv for a spreadsheet"}


async def _entrys_weapons(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    if "name" not in filled:
        return []
    card = await saved_sheets.show(database, saved_sheets.bestiary(caller), filled["name"])
    return [(weapon.name, "carried") for weapon in card.character.sheet.weapons]


class Characters(Feature, commands.GroupCog, group_name="character"):
    """Your saved characters on this server"""

    @slash(
        "Save a new character, who becomes your active one",
        {"name": "Their name", **_SHEET},
        private=True,
    )
    async def create(self, responder: Responder, name: str, **sheet: Any) -> None:
        card = await saved_sheets.create(
            self.database, saved_sheets.characters(responder.caller), name, sheet
        )
        await responder.send(cards.card(card, "Saved. /join brings them into a fight."))

    @slash(
        "Change a saved character",
        {"name": _OR_ACTIVE, "rename": "A new name", **_SHEET},
        private=True,
    )
    async def edit(
        self, responder: Responder, name: str | None = None, rename: str | None = None, **sheet: Any
    ) -> None:
        library = saved_sheets.characters(responder.caller)
        await responder.send(
            cards.changed(await saved_sheets.edit(self.database, library, name, rename, sheet))
        )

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
        library, typed = saved_sheets.characters(responder.caller), {"weapon": weapon, **traits}
        await responder.send(
            cards.changed(await saved_sheets.arm(self.database, library, name, typed, remove))
        )

    @slash("Show a character's sheet to the channel", {"name": _OR_ACTIVE})
    async def show(self, responder: Responder, name: str | None = None) -> None:
        card = await saved_sheets.show(
            self.database, saved_sheets.characters(responder.caller), name
        )
        await responder.send(cards.card(card, private=False))

    @slash("List your characters", name="list", private=True)
    async def list_all(self, responder: Responder) -> None:
        await self.turn_page(responder, "character", "1")

    @click("shelf", private=True)
    async def turn_page(self, responder: Responder, kind: str, page: str) -> None:
        library = Library(responder.caller.guild_id, responder.caller.user_id, kind)
        await responder.replace(
            cards.shelf(await saved_sheets.browse(self.database, library), kind, int(page))
        )

    @slash("Make a character your active one", {"name": _CHARACTER}, private=True)
    async def use(self, responder: Responder, name: str) -> None:
        card = await saved_sheets.use(
            self.database, saved_sheets.characters(responder.caller), name
        )
        await responder.send(cards.card(card, "This is now your active character."))

    @slash("Delete a saved character", {"name": _CHARACTER}, private=True)
    async def delete(self, responder: Responder, name: str) -> None:
        await _delete(self.database, responder, saved_sheets.characters(responder.caller), name)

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
        await _import(
            self.database, responder, saved_sheets.characters(responder.caller), file, partial
        )

    @click("stock", private=True)
    async def take_offer(
        self, responder: Responder, kind: str, digest: str, fingerprint: str
    ) -> None:
        message = responder.interaction.message
        files = (
            [it for it in message.attachments if it.filename.endswith(".json")] if message else []
        )
        data = await _download(files[0]) if files else b""
        library = Library(responder.caller.guild_id, responder.caller.user_id, kind)
        taken = await importing.take_offer(self.database, library, data, digest, fingerprint)
        await responder.send(imports.reply(taken))

    @slash("All your characters as a file", _FORMAT, private=True)
    async def export(self, responder: Responder, format: Format = "json") -> None:
        await _export(self.database, responder, saved_sheets.characters(responder.caller), format)


class Bestiary(Feature, commands.GroupCog, group_name="bestiary"):
    """Your saved NPCs on this server"""

    @slash(
        "Save an NPC, or change the one of that name",
        {"name": About("Its name", suggest(shared.bestiary)), **_SHEET},
        private=True,
    )
    async def save(self, responder: Responder, name: str, **sheet: Any) -> None:
        card = await saved_sheets.save(
            self.database, saved_sheets.bestiary(responder.caller), name, sheet
        )
        await responder.send(
            cards.card(card, "Saved. /fight add brings it into a fight by its name.")
        )

    @slash("Save NPCs from stat blocks, pasted into a form", private=True)
    async def paste(self, responder: Responder) -> None:
        await responder.show(imports.paste_form())

    @click("pasted", private=True)
    async def pasted(self, responder: Responder) -> None:
        form: Any = responder.interaction.data
        text = form["components"][0]["component"]["value"]
        try:
            found = await asyncio.to_thread(sheet_files.read_pasted, text)
            taken = await importing.take(
                self.database, saved_sheets.bestiary(responder.caller), found
            )
        except Refusal as reason:
            await responder.send(imports.correctable(refusal(reason), text))
        else:
            message = imports.reply(taken)
            await responder.send(message if taken.saved else imports.correctable(message, text))

    @click("repaste", private=True)
    async def repaste(self, responder: Responder) -> None:
        message = responder.interaction.message
        kept = (
            [it for it in message.attachments if it.filename == imports.PASTED] if message else []
        )
        text = (await _download(kept[0])).decode() if kept else None
        await responder.show(imports.paste_form(text))

    @slash(
        "Give an entry another weapon, change one, or take one away",
        {
            "name": _ENTRY,
            "weapon": About("Any name will do", suggest(_entrys_weapons, shared.known_weapons)),
            "remove": "Take it away instead",
            **_TRAITS,
        },
        private=True,
    )
    async def weapon(
        self, responder: Responder, name: str, weapon: str, remove: bool = False, **traits: Any
    ) -> None:
        library, typed = saved_sheets.bestiary(responder.caller), {"weapon": weapon, **traits}
        await responder.send(
            cards.changed(await saved_sheets.arm(self.database, library, name, typed, remove))
        )

    @slash("See an entry; only you do", {"name": _ENTRY}, private=True)
    async def show(self, responder: Responder, name: str) -> None:
        card = await saved_sheets.show(self.database, saved_sheets.bestiary(responder.caller), name)
        await responder.send(cards.card(card))

    @slash("List your bestiary", name="list", private=True)
    async def list_all(self, responder: Responder) -> None:
        entries = await saved_sheets.browse(self.database, saved_sheets.bestiary(responder.caller))
        await responder.send(cards.shelf(entries, "bestiary"))

    @slash("Delete an entry", {"name": _ENTRY}, private=True)
    async def delete(self, responder: Responder, name: str) -> None:
        await _delete(self.database, responder, saved_sheets.bestiary(responder.caller), name)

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
            library = saved_sheets.bestiary(responder.caller)
            await _import(self.database, responder, library, file, partial, ac=ac, hd=hd)
        else:
            await responder.send(cards.starter_offer(starter_sets()))

    @click("starter", private=True)
    async def starter(self, responder: Responder, system: str) -> None:
        library, foes = saved_sheets.bestiary(responder.caller), starter_sets()[system]
        added = await saved_sheets.stock_missing(self.database, library, foes)
        await responder.send(
            imports.reply(importing.Taken(library.kind, sheet_files.Imported(added)))
        )

    @slash("Your whole bestiary as a file", _FORMAT, private=True)
    async def export(self, responder: Responder, format: Format = "json") -> None:
        await _export(self.database, responder, saved_sheets.bestiary(responder.caller), format)


async def _delete(database: Database, responder: Responder, library: Library, name: str) -> None:
    gone = (await saved_sheets.delete(database, library, name)).character
    text = f"Deleted {bold(gone.name)}. If that was a slip, /{library.kind} import takes this file."
    file = File("deleted.json", sheet_files.write([gone], "json"))
    await responder.send(Message(text, files=[file], private=True))


async def _download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except UNDELIVERED:
        raise Refusal("Discord did not hand over that file. Attach it again.") from None


async def _import(
    database: Database,
    responder: Responder,
    library: Library,
    file: discord.Attachment,
    partial: bool,
    **how: Any,
) -> None:
    spreadsheets.require_small(file.size)
    data = await _download(file)
    found = await asyncio.to_thread(sheet_files.read, data, pc=library.kind == "character", **how)
    await responder.send(
        imports.reply(await importing.take(database, library, found, partial=partial))
    )


async def _export(database: Database, responder: Responder, library: Library, kind: Format) -> None:
    saved = sorted(await saved_sheets.browse(database, library), key=lambda card: not card.active)
    if not saved:
        raise Refusal(f"There is nothing to export. /{library.kind} list shows what is saved here.")
    data = await asyncio.to_thread(sheet_files.write, [card.character for card in saved], kind)
    text = f"{counted(len(saved), 'sheet')}. /{library.kind} import reads this file back"
    text += (
        ", once it is split into parts of 1 MB." if len(data) > spreadsheets.LARGEST_FILE else "."
    )
    await responder.send(Message(text, files=[File(f"{library.kind}.{kind}", data)], private=True))
