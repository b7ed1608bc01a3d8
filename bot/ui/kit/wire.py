"""Turns a `Message` or a `Form` into the objects that discord.py sends."""

import io
import re
from typing import Any

import discord
from discord import AllowedMentions

from bot.ui.kit.message import Field, Form, Menu, Message, Panel, Select, Upload
from bot.ui.kit.text import clip

WITHOUT_CONTROLS: dict[str, Any] = {"view": None, "allowed_mentions": AllowedMentions.none()}

_COLOUR = 0xB5651D


def to_send(message: Message) -> dict[str, Any]:
    parts = _common(message)
    if message.files:
        parts["files"] = _files(message)
    return {name: part for name, part in parts.items() if part is not None}


def to_edit(message: Message) -> dict[str, Any]:
    return _common(message) | {"attachments": _files(message)}


def _common(message: Message) -> dict[str, Any]:
    users = [discord.Object(user) for user in dict.fromkeys(message.pings) if user][:100]
    return {
        "content": message.content or None,
        "embed": _embed(message.panel) if message.panel else None,
        "view": _view(message) if message.rows else None,
        # Always set this, because an edit reads mentions again and may ignore the client's default.
        "allowed_mentions": AllowedMentions(
            everyone=False, users=users or False, roles=False, replied_user=False
        ),
    }


def _files(message: Message) -> list[discord.File]:
    return [
        discord.File(io.BytesIO(file.data), file.name, description=file.description)
        for file in message.files
    ]


def _embed(panel: Panel) -> discord.Embed:
    # Not every client draws small print inside an embed.
    description = re.sub(r"(?m)^-# ", "", panel.description)
    embed = discord.Embed(
        title=panel.title or None, description=description or None, colour=_COLOUR
    )
    for name, value in panel.fields:
        embed.add_field(name=name, value=value, inline=False)
    return embed.set_footer(text=panel.footer) if panel.footer else embed


def _view(message: Message) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(message.rows):
        if isinstance(row, Select):
            options = [
                discord.SelectOption(
                    label=clip(label, 100), value=value, description=about and clip(about, 100)
                )
                for label, value, about in row.options
            ]
            view.add_item(
                discord.ui.Select(
                    custom_id=row.address, placeholder=row.placeholder, options=options, row=number
                )
            )
            continue
        for button in row:
            style, label = discord.ButtonStyle[button.style], clip(button.label, 80)
            view.add_item(
                discord.ui.Button(label=label, custom_id=button.address, style=style, row=number)
            )
    # The dispatcher routes clicks. discord.py would keep a running view in memory for ever.
    view.stop()
    return view


def to_modal(form: Form) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=form.title, custom_id=form.address, timeout=None)
    for field in form.fields:
        modal.add_item(discord.ui.Label(text=field.label, component=_input(field)))
    modal.stop()
    return modal


def _input(field: Field | Menu | Upload) -> discord.ui.Item[Any]:
    if isinstance(field, Upload):
        return discord.ui.FileUpload(
            custom_id=field.key, required=field.required, min_values=int(field.required)
        )
    if isinstance(field, Menu):
        options = [
            discord.SelectOption(
                label=clip(label, 100), value=value, default=value == field.default
            )
            for value, label in field.options.items()
        ]
        return discord.ui.Select(
            custom_id=field.key,
            options=options,
            required=field.required,
            min_values=int(field.required),
        )
    return discord.ui.TextInput(
        custom_id=field.key,
        placeholder=field.placeholder,
        default=field.default,
        required=field.required,
        max_length=field.longest,
        style=discord.TextStyle.paragraph if field.paragraph else discord.TextStyle.short,
    )
