"""Writes all that is stored about a member or a server to a file, one page of rows at a time."""

import asyncio
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.formats.documents import Entry, Record, decode
from bot.services.formats.upgrades import FORMAT
from bot.services.privacy import forgetting, personal_text
from bot.services.privacy.deletion import require_manager
from bot.services.privacy.personal_fields import WRITTEN, parsed
from bot.storage.database import Connection, Database
from bot.storage.queries import retention

Row = dict[str, Any]

# A boosted server allows larger files than are wise to hold in memory.
LARGEST_FILE = 25 * 1024**2

_DOCUMENTS = ("state", "body", "house_rules")
_GZIP = 16 + zlib.MAX_WBITS
_CHUNK = 256 * 1024


async def of_server(database: Database, caller: Caller, limit: int) -> tuple[str, bytes]:
    """Return the name and contents of the file. Refuse if it would exceed `limit` bytes."""
    require_manager(caller)
    async with database.read() as connection:
        tables = retention.of_server(connection, caller.guild_id)
        return await _file({"server_id": caller.guild_id}, tables, lambda _, row: row, limit)


async def of_member(database: Database, user_id: int, limit: int) -> tuple[str, bytes]:
    """Export a member's data. Of a fight, give only their own part, as the rest may be secret."""

    def own_part(table: str, row: Row) -> Row:
        if table == "fights":
            row.update(_own_part_of_fight(row.pop("state"), user_id))
        elif table == "entries":
            row.update(_own_part_of_entry(row.pop("body"), user_id))
        return row

    async with database.read() as connection:
        tables = retention.of_member(connection, user_id) | {"texts": _texts(connection, user_id)}
        return await _file({"user_id": user_id}, tables, own_part, limit)


async def _texts(connection: Connection, user_id: int) -> retention.Pages:
    """Yield the member's free text in each fight and party, wherever in it that is stored."""
    for fight_id in await retention.fights_naming(connection, user_id):
        words = (await forgetting.traces_in(connection, fight_id, user_id)).words
        if found := sorted(word for word in words.own | words.written if word[0] in WRITTEN):
            yield [{"fight_id": fight_id, key: text} for key, text in found]


def _own_part_of_fight(state: str, user_id: int) -> Row:
    try:
        fight = decode(state, Record).fight
    except Refusal:
        return {"damaged": True}
    own = [fighter for fighter in fight.fighters.values() if fighter.owner == user_id]
    return {"party": fight.between, "gm": user_id in fight.gms, "fighters": own}


def _own_part_of_entry(body: str, user_id: int) -> Row:
    words = dict(sorted(personal_text.words_in({"events": parsed(body).get("events")})))
    try:
        entry = decode(body, Entry)
    except Refusal:
        return {"damaged": True, **words}
    # An answer has the label of someone else's command, which may name a hidden fighter.
    return {"kind": entry.kind, "command": entry.label if entry.user == user_id else "", **words}


async def _file(
    about: Row, tables: dict[str, retention.Pages], shown: Callable[[str, Row], Row], limit: int
) -> tuple[str, bytes]:
    file = _File(min(limit, LARGEST_FILE))
    await file.write(msgspec.json.encode({"format": FORMAT, **about}).removesuffix(b"}"))
    for name, pages in tables.items():
        await file.write(f',"{name}":['.encode())
        separator = b""
        async for rows in pages:
            page = msgspec.json.encode([_with_embedded_json(shown(name, row)) for row in rows])
            await file.write(separator + page[1:-1])
            separator = b","
        await file.write(b"]")
    await file.write(b"}")
    return await file.close()


def _with_embedded_json(row: Row) -> Row:
    """Embed stored documents as JSON and not as strings. A damaged one stays a string."""
    for column in row.keys() & _DOCUMENTS:
        with suppress(msgspec.DecodeError):
            row[column] = msgspec.json.decode(row[column], type=msgspec.Raw)
    return row


class _File:
    """A file that stays plain JSON while it fits the limit, and is compressed once it does not."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._plain = bytearray()
        self._packed = bytearray()
        self._gzip = zlib.compressobj(wbits=_GZIP)

    async def write(self, data: bytes) -> None:
        self._plain += data
        if len(self._plain) > (_CHUNK if self._packed else self._limit):
            await self._pack(zlib.Z_SYNC_FLUSH)

    async def close(self) -> tuple[str, bytes]:
        if not self._packed:
            return "data.json", bytes(self._plain)
        await self._pack(zlib.Z_FINISH)
        return "data.json.gz", bytes(self._packed)

    async def _pack(self, mode: int) -> None:
        gzip, plain, self._plain = self._gzip, self._plain, bytearray()
        self._packed += await asyncio.to_thread(lambda: gzip.compress(plain) + gzip.flush(mode))
        if len(self._packed) > self._limit:
            raise Refusal(
                "That is more than Discord lets the bot attach. Ask whoever hosts the bot."
            )
