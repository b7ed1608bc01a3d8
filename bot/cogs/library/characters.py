"""The `/character` commands."""

import functools
from typing import Any

import discord
from discord.ext import commands

from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, click, slash
from bot.cogs.framework.forms import correctable, reopen
from bot.cogs.framework.options import ROLLS, suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.library.base import FORMAT_OPTION, file_beside_button, uploaded_file
from bot.cogs.library.sheets import PARTIAL, SHEET_OPTIONS, TRAITS, SheetFeature
from bot.cogs.party.outcomes import post_outcome
from bot.importers import sheet_files
from bot.refusal import Refusal
from bot.rules.sheets.generating import Game
from bot.services.caller import Caller
from bot.services.library import changing, creating, edits, importing, saved_sheets
from bot.services.library.edits import Edit
from bot.services.library.library import FileFormat
from bot.services.party import parties
from bot.storage.database import Database
from bot.ui.fight.suggestions import Filled, Offer
from bot.ui.kit.choices import key_of
from bot.ui.kit.message import rows_of
from bot.ui.kit.refusals import refusal
from bot.ui.library import cards, characters, imports


async def members(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    """Offer a GM the party's members, each under a name that can mean nobody else."""
    return [(f"{name} (party)", "") for name in await changing.members_of_gm(database, caller)]


async def _card(database: Database, caller: Caller, name: str | None) -> saved_sheets.Card:
    if member := await changing.member_meant(database, caller, name):
        return await changing.show(database, member)
    return await saved_sheets.show(database, saved_sheets.characters(caller), name)


async def _weapons(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    sheet = (await _card(database, caller, filled.get("name"))).character.sheet
    return [(weapon.name, "carried") for weapon in sheet.weapons]


async def _skills(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return list((await _card(database, caller, filled.get("name"))).character.sheet.skills.items())


_CHARACTER = About("One of your characters", suggest(shared.characters))
_OR_MEMBER = About(
    "One of your characters, by default the active one; for a GM, also a member of the party",
    suggest(shared.characters, members),
)


class Characters(SheetFeature, commands.GroupCog, group_name="character"):
    """Your saved characters on this server"""

    library = saved_sheets.CharacterLibrary

    @slash(
        "Roll a new character of level 1, who becomes your active one",
        {
            "name": "Their name; without it, a form opens",
            "class": About("Any name will do (fighter)", SHEET_OPTIONS["class"].suggest, str),
            "game": "classic: 3d6 scores; dungeons: 2d6 modifiers, the default in armor",
            "rolls": ROLLS,
        },
    )
    async def generate(
        self,
        responder: Responder,
        name: str | None = None,
        game: Game | None = None,
        rolls: str | None = None,
        **others: Any,
    ) -> None:
        if name:
            await self._roll(responder, name, others.get("class"), game, rolls)
        else:
            game = game or await self._usual_game(responder)
            await responder.show(characters.generate_form(game, others.get("class"), rolls))

    @click(characters.NEW_CHARACTER, private=True)
    async def open_form(self, responder: Responder) -> None:
        await responder.show(characters.generate_form(await self._usual_game(responder)))

    @click(characters.GENERATE_FORM)
    async def submit_form(self, responder: Responder) -> None:
        typed = responder.form_values
        async with correctable(responder, characters.CORRECT_GENERATE.address()):
            details = typed.get("other", typed.get("class")), typed.get("game"), typed.get("rolls")
            await self._roll(responder, typed.get("name", ""), *details)

    @click(characters.CORRECT_GENERATE, private=True)
    async def correct_form(self, responder: Responder) -> None:
        await reopen(responder, characters.generate_form(await self._usual_game(responder)))

    async def _usual_game(self, responder: Responder) -> Game:
        return creating.usual_game(await creating.system_here(self.database, responder.caller))

    async def _roll(
        self,
        responder: Responder,
        name: str,
        class_name: str | None,
        game: str | None,
        rolls: str | None,
    ) -> None:
        rolled = await creating.roll_character(
            self.database, self.dice, responder.caller, name, class_name, game, rolls
        )
        message = characters.rolled(rolled)
        await self.offer_party(responder, message, [rolled.card.character])
        await responder.send(message)

    @click(characters.JOIN_PARTY)
    async def join_party(self, responder: Responder, key: str) -> None:
        await self.run(responder, parties.join, await self._own_name(responder, key))

    async def _own_name(self, responder: Responder, key: str) -> str:
        for character in (await self.library(responder.caller).browse(self.database)).items:
            if key_of(character.name) == key:
                return character.name
        raise Refusal("That is no character of yours now. /character list shows those that are.")

    @slash(
        "Save a new character, who becomes your active one",
        {"name": "Their name", **SHEET_OPTIONS},
        private=True,
    )
    async def create(self, responder: Responder, name: str, **sheet: Any) -> None:
        card = await saved_sheets.create(self.database, self.library(responder.caller), name, sheet)
        message = await self.card(responder, card, "Saved. /join brings them into a fight.")
        await self.offer_party(responder, message, [card.character])
        message.rows += rows_of(characters.own_offers(card, sheet))
        await responder.send(message)

    @slash("Save a character whom you already have, pasted into a form", private=True)
    async def paste(self, responder: Responder) -> None:
        await responder.show(characters.paste_form())

    @click(characters.PASTE, private=True)
    async def open_paste(self, responder: Responder) -> None:
        pasted = await file_beside_button(responder, imports.PASTED)
        await responder.show(characters.paste_form(pasted.decode() or None))

    @click(characters.PASTE_FORM, private=True)
    async def save_pasted(self, responder: Responder) -> None:
        text, library = responder.form_values.get("sheet", ""), self.library(responder.caller)
        try:
            job = functools.partial(sheet_files.read, text.encode(errors="replace"), pc=True)
            found = await self.in_worker(responder, job)
            await self.send_imported(responder, await importing.save(self.database, library, found))
        except Refusal as reason:
            await responder.send(characters.correctable_paste(refusal(reason), text))

    @slash(
        "Change a saved character",
        {"name": _OR_MEMBER, "rename": "A new name", **SHEET_OPTIONS},
        private=True,
    )
    async def edit(
        self, responder: Responder, name: str | None = None, rename: str | None = None, **sheet: Any
    ) -> None:
        if not rename and not sheet:
            raise Refusal("There is nothing to change. Add an option, as in /character edit ac:14.")
        edit = edits.by_options(sheet, pc=True, rename=rename)
        if card := await self._change(responder, name, "edit", edit, sheet):
            message = await self.changed(responder, card, sheet)
            message.rows += rows_of(characters.own_offers(card, sheet))
            await responder.send(message)

    @click(characters.OWN_AC, private=True)
    async def descend_own(self, responder: Responder, key: str, ac: int) -> None:
        name, library = await self._own_name(responder, key), self.library(responder.caller)
        card = await saved_sheets.edit(self.database, library, name, edits.to_descending(ac))
        message = await self.changed(responder, card)
        await self.offer_party(responder, message, [card.character])
        await responder.send(message)

    @click(characters.MEMBER_AC)
    async def descend_member(self, responder: Responder, sheet_id: int, ac: int) -> None:
        caller, edit = responder.caller, edits.to_descending(ac)
        changed = await changing.change(self.database, caller, sheet_id, "/character edit", edit)
        await post_outcome(self, responder, changed.outcome)

    @slash(
        "Give a saved character another weapon, change one, or take one away",
        {
            "weapon": About("Any name will do", suggest(_weapons, shared.known_weapons)),
            "name": _OR_MEMBER,
            "remove": "Take it away instead",
            **TRAITS,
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
        edit = edits.of_weapon({"weapon": weapon, **traits}, remove, pc=True)
        if card := await self._change(responder, name, "weapon", edit):
            await responder.send(await self.changed(responder, card, traits))

    @slash(
        "Save a roll under a name, for /check and /roll",
        {
            "skill": About("Any name will do, such as Listen", suggest(_skills)),
            "dice": "Such as 2-in-6, 35%, d20+dex or d20 under str",
            "name": _OR_MEMBER,
            "remove": "Take it away instead",
        },
        private=True,
    )
    async def skill(
        self,
        responder: Responder,
        skill: str,
        dice: str | None = None,
        name: str | None = None,
        remove: bool = False,
    ) -> None:
        if card := await self._change(
            responder, name, "skill", edits.of_skill(skill, dice, remove)
        ):
            await responder.send(await self.changed(responder, card))

    async def _change(
        self,
        responder: Responder,
        name: str | None,
        command: str,
        edit: Edit,
        typed: dict[str, Any] | None = None,
    ) -> saved_sheets.Card | None:
        """Change the caller's own character and return its card, or a member and announce it."""
        caller = responder.caller
        member = await changing.member_meant(self.database, caller, name)
        if member is None:
            return await saved_sheets.edit(self.database, self.library(caller), name, edit)
        label = f"/character {command}"
        changed = await changing.change(self.database, caller, member.sheet_id, label, edit)
        await post_outcome(
            self, responder, changed.outcome, characters.offers(changed, typed or {})
        )
        return None

    @slash("Add a level, and roll its hit points", {"name": _OR_MEMBER, "rolls": ROLLS})
    async def levelup(
        self, responder: Responder, name: str | None = None, rolls: str | None = None
    ) -> None:
        changed = await changing.level_up(self.database, self.dice, responder.caller, name, rolls)
        await post_outcome(self, responder, changed.outcome, characters.offers(changed, {}))

    @click(characters.LEVEL_UP)
    async def click_level(self, responder: Responder, sheet_id: int, level: int, xp: int) -> None:
        changed = await changing.level_up_from(
            self.database, self.dice, responder.caller, sheet_id, level, xp
        )
        await post_outcome(self, responder, changed.outcome, characters.offers(changed, {}))

    @slash("Show a character's sheet to the channel", {"name": _OR_MEMBER})
    async def show(self, responder: Responder, name: str | None = None) -> None:
        card = await _card(self.database, responder.caller, name)
        await responder.send(await self.card(responder, card, private=False))

    @slash("List your characters", name="list", private=True)
    async def list_all(self, responder: Responder) -> None:
        await self.send_list(responder, self.library(responder.caller))

    @click(cards.PAGE, private=True)
    async def turn_page(self, responder: Responder, kind: str, page: int) -> None:
        await self.send_list(responder, saved_sheets.BY_KIND[kind](responder.caller), page)

    @slash("Make a character your active one", {"name": _CHARACTER}, private=True)
    async def use(self, responder: Responder, name: str) -> None:
        card = await saved_sheets.use(self.database, self.library(responder.caller), name)
        await responder.send(await self.card(responder, card, "This is now your active character."))

    @slash("Delete a saved character", {"name": _CHARACTER}, private=True)
    async def delete(self, responder: Responder, name: str) -> None:
        await self.delete_item(responder, self.library(responder.caller), name)

    @slash(
        "Save characters from a file",
        {
            "file": "An export of ours, Shadowdarklings or Foundry, a table, or plain text",
            "partial": PARTIAL,
        },
        name="import",
        private=True,
    )
    async def import_file(
        self, responder: Responder, file: discord.Attachment | None = None, partial: bool = False
    ) -> None:
        if file:
            await self.import_sheets(responder, file, partial)
        else:
            await responder.send(characters.import_offer())

    @click(characters.UPLOAD, private=True)
    async def upload(self, responder: Responder) -> None:
        if file := await uploaded_file(responder, characters.UPLOAD, "Import characters"):
            await self.import_sheets(responder, file, partial=False)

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
        await self.send_imported(responder, outcome)

    @slash("All your characters as a file", FORMAT_OPTION, private=True)
    async def export(self, responder: Responder, format: FileFormat = "json") -> None:
        await self.send_export(responder, self.library(responder.caller), format)
