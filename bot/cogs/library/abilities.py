"""The `/ability` commands."""

from typing import Any

import discord
from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, click, one_of, slash
from bot.cogs.framework.options import in_fight, suggest
from bot.cogs.framework.responder import Responder
from bot.cogs.library.base import FORMAT_OPTION, LibraryFeature
from bot.cogs.library.characters import members
from bot.cogs.party.outcomes import post_outcome
from bot.importers.own_files import ability_files
from bot.importers.starter_abilities import starter_abilities
from bot.refusal import Refusal
from bot.rules.sheets.ability import USUAL_EFFECTS, Ability
from bot.rules.sheets.ability_options import ARTS, CHOICES, KINDS_OF_ATTACK, read_own_ability
from bot.services.caller import Caller
from bot.services.library import changing, edits, giving
from bot.services.library.abilities import AbilityLibrary
from bot.services.library.library import FileFormat
from bot.storage.database import Database
from bot.ui.fight import suggestions
from bot.ui.fight.suggestions import Filled, Offer
from bot.ui.library import ability_cards


async def _own(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    saved = (await AbilityLibrary(caller).browse(database)).items
    return [(ability.name, f"on {ability.when}") for ability in saved]


async def _arts(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return [(art.name, "an Art") for art in ARTS]


async def _sheets(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    saved = await giving.sheets_by_name(database, caller)
    return [(name, sheet.library.kind) for name, sheet in saved]


async def _held(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    """Offer the target's abilities even without `remove`, which people often set afterwards."""
    held = await giving.held_by(database, caller, filled["target"]) if "target" in filled else []
    return [(name, "has it now") for name in held]


async def _to_give(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    if filled.get("remove"):
        return []
    return await _own(database, caller, filled) + await _arts(database, caller, filled)


async def _kinds_of_attack(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return [(kind, "") for kind in KINDS_OF_ATTACK]


async def _conditions(database: Database, caller: Caller, filled: Filled) -> list[Offer]:
    return [(name, effect.replace("-", " ")) for name, effect in USUAL_EFFECTS.items()]


def _choice(option: str, description: str, *others: str) -> About:
    return About(description, kind=one_of((*CHOICES[option].choices, *others)))


_OPTIONS = {
    "name": About("Its name; this replaces one of yours with that name", suggest(_own)),
    "when": _choice("when", "What sets it off; hit is their attack, struck one on them (use)"),
    "only": About(
        "Only this kind of attack, or a weapon of this name",
        suggest(_kinds_of_attack, shared.known_weapons),
        str,
    ),
    "who": _choice("who", "Whom it falls on; other is the target, or the other party to an attack"),
    "damage": About("Dice or a number, rolled once for all; wounds in an armor fight", kind=str),
    "heal": About("Dice or a number; wounds in an armor fight", kind=str),
    "save": _choice("save", "Each may save against this", "poison"),
    "saved": _choice("saved", "How much damage one who saves takes (half)"),
    "condition": About(
        "Put on each who does not save; any word will do", suggest(_conditions), str
    ),
    "turns": About("How many of their turns the condition lasts: a number or dice", kind=str),
    "until": _choice("until", "The condition also ends when they are hurt, or when they save"),
    "targets": About("How many it is meant for: a number, or all", kind=str),
    "attack": About("The condition adds this to their attack rolls", kind=int),
    "ac": About("The condition adds this to their armor class", kind=int),
    "effect": _choice("effect", "What the condition stops; by default what is usual for its name"),
    "ongoing": About("The condition's damage, as each of their turns begins", kind=str),
    "do": _choice("do", "Done to each who does not save; attack is a free one"),
    "reduce": About("With when:struck, taken off the damage before it lands", kind=int),
    "uses": About("How often it works until a rest; without this, always", kind=int),
    "may": About("Ask its owner first", kind=bool),
    "text": About("Words shown when it happens", kind=str),
}


class Abilities(LibraryFeature, commands.GroupCog, group_name="ability"):
    """Your spells, techniques and monsters' tricks on this server"""

    @slash("Save a spell, a technique or a monster's trick", _OPTIONS, private=True)
    async def save(self, responder: Responder, name: str, **options: Any) -> None:
        ability = read_own_ability({"name": name, **options})
        replaced = await AbilityLibrary(responder.caller).overwrite(self.database, [ability])
        system = await self.system(responder)
        await responder.send(ability_cards.saved(ability, next(iter(replaced), None), system))

    @slash(
        "See what an ability does; only you do",
        {"name": About("An ability of yours, or an Art", suggest(_own, _arts))},
        private=True,
    )
    async def show(self, responder: Responder, name: str) -> None:
        ability = await AbilityLibrary(responder.caller).own_or_art(self.database, name)
        await responder.send(ability_cards.shown(ability))

    @slash("List your abilities", name="list", private=True)
    async def list_all(self, responder: Responder) -> None:
        await self.turn_page(responder, 1)

    @click(ability_cards.PAGE, private=True)
    async def turn_page(self, responder: Responder, page: int) -> None:
        library = AbilityLibrary(responder.caller)
        contents = await library.browse(self.database)
        await responder.replace(ability_cards.list_page(library, contents, page))

    @slash("Delete an ability", {"name": About("An ability of yours", suggest(_own))}, private=True)
    async def delete(self, responder: Responder, name: str) -> None:
        library = AbilityLibrary(responder.caller)
        await self.delete_item(responder, library, name, "Copies already given stay.")

    @slash(
        "Copy an ability onto fighters, a saved character or a bestiary entry",
        {
            "target": About(
                "Fighters that you run, a character or bestiary entry of yours, or a party member",
                suggest(in_fight(suggestions.own_or_group), _sheets, members),
            ),
            "name": About("An ability of yours, or an Art", suggest(_to_give, _held)),
            "remove": "Take it away instead",
            "uses": "How often this copy works until a rest, such as 2 for a spell prepared twice",
        },
    )
    async def give(
        self,
        responder: Responder,
        target: str,
        name: str,
        remove: bool = False,
        uses: app_commands.Range[int, 1, 99] | None = None,
    ) -> None:
        caller = responder.caller
        # A refusal here may name a secret, so it must be private.
        responder.private = True
        member = await giving.member_meant(self.database, caller, target)
        sheet = None if member else await giving.sheet_meant(self.database, caller, target)
        ability = Ability(name)
        if not remove:
            ability = await AbilityLibrary(caller).own_or_art(self.database, name)
        if uses and (remove or ability in ARTS):
            raise Refusal(f"{'Taking away' if remove else 'An Art'} has no uses. Leave uses out.")
        ability = replace(ability, uses=uses or ability.uses)
        if member:
            edit = edits.of_ability(ability, remove)
            changed = await changing.change(
                self.database, caller, member.sheet_id, "/ability give", edit
            )
            await post_outcome(self, responder, changed.outcome)
        elif sheet:
            gift = await giving.to_sheet(self.database, sheet, ability, remove)
            await responder.send(ability_cards.given(gift, remove))
        else:
            await self.act(responder, giving.to_fighters, target, ability, remove, secret=True)
            if saved := await giving.also_saved(self.database, caller, target):
                await responder.send(ability_cards.for_this_fight(saved))

    @slash(
        "Save abilities from a file, or without one a starter set",
        {"file": "JSON from an export, or a CSV or .xlsx table headed as /ability save's options"},
        name="import",
        private=True,
    )
    async def import_file(
        self, responder: Responder, file: discord.Attachment | None = None
    ) -> None:
        if file is None:
            await responder.send(ability_cards.starter_offer(starter_abilities()))
            return
        found = await self.read_file(responder, file, ability_files.read)
        replaced = await AbilityLibrary(responder.caller).overwrite(self.database, found.abilities)
        await responder.send(ability_cards.imported(found, replaced))

    @click(ability_cards.STARTER, private=True)
    async def starter(self, responder: Responder, title: str) -> None:
        offered = starter_abilities()[title]
        added = await AbilityLibrary(responder.caller).save_missing(self.database, offered)
        kept = [ability for ability in offered if ability not in added]
        await responder.send(ability_cards.imported(ability_files.Imported(added), kept=kept))

    @slash("All your abilities as a file", FORMAT_OPTION, private=True)
    async def export(self, responder: Responder, format: FileFormat = "json") -> None:
        await self.send_export(responder, AbilityLibrary(responder.caller), format)
