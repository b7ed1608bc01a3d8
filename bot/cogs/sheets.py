"""`/character` and `/bestiary`"""

import asyncio
from typing import Any, Literal

import discord
from discord.ext import commands

from bot.bestiary import sheet_files, spreadsheets
from bot.bestiary.foreign import ArmorClassOption, HitDiceOption
from bot.bestiary.starter_sets import starter_sets
from bot.cogs import options as shared
from bot.cogs.feature import About, Feature, click, slash
from bot.cogs.options import ALL_SHEET, suggest
from bot.cogs.visit import UNDELIVERED, Visit
from bot.refusal import Refusal
from bot.rules.sheets.options import WEAPON_OPTIONS
from bot.services import importing, shelves
from bot.services.caller import Caller
from bot.services.shelves import Shelf
from bot.storage.database import Database
from bot.ui import cards, imports
from bot.ui.message import File, Message
from bot.ui.refusals import refusal
from bot.ui.suggestions import Filled, Offer
from bot.ui.text import bold, counted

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
    card = await shelves.show(database, shelves.bestiary(caller), filled["name"])
    return [(weapon.name, "carried") for weapon in card.character.sheet.weapons]


class Characters(Feature, commands.GroupCog, group_name="character"):
    """Your saved characters on this server"""

    @slash(
        "Save a new character, who becomes your active one",
        {"name": "Their name", **_SHEET},
        private=True,
    )
    async def create(self, visit: Visit, name: str, **sheet: Any) -> None:
        card = await shelves.create(self.database, shelves.characters(visit.caller), name, sheet)
        await visit.send(cards.card(card, "Saved. /join brings them into a fight."))

    @slash(
        "Change a saved character",
        {"name": _OR_ACTIVE, "rename": "A new name", **_SHEET},
        private=True,
    )
    async def edit(
        self, visit: Visit, name: str | None = None, rename: str | None = None, **sheet: Any
    ) -> None:
        shelf = shelves.characters(visit.caller)
        await visit.send(
            cards.changed(await shelves.edit(self.database, shelf, name, rename, sheet))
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
        visit: Visit,
        weapon: str,
        name: str | None = None,
        remove: bool = False,
        **traits: Any,
    ) -> None:
        shelf, typed = shelves.characters(visit.caller), {"weapon": weapon, **traits}
        await visit.send(
            cards.changed(await shelves.arm(self.database, shelf, name, typed, remove))
        )

    @slash("Show a character's sheet to the channel", {"name": _OR_ACTIVE})
    async def show(self, visit: Visit, name: str | None = None) -> None:
        card = await shelves.show(self.database, shelves.characters(visit.caller), name)
        await visit.send(cards.card(card, private=False))

    @slash("List your characters", name="list", private=True)
    async def list_all(self, visit: Visit) -> None:
        await self.turn_page(visit, "character", "1")

    @click("shelf", private=True)
    async def turn_page(self, visit: Visit, kind: str, page: str) -> None:
        shelf = Shelf(visit.caller.guild_id, visit.caller.user_id, kind)
        await visit.replace(
            cards.shelf(await shelves.browse(self.database, shelf), kind, int(page))
        )

    @slash("Make a character your active one", {"name": _CHARACTER}, private=True)
    async def use(self, visit: Visit, name: str) -> None:
        card = await shelves.use(self.database, shelves.characters(visit.caller), name)
        await visit.send(cards.card(card, "This is now your active character."))

    @slash("Delete a saved character", {"name": _CHARACTER}, private=True)
    async def delete(self, visit: Visit, name: str) -> None:
        await _delete(self.database, visit, shelves.characters(visit.caller), name)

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
        self, visit: Visit, file: discord.Attachment, partial: bool = False
    ) -> None:
        await _import(self.database, visit, shelves.characters(visit.caller), file, partial)

    @click("stock", private=True)
    async def take_offer(self, visit: Visit, kind: str, digest: str, fingerprint: str) -> None:
        message = visit.interaction.message
        files = (
            [it for it in message.attachments if it.filename.endswith(".json")] if message else []
        )
        data = await _download(files[0]) if files else b""
        shelf = Shelf(visit.caller.guild_id, visit.caller.user_id, kind)
        taken = await importing.take_offer(self.database, shelf, data, digest, fingerprint)
        await visit.send(imports.reply(taken))

    @slash("All your characters as a file", _FORMAT, private=True)
    async def export(self, visit: Visit, format: Format = "json") -> None:
        await _export(self.database, visit, shelves.characters(visit.caller), format)


class Bestiary(Feature, commands.GroupCog, group_name="bestiary"):
    """Your saved NPCs on this server"""

    @slash(
        "Save an NPC, or change the one of that name",
        {"name": About("Its name", suggest(shared.bestiary)), **_SHEET},
        private=True,
    )
    async def save(self, visit: Visit, name: str, **sheet: Any) -> None:
        card = await shelves.save(self.database, shelves.bestiary(visit.caller), name, sheet)
        await visit.send(cards.card(card, "Saved. /fight add brings it into a fight by its name."))

    @slash("Save NPCs from stat blocks, pasted into a form", private=True)
    async def paste(self, visit: Visit) -> None:
        await visit.show(imports.paste_form())

    @click("pasted", private=True)
    async def pasted(self, visit: Visit) -> None:
        form: Any = visit.interaction.data
        text = form["components"][0]["component"]["value"]
        try:
            found = await asyncio.to_thread(sheet_files.read_pasted, text)
            taken = await importing.take(self.database, shelves.bestiary(visit.caller), found)
        except Refusal as reason:
            await visit.send(imports.correctable(refusal(reason), text))
        else:
            message = imports.reply(taken)
            await visit.send(message if taken.saved else imports.correctable(message, text))

    @click("repaste", private=True)
    async def repaste(self, visit: Visit) -> None:
        message = visit.interaction.message
        kept = (
            [it for it in message.attachments if it.filename == imports.PASTED] if message else []
        )
        text = (await _download(kept[0])).decode() if kept else None
        await visit.show(imports.paste_form(text))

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
        self, visit: Visit, name: str, weapon: str, remove: bool = False, **traits: Any
    ) -> None:
        shelf, typed = shelves.bestiary(visit.caller), {"weapon": weapon, **traits}
        await visit.send(
            cards.changed(await shelves.arm(self.database, shelf, name, typed, remove))
        )

    @slash("See an entry; only you do", {"name": _ENTRY}, private=True)
    async def show(self, visit: Visit, name: str) -> None:
        card = await shelves.show(self.database, shelves.bestiary(visit.caller), name)
        await visit.send(cards.card(card))

    @slash("List your bestiary", name="list", private=True)
    async def list_all(self, visit: Visit) -> None:
        entries = await shelves.browse(self.database, shelves.bestiary(visit.caller))
        await visit.send(cards.shelf(entries, "bestiary"))

    @slash("Delete an entry", {"name": _ENTRY}, private=True)
    async def delete(self, visit: Visit, name: str) -> None:
        await _delete(self.database, visit, shelves.bestiary(visit.caller), name)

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
        visit: Visit,
        file: discord.Attachment | None = None,
        partial: bool = False,
        ac: ArmorClassOption | None = None,
        hd: HitDiceOption | None = None,
    ) -> None:
        if file:
            shelf = shelves.bestiary(visit.caller)
            await _import(self.database, visit, shelf, file, partial, ac=ac, hd=hd)
        else:
            await visit.send(cards.starter_offer(starter_sets()))

    @click("starter", private=True)
    async def starter(self, visit: Visit, system: str) -> None:
        shelf, foes = shelves.bestiary(visit.caller), starter_sets()[system]
        added = await shelves.stock_missing(self.database, shelf, foes)
        await visit.send(imports.reply(importing.Taken(shelf.kind, sheet_files.Imported(added))))

    @slash("Your whole bestiary as a file", _FORMAT, private=True)
    async def export(self, visit: Visit, format: Format = "json") -> None:
        await _export(self.database, visit, shelves.bestiary(visit.caller), format)


async def _delete(database: Database, visit: Visit, shelf: Shelf, name: str) -> None:
    gone = (await shelves.delete(database, shelf, name)).character
    text = f"Deleted {bold(gone.name)}. If that was a slip, /{shelf.kind} import takes this file."
    file = File("deleted.json", sheet_files.write([gone], "json"))
    await visit.send(Message(text, files=[file], private=True))


async def _download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except UNDELIVERED:
        raise Refusal("Discord did not hand over that file. Attach it again.") from None


async def _import(
    database: Database,
    visit: Visit,
    shelf: Shelf,
    file: discord.Attachment,
    partial: bool,
    **how: Any,
) -> None:
    spreadsheets.require_small(file.size)
    data = await _download(file)
    found = await asyncio.to_thread(sheet_files.read, data, pc=shelf.kind == "character", **how)
    await visit.send(imports.reply(await importing.take(database, shelf, found, partial=partial)))


async def _export(database: Database, visit: Visit, shelf: Shelf, kind: Format) -> None:
    saved = sorted(await shelves.browse(database, shelf), key=lambda card: not card.active)
    if not saved:
        raise Refusal(f"There is nothing to export. /{shelf.kind} list shows what is saved here.")
    data = await asyncio.to_thread(sheet_files.write, [card.character for card in saved], kind)
    text = f"{counted(len(saved), 'sheet')}. /{shelf.kind} import reads this file back"
    text += (
        ", once it is split into parts of 1 MB." if len(data) > spreadsheets.LARGEST_FILE else "."
    )
    await visit.send(Message(text, files=[File(f"{shelf.kind}.{kind}", data)], private=True))
