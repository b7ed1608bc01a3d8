"""The `/table` commands."""

import asyncio
import functools

import discord
from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.cogs.fight.encounters import with_foes
from bot.cogs.framework.feature import About, click, slash
from bot.cogs.framework.options import ROLLS, Bonus, suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.library.base import FORMAT_OPTION, LibraryFeature, file_beside_button, uploaded_file
from bot.importers.random_tables import reading
from bot.importers.random_tables.drafts import unusual_die
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.library.library import Contents, FileFormat
from bot.services.tables import rolling, saving
from bot.services.tables.library import TableLibrary
from bot.storage.database import Database
from bot.ui.kit.message import Button, File, Message, rows_of
from bot.ui.kit.offers import TYPED, Filled, Offer
from bot.ui.kit.refusals import refusal
from bot.ui.library.contents import exported
from bot.ui.tables import cards, results

_SHARING = {"True": True, "False": False, "None": None}


async def rollable(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    page = await TableLibrary(caller).page(database, typed=filled[TYPED])
    return [(owned.table.name, cards.about(owned, caller.user_id)) for owned in page.tables]


async def _own(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    tables = await TableLibrary(caller).search(database, filled[TYPED], 25)
    return [(table.name, table.die) for table in tables]


class Tables(LibraryFeature, commands.GroupCog, group_name="table"):
    """Your random tables on this server"""

    @slash(
        "Roll on a table",
        {
            "name": About("Your own, a shared one or a built-in one", suggest(rollable)),
            "times": "How many times",
            "bonus": "Added to the table's die; a total past either end gives that end's row",
            "secret": "Only you see it, until you reveal it",
            "rolls": ROLLS,
        },
        private=True,
    )
    async def roll(
        self,
        responder: Responder,
        name: str,
        times: app_commands.Range[int, 1, rolling.MOST_ROLLS] = 1,
        bonus: Bonus = 0,
        secret: bool = False,
        rolls: str | None = None,
    ) -> None:
        responder.private, caller = secret, responder.caller
        async with self.database.read() as connection:
            owned = await TableLibrary(caller).to_roll(connection, name)
            roll = await rolling.roll(connection, self.dice, caller, owned, times, bonus, rolls)
        message = await with_foes(self.database, caller, roll, results.rolled(roll, private=secret))
        if secret:
            message.rows.append([results.REVEAL.button("Reveal")])
        await responder.send(message)

    @click(results.REVEAL)
    async def reveal(self, responder: Responder) -> None:
        """Show a secret result to all. The buttons that lead to a fight move with it."""
        hidden = responder.interaction.message
        if hidden is None or not self.dispatcher.first_time(hidden.id):
            raise Refusal("That roll has already been revealed.")
        buttons = [
            Button(item.label or "", item.custom_id or "")
            for item in discord.ui.View.from_message(hidden).children
            if isinstance(item, discord.ui.Button) and item.custom_id != results.REVEAL.address()
        ]
        whole = await file_beside_button(responder, results.WHOLE)
        files = [File(results.WHOLE, whole)] if whole else []
        await responder.retire_controls()
        await responder.send(Message(hidden.content, rows=rows_of(buttons), files=files))

    @slash(
        "Save a table; without rows, a form opens",
        {
            "name": About("Its name; this replaces one of yours with that name", suggest(_own)),
            "rows": "Parted by ; as in 1-3 2d4 goblins; 4-5 nothing; 6 [Another Table]",
            "shared": "Let anyone on this server roll it, but not read it",
            "die": "Such as 2d6 or d66; by default it follows from the name or the rows",
        },
        private=True,
    )
    async def save(
        self,
        responder: Responder,
        name: str = "",
        rows: str = "",
        shared: bool | None = None,
        die: str = "",
    ) -> None:
        if name and rows:
            await self._save_typed(responder, name, rows, str(shared), die)
            return
        old = await saving.own_table(self.database, TableLibrary(responder.caller), name)
        if old and shared is not None and not die:
            await self._save_one(responder, reading.Found([replace(old, shared=shared)]))
        else:
            rows = cards.as_typed(old) if old else rows[:4000]
            die = die or (unusual_die(old) if old else "")
            await responder.show(cards.form(name, rows, str(shared), die))

    @click(cards.FORM, private=True)
    async def save_form(self, responder: Responder, shared: str) -> None:
        name, rows, die = (responder.form_values.get(key, "") for key in ("name", "rows", "die"))
        await self._save_typed(responder, name, rows, shared, die)

    @click(cards.CORRECT, private=True)
    async def correct(self, responder: Responder, shared: str) -> None:
        typed = (await file_beside_button(responder, cards.TYPED)).decode() or "\n\n"
        name, die, rows = typed.split("\n", 2)
        await responder.show(cards.form(name, rows, shared, die))

    @slash(
        "See a table's rows and their chances, or without a name the list",
        {"name": About("Your own, or a built-in one", suggest(rollable))},
        private=True,
    )
    async def show(self, responder: Responder, name: str | None = None) -> None:
        if name:
            owned = await TableLibrary(responder.caller).to_read(self.database, name)
            await responder.send(cards.shown(owned))
        else:
            await self.turn_list_page(responder, 1)

    @click(cards.LIST_PAGE, private=True)
    async def turn_list_page(self, responder: Responder, number: int) -> None:
        page = await TableLibrary(responder.caller).page(self.database, number)
        await responder.replace(cards.listing(page, responder.caller.user_id))

    @click(cards.ROWS_PAGE, private=True)
    async def turn_rows_page(self, responder: Responder, table_id: int, page: int) -> None:
        async with self.database.read() as connection:
            owned = await TableLibrary(responder.caller).by_id(connection, table_id)
        if owned is None or owned.owner != responder.caller.user_id:
            raise Refusal("That table has been deleted. /table show lists the others.")
        await responder.replace(cards.shown(owned, page))

    @slash(
        "Save all the tables in a file",
        {
            "file": "Markdown, plain text, CSV, .xlsx, a Foundry RollTable or an export",
            "partial": "Save the tables that can be read, even if others cannot",
        },
        name="import",
        private=True,
    )
    async def import_file(
        self, responder: Responder, file: discord.Attachment, partial: bool = False
    ) -> None:
        await self._import(responder, file, partial)

    @click(cards.UPLOAD, private=True)
    async def upload(self, responder: Responder) -> None:
        if file := await uploaded_file(responder, cards.UPLOAD, "Import tables"):
            await self._import(responder, file, partial=False)

    async def _import(self, responder: Responder, file: discord.Attachment, partial: bool) -> None:
        read = functools.partial(reading.read_file, file.filename)
        found, library = await self.read_file(responder, file, read), TableLibrary(responder.caller)
        if found.problems and not (partial and found.tables):
            await responder.send(
                cards.not_imported(found, library.write_file(found.tables, "json"))
            )
        else:
            await responder.send(cards.imported(await saving.save(self.database, library, found)))

    @click(cards.SAVE_READABLE, private=True)
    async def save_readable(self, responder: Responder) -> None:
        if not (data := await file_beside_button(responder, cards.READABLE)):
            raise Refusal("The file that this button saves is gone. Import yours again.")
        found = await self.in_worker(responder, functools.partial(reading.read_offered, data))
        saved = await saving.save(self.database, TableLibrary(responder.caller), found)
        await responder.replace(cards.imported(saved))

    @slash(
        "All your tables as a file",
        {**FORMAT_OPTION, "name": About("Only this table", suggest(_own))},
        private=True,
    )
    async def export(
        self, responder: Responder, format: FileFormat = "json", name: str | None = None
    ) -> None:
        library = TableLibrary(responder.caller)
        if name:
            table = (await library.to_read(self.database, name)).table
            data = await asyncio.to_thread(library.write_file, [table], format)
            await responder.send(exported(library, Contents(items=[table]), format, data))
        else:
            await library.require_exportable(self.database, responder.interaction.filesize_limit)
            await self.send_export(responder, library, format)

    @slash("Delete a table", {"name": About("A table of yours", suggest(_own))}, private=True)
    async def delete(self, responder: Responder, name: str) -> None:
        await self.delete_item(responder, TableLibrary(responder.caller), name)

    async def _save_typed(
        self, responder: Responder, name: str, rows: str, shared: str, die: str
    ) -> None:
        try:
            found = reading.read_typed(name, rows, die)
        except Refusal as reason:
            message = refusal(f"The table was not saved. {reason}")
            await responder.send(cards.correctable(message, name, rows, shared, die))
        else:
            found.tables[0].shared = _SHARING[shared]
            await self._save_one(responder, found)

    async def _save_one(self, responder: Responder, found: reading.Found) -> None:
        saved = await saving.save(self.database, TableLibrary(responder.caller), found)
        await responder.send(cards.saved_one(saved))
