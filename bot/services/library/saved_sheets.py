"""Saved sheets: a player's characters and a GM's bestiary, on each server."""

import asyncio
from collections.abc import Mapping, Sequence
from copy import deepcopy
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from bot.importers import read_sheet
from bot.refusal import Refusal
from bot.rules.sheets.amounts import average
from bot.rules.sheets.names import fighters_name, find, fold, near_misses
from bot.rules.sheets.options import amend, new_character
from bot.rules.sheets.sheet import Character
from bot.rules.sheets.weapons import FISTS
from bot.services.caller import Caller
from bot.services.fight.lasting_harm import as_they_stand
from bot.services.formats.documents import FORMAT, SavedSheet, decode, encode
from bot.storage.database import Connection, Database
from bot.storage.queries import sheets
from bot.storage.queries.sheets import Library, SheetRow

__all__ = ["Library"]

MOST = {"character": 100, "bestiary": 1000}
_WHAT = {"character": "saved character of yours", "bestiary": "entry in your bestiary"}
_LESSENED = (
    "⚠️ the sheet now has less to lose than was lost or broken, so the rest of that harm is gone, "
    "and changing it back will not restore it"
)


class Card(Struct):
    character: Character
    active: bool = False
    fighting_in: int | None = None
    """A channel."""
    how_read: list[str] = []
    """Of the options that have just made or changed it."""
    alike: list[str] = []
    """Entries whose names a new one's is close to."""


def characters(caller: Caller) -> Library:
    return Library(caller.guild_id, caller.user_id, "character")


def bestiary(caller: Caller) -> Library:
    return Library(caller.guild_id, caller.user_id, "bestiary")


def character_of(row: SheetRow) -> Character:
    return decode(row.body, SavedSheet).character


def body_of(character: Character) -> str:
    """The weapon in hand goes first, as it does in a spreadsheet."""
    sheet = character.sheet
    sheet.weapons = [sheet.in_hand, *(w for w in sheet.weapons if w.name != sheet.weapon)]
    return encode(SavedSheet(FORMAT, character))


async def pick(connection: Connection, library: Library, typed: str | None) -> SheetRow:
    """The sheet that was named, or else the active one."""
    rows = await sheets.in_library(connection, library)
    if not rows:
        how = "/character create" if library.kind == "character" else "/bestiary save"
        raise Refusal(f"There is no {_WHAT[library.kind]} on this server. Make one with {how}.")
    if not typed:
        return next((row for row in rows if row.active), rows[0])
    by_name = {character_of(row).name: row for row in rows}
    return by_name[find(typed, list(by_name), _WHAT[library.kind])]


async def pick_to_change(connection: Connection, library: Library, typed: str | None) -> SheetRow:
    """Read again under the row's lock, since a fight's end may be writing to it."""
    picked = await pick(connection, library, typed)
    return await sheets.by_id(connection, picked.id) or picked


async def _card(connection: Connection, row: SheetRow) -> Card:
    character, channel_id = await as_they_stand(connection, row)
    return Card(character, row.active, channel_id)


async def show(database: Database, library: Library, name: str | None) -> Card:
    async with database.read() as connection:
        return await _card(connection, await pick(connection, library, name))


async def browse(database: Database, library: Library) -> list[Card]:
    async with database.read() as connection:
        return [
            await _card(connection, row) for row in await sheets.in_library(connection, library)
        ]


async def create(
    database: Database, library: Library, name: str, typed: Mapping[str, object]
) -> Card:
    name, reading = fighters_name(name), read_sheet(typed)
    character = new_character(name, reading.options, pc=True)
    async with database.write(library.user_id) as connection:
        await _require_unused(connection, library, character.name)
        await _stock(connection, library, bodies_of([character]))
        await sheets.activate(connection, library, fold(character.name))
    return Card(character, active=True, how_read=reading.notes)


async def save(
    database: Database, library: Library, name: str, typed: Mapping[str, object]
) -> Card:
    """A new bestiary entry, or changes to the one of that name."""
    name = fighters_name(name)
    async with database.write(library.user_id) as connection:
        if row := await sheets.called(connection, library, fold(name)):
            character = character_of(row)
            how_read = _amend(character, typed)
            return await _keep(connection, row, character, how_read)
        reading = read_sheet(typed)
        character = new_character(name, reading.options, pc=False)
        rows = {row.folded_name: row for row in await sheets.in_library(connection, library)}
        near = near_misses(name, list(rows), cutoff=80)
        await _stock(connection, library, bodies_of([character]))
    alike = [character_of(rows[folded]).name for folded in near]
    return Card(character, how_read=reading.notes, alike=alike)


async def edit(
    database: Database,
    library: Library,
    name: str | None,
    rename: str | None,
    typed: Mapping[str, object],
) -> Card:
    if not rename and all(value is None for value in typed.values()):
        raise Refusal("There is nothing to change. Add an option, as in /character edit ac:14.")
    async with database.write(library.user_id) as connection:
        row = await pick_to_change(connection, library, name)
        character = character_of(row)
        how_read = _amend(character, typed)
        if rename:
            character.name = fighters_name(rename)
            if fold(character.name) != row.folded_name:
                await _require_unused(connection, library, character.name)
        return await _keep(connection, row, character, how_read)


async def arm(
    database: Database,
    library: Library,
    name: str | None,
    typed: Mapping[str, object],
    remove: bool,
) -> Card:
    """Add, change or remove a weapon. The one in hand stays there while it exists."""
    async with database.write(library.user_id) as connection:
        row = await pick_to_change(connection, library, name)
        character, how_read = character_of(row), []
        sheet, in_hand = character.sheet, character.sheet.weapon
        if remove:
            owned = [weapon.name for weapon in sheet.weapons]
            gone = find(str(typed["weapon"]), owned, f"weapon of {character.name}'s")
            sheet.weapons = [w for w in sheet.weapons if w.name != gone] or [FISTS]
            sheet.routine = [attack for attack in sheet.routine if attack.name != gone]
            sheet.weapon = sheet.weapons[0].name
            character.bear(character.harm)
        else:
            how_read = _amend(character, typed)
            sheet.weapon = in_hand
        if sheet.routine:
            sheet.weapon = max(sheet.routine, key=lambda attack: average(attack.damage)).name
        return await _keep(connection, row, character, how_read)


def _amend(character: Character, typed: Mapping[str, object]) -> list[str]:
    reading = read_sheet(typed, character.sheet.arsenal)
    harm = deepcopy(character.harm)
    amend(character, reading.options)
    lessened = [_LESSENED] * (character.harm != harm)
    return reading.notes + lessened


async def use(database: Database, library: Library, name: str) -> Card:
    async with database.write(library.user_id) as connection:
        row = await pick(connection, library, name)
        await sheets.activate(connection, library, row.folded_name)
        row.active = True
        return await _card(connection, row)


async def delete(database: Database, library: Library, name: str) -> Card:
    async with database.write(library.user_id) as connection:
        row = await pick(connection, library, name)
        card = await _card(connection, row)
        if fold(name) != row.folded_name:
            raise Refusal(f"Deleting takes the whole name. Did you mean {card.character.name}?")
        await sheets.remove(connection, row.id)
        await _ensure_active(connection, library, None)
        return card


def bodies_of(batch: Sequence[Character]) -> dict[str, str]:
    """By folded name. For a large batch, make these before taking the lock."""
    return {fold(character.name): body_of(character) for character in batch}


async def stock(
    database: Database, library: Library, batch: Sequence[Character], expected: str | None = None
) -> list[str]:
    """Save all or none. Returns the names of those that replaced a sheet.

    With `expected`, only if `fingerprint` would still give that.
    """
    bodies = await asyncio.to_thread(bodies_of, batch)
    async with database.write(library.user_id) as connection:
        if expected and expected != await _fingerprint(connection, library, batch):
            raise Refusal(
                "Some of those sheets have changed since this was offered, so nothing was saved. "
                "If you want them replaced, import the file that is attached to the offer."
            )
        replaced = await _stock(connection, library, bodies)
        await _ensure_active(connection, library, batch[0].name)
    return [character.name for character in batch if fold(character.name) in replaced]


async def fingerprint(database: Database, library: Library, batch: Sequence[Character]) -> str:
    """Of the sheets that this batch would replace."""
    async with database.read() as connection:
        return await _fingerprint(connection, library, batch)


async def _fingerprint(connection: Connection, library: Library, batch: Sequence[Character]) -> str:
    names = {fold(character.name) for character in batch}
    bodies = [
        it.body for it in await sheets.in_library(connection, library) if it.folded_name in names
    ]
    # Buttons that are already posted hold a hash of exactly this text.
    owner = f"Shelf(guild_id={library.guild_id}, user_id={library.user_id}, kind={library.kind!r})"
    return sha256("\n".join([owner, *bodies]).encode()).hexdigest()[:16]


async def stock_missing(
    database: Database, library: Library, batch: list[Character]
) -> list[Character]:
    """Save those that the shelf lacks, so that a GM's own Troll outlives a starter set's."""
    async with database.write(library.user_id) as connection:
        taken = {row.folded_name for row in await sheets.in_library(connection, library)}
        missing = [character for character in batch if fold(character.name) not in taken]
        if not missing:
            raise Refusal("Your bestiary already has all of those. /bestiary list shows them.")
        await _stock(connection, library, bodies_of(missing))
        return missing


async def _stock(connection: Connection, library: Library, bodies: Mapping[str, str]) -> set[str]:
    """Returns the folded names that were there already."""
    rows = {row.folded_name: row for row in await sheets.in_library(connection, library)}
    new = {name: body for name, body in bodies.items() if name not in rows}
    if len(rows) + len(new) > MOST[library.kind]:
        raise Refusal(
            f"That would make {len(rows) + len(new):,} sheets, and the limit is "
            f"{MOST[library.kind]:,}. Make room with /{library.kind} delete."
        )
    replaced = rows.keys() & bodies.keys()
    changed = {rows[name].id: bodies[name] for name in replaced if rows[name].body != bodies[name]}
    await sheets.replace_bodies(connection, changed)
    await sheets.add(connection, library, new)
    return replaced


async def _keep(
    connection: Connection, row: SheetRow, character: Character, how_read: list[str]
) -> Card:
    row.folded_name, row.body = fold(character.name), body_of(character)
    await sheets.save(connection, row)
    return replace(await _card(connection, row), how_read=how_read)


async def _require_unused(connection: Connection, library: Library, name: str) -> None:
    if row := await sheets.called(connection, library, fold(name)):
        raise Refusal(
            f"You already have a character called {character_of(row).name}. Change them with "
            "/character edit, or choose another name."
        )


async def _ensure_active(connection: Connection, library: Library, preferred: str | None) -> None:
    rows = await sheets.in_library(connection, library) if library.kind == "character" else []
    if rows and not any(row.active for row in rows):
        await sheets.activate(connection, library, fold(preferred or rows[0].folded_name))
