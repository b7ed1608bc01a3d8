"""Saving what a file or a form gave, and offering what could be saved in its place."""

import asyncio
from hashlib import sha256

from msgspec import Struct

from bot.importers import sheet_files
from bot.importers.sheet_files import Imported
from bot.refusal import Refusal
from bot.rules.sheets.sheet import Character
from bot.services.library import saved_sheets
from bot.services.library.saved_sheets import Library
from bot.storage.database import Database


class Offer(Struct):
    """Sheets that a button will save. They travel as the message's file, so nothing is stored."""

    data: bytes
    digest: str
    fingerprint: str
    """Of the sheets that they would replace."""


class Taken(Struct):
    kind: str
    found: Imported
    saved: bool = True
    replaced: list[str] = []
    offer: Offer | None = None
    """The readable rows if nothing was saved, or else the old-school reading."""


async def take(
    database: Database, library: Library, found: Imported, *, partial: bool = False
) -> Taken:
    if found.problems and not (partial and found.characters):
        offer = await _offer(database, library, found.characters)
        return Taken(library.kind, found, saved=False, offer=offer)
    replaced = await saved_sheets.stock(database, library, found.characters)
    offer = await _offer(database, library, found.old_school)
    return Taken(library.kind, found, replaced=replaced, offer=offer)


async def take_offer(
    database: Database, library: Library, data: bytes, digest: str, fingerprint: str
) -> Taken:
    if _digest(data) != digest:
        raise Refusal("The file that this button saves is gone. Import yours again.")
    batch = await asyncio.to_thread(sheet_files.read_prepared, data)
    replaced = await saved_sheets.stock(database, library, batch, expected=fingerprint)
    return Taken(library.kind, Imported(batch), replaced=replaced)


async def _offer(database: Database, library: Library, batch: list[Character]) -> Offer | None:
    if not batch:
        return None
    data = await asyncio.to_thread(sheet_files.write, batch, "json")
    return Offer(data, _digest(data), await saved_sheets.fingerprint(database, library, batch))


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]
