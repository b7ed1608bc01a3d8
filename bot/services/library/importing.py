"""Saves imported sheets, and offers a button that saves a part or another reading of them."""

import asyncio
from hashlib import sha256

from msgspec import Struct

from bot.importers.sheet_files import Imported
from bot.refusal import Refusal
from bot.rules.sheets.names import fold
from bot.rules.sheets.sheet import Character
from bot.services.library.saved_sheets import SheetLibrary
from bot.storage.database import Connection, Database
from bot.storage.queries.sheets import SheetRow


class Offer(Struct):
    """Sheets that a button will save. They are attached to its message, so nothing is stored."""

    data: bytes
    fingerprint: str
    """A hash of the saved sheets that the button would replace."""


class Outcome(Struct):
    kind: str
    found: Imported
    saved: bool = True
    replaced: list[str] = []
    offer: Offer | None = None
    """If nothing was saved, this offers the readable rows. Otherwise it offers the old-school
    reading of the file."""


async def save(
    database: Database, library: SheetLibrary, found: Imported, *, partial: bool = False
) -> Outcome:
    """Save the sheets. If some rows cannot be read, save the others only with `partial`."""
    if found.problems and not (partial and found.characters):
        offer = await _offer(database, library, found.characters)
        return Outcome(library.kind, found, saved=False, offer=offer)
    replaced = _names(await library.save(database, found.characters), found.characters)
    offer = await _offer(database, library, found.old_school)
    return Outcome(library.kind, found, replaced=replaced, offer=offer)


async def accept_offer(
    database: Database, library: SheetLibrary, batch: list[Character], fingerprint: str
) -> Outcome:
    """Save the offered sheets, unless those that they replace have changed since the offer."""
    async with database.write(library.user_id) as connection:
        if fingerprint != await _fingerprint(connection, library, batch):
            raise Refusal(
                "Some of those sheets have changed since this was offered, so nothing was saved. "
                "If you want them replaced, import the file that is attached to the offer."
            )
        replaced = await library.store(connection, batch)
    return Outcome(library.kind, Imported(batch), replaced=_names(replaced, batch))


def short_hash(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def _names(replaced: list[SheetRow], batch: list[Character]) -> list[str]:
    """Return the names of the replaced rows, as the batch spells them."""
    folded = {row.folded_name for row in replaced}
    return [character.name for character in batch if fold(character.name) in folded]


async def _offer(database: Database, library: SheetLibrary, batch: list[Character]) -> Offer | None:
    if not batch:
        return None
    data = await asyncio.to_thread(library.write_file, batch, "json")
    async with database.read() as connection:
        return Offer(data, await _fingerprint(connection, library, batch))


async def _fingerprint(
    connection: Connection, library: SheetLibrary, batch: list[Character]
) -> str:
    names = {fold(character.name) for character in batch}
    bodies = [row.body for name, row in (await library.rows(connection)).items() if name in names]
    # Buttons that are already posted hold a hash of exactly this text.
    owner = f"Shelf(guild_id={library.guild_id}, user_id={library.user_id}, kind={library.kind!r})"
    return short_hash("\n".join([owner, *bodies]).encode())
