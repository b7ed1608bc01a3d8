"""Works out whom `/ability give` means, and puts a copy of the ability on them."""

from collections import Counter
from contextlib import suppress

from msgspec import Struct

from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.effects.abilities import give
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.names import UnknownName, find, fold, listed, same_as, split_number
from bot.services.caller import Caller
from bot.services.library import changing, saved_sheets
from bot.services.party.ledger import IN_PARTY, Person
from bot.services.session.access import Access
from bot.services.session.sessions import NoFight, access_of, load_session
from bot.storage.database import Connection, Database
from bot.storage.queries import sheets


class Recipient(Struct, frozen=True):
    """A saved character or a bestiary entry."""

    library: saved_sheets.SheetLibrary
    name: str

    @property
    def in_full(self) -> str:
        return f"{self.name} ({self.library.kind})"


class Gift(Struct):
    to: Recipient
    ability: Ability
    fighting: bool
    """Whether the character is in a fight, which goes on with its own copy of the sheet."""


async def _saved(connection: Connection, caller: Caller) -> list[Recipient]:
    return [
        Recipient(library, character.name)
        for library in (saved_sheets.characters(caller), saved_sheets.bestiary(caller))
        for character in library.readable(await sheets.in_library(connection, library))
    ]


async def _in_the_fight(connection: Connection, caller: Caller) -> list[str] | None:
    """Return the names of the fighters and of their groups, or None if there is no fight."""
    with suppress(NoFight):
        access = (await load_session(connection, caller)).foreseen_access()
        names = [*access.fight.names, *(fighter.name for fighter in access.hidden)]
        return [*names, *(split_number(name)[0] for name in names)]
    return None


async def sheets_by_name(database: Database, caller: Caller) -> list[tuple[str, Recipient]]:
    """Return each saved sheet, with the shortest name that cannot mean anyone else."""
    async with database.read() as connection:
        saved, fighters = await _saved(connection, caller), await _in_the_fight(connection, caller)
    uses = Counter(map(fold, [*(sheet.name for sheet in saved), *(fighters or ())]))
    return [(sheet.in_full if uses[fold(sheet.name)] > 1 else sheet.name, sheet) for sheet in saved]


async def member_meant(database: Database, caller: Caller, typed: str) -> Person | None:
    """Return the party's member whom a GM means. In a fight, that takes their whole name."""
    member = await changing.member_meant(database, caller, typed, [saved_sheets.bestiary(caller)])
    if member is None or fold(typed).endswith(IN_PARTY):
        return member
    async with database.read() as connection:
        fighters = await _in_the_fight(connection, caller)
    is_absent = same_as(typed, [member.name]) and not same_as(typed, fighters or ())
    return member if fighters is None or is_absent else None


async def sheet_meant(database: Database, caller: Caller, typed: str) -> Recipient | None:
    """Return the saved sheet that `typed` names, or None if it should be looked for in the fight.

    During a fight, a sheet is chosen only by its whole name.
    """
    async with database.read() as connection:
        fighters = await _in_the_fight(connection, caller)
        if fighters and same_as(typed, fighters):
            return None
        saved = await _saved(connection, caller)
    if spelled_out := [sheet for sheet in saved if same_as(typed, [sheet.in_full])]:
        return spelled_out[0]
    if fighters is None and not saved:
        raise UnknownName(
            "There is no fight here, and you have no saved character or bestiary entry. Make one "
            "with /character create or /bestiary save."
        )
    if fighters is None:
        names = list({fold(sheet.name): sheet.name for sheet in saved}.values())
        typed = find(typed, names, "character or bestiary entry of yours")
    meant = [sheet for sheet in saved if fold(sheet.name) == fold(typed)]
    if len(meant) > 1:
        choices = listed([f"target:{sheet.in_full}" for sheet in meant], "or")
        raise Refusal(f"You have two sheets called {meant[0].name}. Say {choices}.")
    return next(iter(meant), None)


async def held_by(database: Database, caller: Caller, target: str) -> list[str]:
    """Return the names of the abilities of a target that the caller runs."""
    if member := await member_meant(database, caller, target):
        return [ability.name for ability in member.character.sheet.abilities]
    if to := await sheet_meant(database, caller, target):
        card = await saved_sheets.show(database, to.library, to.name)
        return [ability.name for ability in card.character.sheet.abilities]
    access = await access_of(database, caller)
    return _held(access, access.own_group(target, "target"))


def _held(access: Access, fighters: list[str]) -> list[str]:
    held = (ability.name for name in fighters for ability in access.one(name).sheet.abilities)
    return list({fold(name): name for name in held}.values())


def to_fighters(access: Access, target: str, ability: Ability, remove: bool) -> actions.Give:
    """Make the action that gives or removes an ability. Removing needs only a name's beginning."""
    fighters = access.own_group(target, "target")
    if remove:
        whose = f"{fighters[0]}'s" if len(fighters) == 1 else "theirs"
        ability = Ability(find(ability.name, _held(access, fighters), f"ability of {whose}"))
    return actions.Give(fighters, ability, remove)


async def also_saved(database: Database, caller: Caller, target: str) -> Recipient | None:
    """If `target` names one fighter who is a saved character of the caller's, return that sheet."""
    with suppress(Refusal):
        fighter, *others = (await access_of(database, caller)).several(target)
        if fighter.origin and fighter.owner == caller.user_id and not others:
            library = saved_sheets.characters(caller)
            async with database.read() as connection:
                rows = await sheets.in_library(connection, library)
            for row in rows:
                if row.id == fighter.origin.id:
                    return Recipient(library, saved_sheets.character_of(row).name)
    return None


async def to_sheet(database: Database, to: Recipient, ability: Ability, remove: bool) -> Gift:
    async with database.write(to.library.user_id) as connection:
        row = await saved_sheets.pick_to_change(connection, to.library, to.name)
        character = saved_sheets.character_of(row)
        ability = give(character, ability, remove)
        row.body = saved_sheets.body_of(character)
        await sheets.save(connection, row)
        return Gift(to, ability, row.fight_id is not None)
