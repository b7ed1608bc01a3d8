"""Collect everything that one member sees in one channel, as JSON for the page.

Ids are sent as text, because they are too large for JavaScript's numbers.
"""

import struct
from typing import Any

from simcord.backend.models import Message

from bot.practice.guide import next_step
from bot.practice.posts import REFERENCE, spell
from bot.practice.server import Server
from bot.practice.web.room import Room

MOST_MESSAGES = 300


async def scene(room: Room) -> dict[str, Any]:
    table, server = room.table, room.table.server
    member, channel = table.member, table.channel
    shown = {
        message.id: _message(room, message)
        for message in server.all_messages(channel)
        if message.visible_to(member.id)
    }
    for note in room.notes:
        if (note.channel_id, note.member_id) == (channel.id, member.id):
            shown[note.id] = {"id": str(note.id), "note": True, "content": note.text}
    form = table.forms.get(member.id)
    line, reason = await next_step(table)
    return {
        "member": member.name,
        "members": [it.name for it in server.members.values()],
        "channel": str(channel.id),
        "channels": [
            {"id": str(it.id), "name": it.name, "thread": it is not parent}
            for parent, threads in server.layout()
            for it in (parent, *threads)
        ],
        "messages": [shown[number] for number in sorted(shown)[-MOST_MESSAGES:]],
        "menu": server.message_commands(),
        "form": form and form.modal,
        "guide": {"line": line, "reason": reason},
    }


def _message(room: Room, message: Message) -> dict[str, Any]:
    server = room.table.server
    references = REFERENCE.finditer(f"{message.content} {message.embeds}")
    return {
        "id": str(message.id),
        "author": None if server.is_from_bot(message) else server.name_of(message.author_id),
        "cause": room.causes.get(message.id),
        "content": message.content,
        "embeds": message.embeds,
        "rows": [row["components"] for row in message.components],
        "files": [_file(server, attachment) for attachment in message.attachments],
        "private": message.is_ephemeral,
        "pinged": room.table.member.id in message.ping_user_ids,
        "names": {match[0]: spell(server, match) for match in references},
    }


def _file(server: Server, attachment: dict[str, Any]) -> dict[str, Any]:
    """Describe an attachment. With a picture's size, the page does not jump as it loads."""
    data = server.download(attachment)
    is_picture = data.startswith(b"\x89PNG") and len(data) >= 24
    return {
        "url": f"/files/{attachment['id']}",
        "name": attachment["filename"],
        "about": attachment.get("description"),
        "bytes": len(data),
        "picture": struct.unpack(">II", data[16:24]) if is_picture else None,
    }
