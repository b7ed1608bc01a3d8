"""`/data`"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from discord.ext import commands

from bot.cogs.desk import Desk
from bot.cogs.feature import Feature, click, slash
from bot.cogs.visit import Visit
from bot.refusal import Refusal
from bot.services import data_export, privacy
from bot.ui.message import Button, File, Message, address
from bot.ui.text import names

Scope = Literal["me", "server"]

_SCOPE = {"scope": "me, or with Manage Server the whole server"}
_CONFIRM_SECONDS = 600
# Each holds one of the few connections on which every table reads.
_AT_ONCE = 2
_CHANNELS_NAMED = 20
_WARNINGS = {
    "me": "This deletes your characters, bestiary, abilities and recent rolls **on every server**, "
    "and takes your id, notes and titles out of every fight and party. Your characters leave their "
    "parties. Fighters stay in their fights, for the GM to run.",
    "server": "This deletes **everyone's** fights, parties, logs, characters, bestiaries and "
    "abilities on this server.",
}


class Data(Feature, commands.GroupCog, group_name="data"):
    """See or delete what the bot stores"""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._busy: set[int] = set()

    @slash("All that is stored about you, or about the server, as a file", _SCOPE, private=True)
    async def export(self, visit: Visit, scope: Scope = "me") -> None:
        caller, limit = visit.caller, visit.interaction.filesize_limit
        async with self._turn(visit):
            if scope == "server":
                file = await data_export.of_server(self.database, caller, limit)
            else:
                file = await data_export.of_member(self.database, caller.user_id, limit)
        await visit.send(Message("This is all of it.", files=[File(*file)], private=True))

    @slash("Delete all that is stored about you, or about the server", _SCOPE, private=True)
    async def delete(self, visit: Visit, scope: Scope = "me") -> None:
        lines = [f"{_WARNINGS[scope]} It cannot be undone; /data export saves a copy first."]
        if scope == "server":
            privacy.require_manager(visit.caller)
        else:
            async with self._turn(visit):
                lines += _at_stake(await privacy.stakes(self.database, visit.caller.user_id))
        buttons = [
            Button("Delete", address("forget", scope, int(time.time())), "danger"),
            Button("Cancel", address("keep")),
        ]
        await visit.send(Message("\n".join(lines), rows=[buttons], private=True))

    @click("forget", private=True)
    async def forget(self, visit: Visit, scope: str, asked_at: str) -> None:
        if time.time() - int(asked_at) > _CONFIRM_SECONDS:
            raise Refusal(
                "That question is too old, so nothing was deleted. Use /data delete again."
            )
        async with self._turn(visit):
            if scope == "server":
                await privacy.delete_server(self.database, visit.caller)
            else:
                await privacy.delete_member(self.database, visit.caller.user_id)
        await visit.replace(Message("It is all deleted.", private=True))

    @click("keep", private=True)
    async def keep(self, visit: Visit) -> None:
        await visit.replace(Message("Nothing was deleted.", private=True))

    @asynccontextmanager
    async def _turn(self, visit: Visit) -> AsyncIterator[None]:
        user_id = visit.caller.user_id
        if user_id in self._busy:
            raise Refusal("Your last /data is still being worked on. Wait for its answer.")
        self._busy.add(user_id)
        try:
            async with self._slots:
                yield
        finally:
            self._busy.discard(user_id)


def _at_stake(stakes: privacy.Stakes) -> list[str]:
    lines = []
    if channels := stakes.fights_without_gm:
        where = ", ".join(f"<#{channel}>" for channel in channels[:_CHANNELS_NAMED])
        if len(channels) > _CHANNELS_NAMED:
            where += f" and {len(channels) - _CHANNELS_NAMED} more channels"
        lines.append(
            f"⚠️ You are the **only GM** in {where}. Hand the seat over first with /fight gm, or "
            "else anyone in the fight may take it, and with it any secrets."
        )
    if stakes.parties_without_gm:
        lines.append(
            f"⚠️ You are the **only GM** of {names(stakes.parties_without_gm, 3)}. Hand the seat "
            "over first with /party gm, or else anyone in the party may take it."
        )
    if stakes.in_private:
        lines.append("⚠️ Your fights and parties in direct messages with the bot are deleted too.")
    return lines
