"""The `/data` commands, which export or delete what is stored about a member or a server."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from discord.ext import commands

from bot.cogs.framework.dispatcher import Dispatcher
from bot.cogs.framework.feature import Feature, click, slash
from bot.cogs.framework.responder import Responder
from bot.refusal import Refusal
from bot.services.privacy import data_export, deletion
from bot.ui.kit.message import Control, File, Message
from bot.ui.kit.text import names

Scope = Literal["me", "server"]

_CONFIRM = Control("forget")
_CANCEL = Control("keep")

_SCOPE = {"scope": "me, or with Manage Server the whole server"}
_CONFIRM_SECONDS = 600
# Each running request holds one of the few read connections that all games share.
_AT_ONCE = 2
_CHANNELS_NAMED = 20
_WARNINGS = {
    "me": "This deletes your characters, bestiary, abilities, tables and recent rolls **on every "
    "server**, and takes your id, notes, titles and abilities' text out of every fight and party. "
    "Your characters leave their parties. Fighters stay in their fights, for the GM to run.",
    "server": "This deletes **everyone's** fights, parties, logs, characters, bestiaries, "
    "abilities and tables on this server.",
}
_DELETED = {
    "me": "It is all deleted. Shared fights and logs keep only names and numbers, such as those of "
    "fighters, weapons and gear.",
    "server": "It is all deleted.",
}


class Data(Feature, commands.GroupCog, group_name="data"):
    """See or delete what the bot stores"""

    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__(dispatcher)
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._busy: set[int] = set()

    @slash("All that is stored about you, or about the server, as a file", _SCOPE, private=True)
    async def export(self, responder: Responder, scope: Scope = "me") -> None:
        caller, limit = responder.caller, responder.interaction.filesize_limit
        async with self._slot(responder):
            if scope == "server":
                file = await data_export.of_server(self.database, caller, limit)
            else:
                file = await data_export.of_member(self.database, caller.user_id, limit)
        await responder.send(Message("This is all of it.", files=[File(*file)], private=True))

    @slash("Delete all that is stored about you, or about the server", _SCOPE, private=True)
    async def delete(self, responder: Responder, scope: Scope = "me") -> None:
        lines = [f"{_WARNINGS[scope]} It cannot be undone; /data export saves a copy first."]
        if scope == "server":
            deletion.require_manager(responder.caller)
        else:
            async with self._slot(responder):
                lines += _at_stake(await deletion.stakes(self.database, responder.caller.user_id))
        buttons = [
            _CONFIRM.button("Delete", scope, int(time.time()), style="danger"),
            _CANCEL.button("Cancel"),
        ]
        await responder.send(Message("\n".join(lines), rows=[buttons], private=True))

    @click(_CONFIRM, private=True)
    async def confirm(self, responder: Responder, scope: str, asked_at: int) -> None:
        if time.time() - asked_at > _CONFIRM_SECONDS:
            raise Refusal(
                "That question is too old, so nothing was deleted. Use /data delete again."
            )
        async with self._slot(responder):
            if scope == "server":
                await deletion.delete_server(self.database, responder.caller)
            else:
                await deletion.delete_member(self.database, responder.caller.user_id)
        await responder.replace(
            Message(_DELETED["server" if scope == "server" else "me"], private=True)
        )

    @click(_CANCEL, private=True)
    async def cancel(self, responder: Responder) -> None:
        await responder.replace(Message("Nothing was deleted.", private=True))

    @asynccontextmanager
    async def _slot(self, responder: Responder) -> AsyncIterator[None]:
        """Wait until few enough requests are running. Each member may have only one."""
        user_id = responder.caller.user_id
        if user_id in self._busy:
            raise Refusal("Your last /data is still being worked on. Wait for its answer.")
        self._busy.add(user_id)
        try:
            async with self._slots:
                yield
        finally:
            self._busy.discard(user_id)


def _at_stake(stakes: deletion.Stakes) -> list[str]:
    """Warn of the fights and parties that a member's deletion would affect."""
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
