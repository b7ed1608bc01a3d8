"""`/data`"""

import asyncio
import gzip
import json
import time
from typing import Literal

from discord.ext import commands

from bot.cogs.feature import Feature, click, slash
from bot.cogs.visit import Visit
from bot.refusal import Refusal
from bot.services import privacy
from bot.ui.message import Button, File, Message, address

Scope = Literal["me", "server"]

_SCOPE = {"scope": "me, or with Manage Server the whole server"}
_CONFIRM_SECONDS = 600
_WARNINGS = {
    "me": "This deletes your characters, bestiary and recent rolls **on every server**, and takes "
    "your id out of every fight. Fighters stay in their fights, for the GM to run.",
    "server": "This deletes **everyone's** fights, logs, characters and bestiaries on this server.",
}


class Data(Feature, commands.GroupCog, group_name="data"):
    """See or delete what the bot stores"""

    @slash("All that is stored about you, or about the server, as a file", _SCOPE, private=True)
    async def export(self, visit: Visit, scope: Scope = "me") -> None:
        if scope == "server":
            document = await privacy.export_server(self.database, visit.caller)
        else:
            document = await privacy.export_member(self.database, visit.caller.user_id)
        file = await asyncio.to_thread(_packed, document, visit.interaction.filesize_limit)
        await visit.send(Message("This is all of it.", files=[file], private=True))

    @slash("Delete all that is stored about you, or about the server", _SCOPE, private=True)
    async def delete(self, visit: Visit, scope: Scope = "me") -> None:
        if scope == "server":
            privacy.require_manager(visit.caller)
        buttons = [
            Button("Delete", address("forget", scope, int(time.time())), "danger"),
            Button("Cancel", address("keep")),
        ]
        text = f"{_WARNINGS[scope]} It cannot be undone; /data export saves a copy first."
        await visit.send(Message(text, rows=[buttons], private=True))

    @click("forget", private=True)
    async def forget(self, visit: Visit, scope: str, asked_at: str) -> None:
        if time.time() - int(asked_at) > _CONFIRM_SECONDS:
            raise Refusal(
                "That question is too old, so nothing was deleted. Use /data delete again."
            )
        if scope == "server":
            await privacy.delete_server(self.database, visit.caller)
        else:
            await privacy.delete_member(self.database, visit.caller.user_id)
        await visit.replace(Message("It is all deleted.", private=True))

    @click("keep", private=True)
    async def keep(self, visit: Visit) -> None:
        await visit.replace(Message("Nothing was deleted.", private=True))


def _packed(document: object, limit: int) -> File:
    file = File("data.json", json.dumps(document, ensure_ascii=False).encode())
    if len(file.data) > limit:
        file = File("data.json.gz", gzip.compress(file.data))
    if len(file.data) > limit:
        raise Refusal("That is more than Discord lets the bot attach. Ask whoever hosts the bot.")
    return file
