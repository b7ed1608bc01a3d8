"""A member's saved characters and their bestiary."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from bot.importers import read_sheet, sheet_files, stock
from bot.importers.stat_lines.command_options import read_character
from bot.refusal import Refusal
from bot.rules.sheets.names import fighters_name, fold, near_misses, tidy
from bot.rules.sheets.options import new_character
from bot.rules.sheets.sheet import Character
from bot.services.fight.lasting_harm import as_they_stand
from bot.services.formats.documents import decode_sheet, encode_sheet
from bot.services.library import edits
from bot.services.library.edits import Edit
from bot.services.library.library import Contents, FileFormat, Library
from bot.storage.database import Connection, Database
from bot.storage.queries import lasting_sheets, sheets
from bot.storage.queries.sheets import SheetRow


class SheetLibrary(Library[Character]):
    noun, plural = "sheet", "sheets"
    if_damaged = "Import it again, or delete it."
    made_with: ClassVar[str]
    """The command that saves a new sheet."""

    def encode(self, item: Character) -> str:
        return body_of(item)

    def decode(self, body: str) -> Character:
        return decode_sheet(body)

    def write_file(self, items: Sequence[Character], format: FileFormat) -> bytes:
        return sheet_files.write(items, format)

    async def load(self, connection: Connection, row: SheetRow) -> Character:
        """Return the character with the harm from any fight that they are in."""
        return (await as_they_stand(connection, row))[0] if row.fight_id else character_of(row)

    def choose(
        self, contents: Contents[Character], typed: str, others: Sequence[Character] = ()
    ) -> Character:
        if not contents.items and not contents.damaged:
            raise Refusal(
                f"There is no {self.one_of_yours} on this server. Make one with {self.made_with}."
            )
        return super().choose(contents, typed, others)


class CharacterLibrary(SheetLibrary):
    kind = file_name = "character"
    most = 100
    has_active = True
    one_of_yours = "saved character of yours"
    made_with = "/character create or /character generate"
    if_none_to_export = "/character list shows what is saved here."


class BestiaryLibrary(SheetLibrary):
    kind = file_name = "bestiary"
    most = 1000
    one_of_yours = "entry in your bestiary"
    made_with = "/bestiary save"
    if_none_missing = "Your bestiary already has all of those."
    if_none_to_export = "/bestiary list shows what is saved here."


characters, bestiary = CharacterLibrary, BestiaryLibrary
BY_KIND: dict[str, type[SheetLibrary]] = {"character": characters, "bestiary": bestiary}


class Card(Struct):
    """A saved sheet, with everything else that a reply shows about it."""

    character: Character
    active: bool = False
    fighting_in: int | None = None
    """The channel of the fight that the character is in."""
    how_read: list[str] = []
    """Notes on how the command's options were understood."""
    alike: list[str] = []
    """For a new bestiary entry, the older entries that have almost the same name."""
    sheet_id: int | None = None
    before: Character | None = None
    """After an edit, the character as they were before it."""
    after: Character | None = None
    """After an edit, the character as they are saved, without the harm of a running fight."""


def character_of(row: SheetRow) -> Character:
    return decode_sheet(row.body)


def body_of(character: Character) -> str:
    """Encode a character. The weapon in hand is moved to the front, where an export has it."""
    sheet = character.sheet
    others = [weapon for weapon in sheet.weapons if weapon.name != sheet.weapon]
    sheet.weapons = [sheet.in_hand, *others]
    return encode_sheet(character)


async def pick(connection: Connection, library: SheetLibrary, typed: str | None) -> SheetRow:
    """Return the sheet that `typed` names. Without a name, return the active or the first one."""
    if not typed and (rows := await sheets.in_library(connection, library)):
        return next((row for row in rows if row.active), rows[0])
    return await library.pick(connection, typed or "")


async def pick_to_change(
    connection: Connection, library: SheetLibrary, typed: str | None
) -> SheetRow:
    """Pick a sheet and read it again under its lock, because an ending fight may write to it."""
    picked = await pick(connection, library, typed)
    return await sheets.by_id(connection, picked.id) or picked


async def _card(connection: Connection, row: SheetRow) -> Card:
    character, channel_id = await as_they_stand(connection, row)
    return Card(character, row.active, channel_id, sheet_id=row.id)


async def card_by_id(connection: Connection, sheet_id: int) -> Card | None:
    """Return anyone's saved character or hireling, or None if it has been deleted."""
    for row in (await lasting_sheets.by_ids(connection, [sheet_id])).values():
        return await _card(connection, SheetRow(row.id, "", False, row.fight_id, row.body))
    return None


async def show(database: Database, library: SheetLibrary, name: str | None) -> Card:
    async with database.read() as connection:
        return await _card(connection, await pick(connection, library, name))


async def entry_or_stock(database: Database, library: SheetLibrary, name: str) -> Card:
    """Return a bestiary entry, or the stock monster that a name such as `Ogre (stock)` means."""
    async with database.read() as connection:
        is_own = await sheets.called(connection, library, fold(tidy(name)))
    monster = None if is_own else stock.called(name)
    return Card(monster) if monster else await show(database, library, name)


async def browse(database: Database, library: SheetLibrary) -> list[Card]:
    async with database.read() as connection:
        rows = await sheets.in_library(connection, library)
        return [await _card(connection, row) for row in rows if library.readable([row])]


async def create(
    database: Database, library: SheetLibrary, name: str, typed: Mapping[str, object]
) -> Card:
    """Save a new character, and make it the active one."""
    name, reading = fighters_name(name), read_character(typed)
    character = new_character(name, reading.options, pc=True)
    async with database.write(library.user_id) as connection:
        await require_unused(connection, library, name)
        return replace(await add(connection, library, character), how_read=reading.notes)


async def add(connection: Connection, library: SheetLibrary, character: Character) -> Card:
    """Save a new sheet. A character becomes the active one."""
    await library.store(connection, [character])
    if library.has_active:
        await sheets.activate(connection, library, fold(character.name))
    row = await sheets.called(connection, library, fold(character.name))
    return Card(character, library.has_active, sheet_id=row.id if row else None)


async def save(
    database: Database, library: SheetLibrary, name: str, typed: Mapping[str, object]
) -> Card:
    """Save a new bestiary entry, or change the entry that has this name."""
    name = fighters_name(name)
    async with database.write(library.user_id) as connection:
        if row := await sheets.called(connection, library, fold(name)):
            return await _change(connection, library, row, edits.by_options(typed, pc=False))
        reading = read_sheet(typed)
        character = new_character(name, reading.options, pc=False)
        rows = await library.rows(connection)
        card = await add(connection, library, character)
    alike = library.readable([rows[near] for near in near_misses(name, list(rows), cutoff=80)])
    return replace(card, how_read=reading.notes, alike=[entry.name for entry in alike])


async def edit(
    database: Database,
    library: SheetLibrary,
    name: str | None,
    change: Edit,
) -> Card:
    """Change one of the member's own sheets. Nothing logs this, and a fight keeps its own copy."""
    async with database.write(library.user_id) as connection:
        row = await pick_to_change(connection, library, name)
        return await _change(connection, library, row, change)


async def use(database: Database, library: SheetLibrary, name: str) -> Card:
    """Make a character the active one."""
    async with database.write(library.user_id) as connection:
        row = await pick(connection, library, name)
        await sheets.activate(connection, library, row.folded_name)
        return await _card(connection, replace(row, active=True))


async def _change(connection: Connection, library: SheetLibrary, row: SheetRow, edit: Edit) -> Card:
    before, after = character_of(row), character_of(row)
    how_read = edit(after)
    if fold(after.name) != row.folded_name:
        await require_unused(connection, library, after.name)
    row.folded_name, row.body = fold(after.name), body_of(after)
    await sheets.save(connection, row)
    return replace(await _card(connection, row), how_read=how_read, before=before, after=after)


async def require_unused(connection: Connection, library: SheetLibrary, name: str) -> None:
    if row := await sheets.called(connection, library, fold(name)):
        raise Refusal(
            f"You already have a character called {character_of(row).name}. Change them with "
            "/character edit, or choose another name."
        )
