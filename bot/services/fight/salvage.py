"""Closes a damaged fight, so that its channel and its characters are free again."""

import logging
import re
import time

from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.formats.documents import DamagedDocument, Record, decode
from bot.storage.database import Database
from bot.storage.queries import claims, fights

log = logging.getLogger(__name__)

_GMS = re.compile(r'"gms":\[([0-9,]*)')


async def close(database: Database, caller: Caller) -> None:
    """Mark the fight as ended. Its stored state is not changed, so the host can examine it."""
    async with database.write(caller.channel_id) as connection:
        row = await fights.latest(connection, caller.channel_id)
        if row is None or row.ended_at is not None:
            raise Refusal("That fight has already been closed.")
        try:
            decode(row.state, Record)
        except DamagedDocument as damage:
            log.error("Fight %d is damaged: %s", row.id, damage.cause)
        else:
            raise Refusal("The fight can be read again. Use /fight end once more.")
        listed = _GMS.search(row.state)
        gms = {int(gm) for gm in listed[1].split(",") if gm} if listed else set()
        gms = (gms or {await claims.starter(connection, row.id) or 0}) - {0}
        if gms and not caller.manages_server and caller.user_id not in gms:
            raise Refusal("Only a GM can end the fight. Ask its GM, or anyone with Manage Server.")
        row.ended_at, row.due_at = int(time.time()), None
        await fights.save(connection, row)
        await claims.release_all(connection, row.id)
