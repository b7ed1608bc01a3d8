"""Turn the bot's messages into plain data that the practice table can show."""

import re
import tempfile
import time
from itertools import count, product
from pathlib import Path
from typing import Any

from msgspec import Struct
from simcord.backend.models import Message

from bot import clock
from bot.practice.server import Server
from bot.ui.kit.text import counted

REFERENCE = re.compile(r"(?<!\\)<(@|#|t:|/[\w -]+:)(\d+)(:[a-zA-Z])?>")
# The bot escapes a slash only so that it makes no mention. An escaped backslash must stay.
_ESCAPED_SLASH = re.compile(r"(\\\\)|\\(/)")
_CONSONANTS = "bcdfgjklmnqrstvwz"
_UNITS = (("day", 86_400, 2), ("hour", 3600, 1), ("minute", 60, 0))


class Post(Struct):
    text: str
    """This is Discord's Markdown, with names and times in place of their codes."""
    panel: str
    footer: str
    buttons: list[str]
    selects: dict[str, list[str]]
    files: list[str]
    private: bool
    edited: bool
    pings: list[str]
    only_controls: bool = False
    """This is true for an edit that changed only buttons or selects."""

    @property
    def whole(self) -> str:
        controls = " ".join(f"[{label}]" for label in (*self.buttons, *self.selects))
        if self.only_controls:
            return controls
        return "\n".join(filter(None, (self.text, self.panel, self.footer, controls, *self.files)))


def controls(message: Message) -> list[dict[str, Any]]:
    return [control for row in message.components for control in row["components"]]


def spell(server: Server, reference: re.Match[str]) -> str:
    """Write a mention of a member, a channel, a command or a time in words."""
    kind, number = reference[1], int(reference[2])
    if kind.startswith("/"):
        return kind.removesuffix(":")
    if kind == "@":
        return f"@{server.name_of(number)}"
    if kind == "#":
        return f"#{server.channel_name(number)}"
    if reference[3] != ":R":
        return time.strftime("%d %B %Y %H:%M", time.localtime(number))
    ahead = number - clock.now()
    span = next(
        counted(round(abs(ahead) / seconds), unit)
        for unit, seconds, least in _UNITS
        if abs(ahead) >= least * seconds
    )
    return f"in {span}" if ahead >= 0 else f"{span} ago"


class Reader:
    """Read messages and save their attachments in `folder`.

    Without a folder, a temporary one is made. It is not deleted, so the user can open the files.
    """

    def __init__(self, server: Server, folder: Path | None) -> None:
        self._server = server
        self._folder = folder
        self._prefixes = (
            "".join(letters) for size in count(1) for letters in product(_CONSONANTS, repeat=size)
        )

    def read(self, message: Message, *, edited: bool) -> Post:
        embed = message.embeds[0] if message.embeds else {}
        parts = [f"**{embed['title']}**"] if embed.get("title") else []
        parts += [embed["description"]] if embed.get("description") else []
        parts += [f"**{field['name']}**\n{field['value']}" for field in embed.get("fields", ())]
        return Post(
            self._named(message.content),
            self._named("\n".join(parts)),
            embed.get("footer", {}).get("text", ""),
            [it["label"] for it in controls(message) if "label" in it],
            {
                it.get("placeholder", ""): [option["label"] for option in it["options"]]
                for it in controls(message)
                if "options" in it
            },
            [str(self._save(attachment)) for attachment in message.attachments],
            message.is_ephemeral,
            edited,
            [] if edited else [self._server.name_of(user) for user in message.ping_user_ids],
        )

    def _named(self, text: str) -> str:
        named = REFERENCE.sub(lambda match: spell(self._server, match), text)
        return _ESCAPED_SLASH.sub(r"\1\2", named)

    def _save(self, attachment: dict[str, Any]) -> Path:
        self._folder = self._folder or Path(tempfile.mkdtemp(prefix="swordbreaker-"))
        # Letters keep the files apart, because digits could be taken for a number in the reply.
        while (path := self._folder / f"{next(self._prefixes)}-{attachment['filename']}").exists():
            pass
        path.write_bytes(self._server.download(attachment))
        return path
