"""Write docs/commands.md from the command tree."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from discord import AppCommandOptionType as Kind
from discord import AppCommandType

import bot.cogs
from bot.dice import SystemDice
from bot.hosting.client import Swordbreaker
from bot.hosting.settings import Settings

PAGE = Path(__file__).parents[1] / "docs/commands.md"

_OPENING = """\
# Commands

Every command, with its options in order. Options in `[brackets]` are optional, and a default is in
parentheses. An option that a command's own table leaves out is under
[Common options](#common-options). `python scripts/commands.py` writes this page.
"""
_TAKES = {
    Kind.integer: "a number",
    Kind.number: "a number",
    Kind.boolean: "true or false",
    Kind.user: "a member",
    Kind.attachment: "a file",
}
_LEAST_COMMON = 3
"""An option is described only once if it is the same in at least this many commands."""


class Row(NamedTuple):
    option: str
    takes: str
    meaning: str


def _row(option: dict[str, Any]) -> Row:
    choices = ", ".join(f"`{choice['value']}`" for choice in option.get("choices") or ())
    takes = choices or _TAKES.get(Kind(option["type"]), "text")
    return Row(option["name"], takes, option["description"])


def _table(rows: list[Row]) -> list[str]:
    lines = (f"| `{row.option}` | {row.takes} | {row.meaning} |" for row in rows)
    return ["| option | takes | meaning |", "|---|---|---|", *lines, ""] if rows else []


def _slash_commands(roots: list[dict[str, Any]]) -> Iterator[tuple[str, dict[str, Any]]]:
    for root in roots:
        if root["type"] == AppCommandType.chat_input.value:
            inner = [
                option for option in root["options"] if option["type"] == Kind.subcommand.value
            ]
            for command in inner or [root]:
                yield f"{root['name']} {command['name']}" if inner else root["name"], command


def _common_rows(commands: dict[str, dict[str, Any]]) -> list[Row]:
    """Find each option's most frequent meaning. A command that differs gives its own."""
    counts = Counter(_row(option) for command in commands.values() for option in command["options"])
    common: dict[str, Row] = {}
    for row, count in counts.most_common():
        if count >= _LEAST_COMMON:
            common.setdefault(row.option, row)
    return sorted(common.values())


def _section(name: str, command: dict[str, Any], common: list[Row]) -> list[str]:
    options = command["options"]
    usage = "".join(
        f" {option['name']}" if option["required"] else f" [{option['name']}]" for option in options
    )
    return [
        f"## /{name}\n",
        *([f"`/{name}{usage}`\n"] if usage else []),
        f"{command['description']}.\n",
        *_table([row for row in map(_row, options) if row not in common]),
    ]


def _message_commands(roots: list[dict[str, Any]]) -> list[str]:
    names = [
        f"**{root['name']}**" for root in roots if root["type"] == AppCommandType.message.value
    ]
    return [
        "## On a message\n",
        "Right-click a message, or hold it on a phone. Choose **Apps**, and then "
        f"{' or '.join(names)}.\n",
    ]


async def page() -> str:
    client = Swordbreaker(Settings(), SystemDice())
    await bot.cogs.install(client, client.dispatcher)
    roots = [command.to_dict(client.tree) for command in client.tree.get_commands()]
    roots.sort(key=lambda root: root["name"])
    commands = dict(_slash_commands(roots))
    common = _common_rows(commands)
    lines = [_OPENING]
    for name, command in commands.items():
        lines += _section(name, command, common)
    return "\n".join([*lines, *_message_commands(roots), "## Common options\n", *_table(common)])


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(page()), encoding="utf-8")
