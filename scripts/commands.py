"""Write docs/commands.md from the command tree."""

import asyncio
from pathlib import Path
from typing import Any

from discord import AppCommandOptionType as Kind

import bot.cogs
from bot.dice import SystemDice
from bot.hosting.client import Swordbreaker
from bot.hosting.settings import Settings
from bot.rules.sheets.options import SHEET_OPTIONS

PAGE = Path(__file__).parents[1] / "docs/commands.md"

_OPENING = """\
# Commands

Every slash command, with its options in order. Options in `[brackets]` are optional, and a default
is in parentheses. `python scripts/commands.py` writes this page from the bot itself.
"""
_TAKES = {Kind.integer: "a number", Kind.boolean: "true or false", Kind.user: "a member"}


def _row(option: dict[str, Any]) -> str:
    choices = ", ".join(f"`{choice['value']}`" for choice in option.get("choices") or ())
    kind = Kind(option["type"])
    takes = choices or _TAKES.get(kind, "a file" if kind is Kind.attachment else "text")
    return f"| `{option['name']}` | {takes} | {option['description']} |"


def _table(options: list[dict[str, Any]]) -> list[str]:
    heading = ["| option | takes | meaning |", "|---|---|---|"]
    return [*heading, *map(_row, options), ""] if options else []


def _section(name: str, command: dict[str, Any], sheet: dict[str, Any]) -> list[str]:
    options, more = command.get("options", []), ""
    if any(option["name"] == "hd" for option in options):
        sheet |= {option["name"]: option for option in options if option["name"] in SHEET_OPTIONS}
        options, more = (
            [option for option in options if option["name"] not in SHEET_OPTIONS],
            " [sheet options]",
        )
    usage = "".join(
        f" {option['name']}" if option["required"] else f" [{option['name']}]" for option in options
    )
    return [
        f"## /{name}\n",
        f"`/{name}{usage}{more}`\n",
        f"{command['description']}.\n",
        *_table(options),
    ]


async def page() -> str:
    client = Swordbreaker(Settings(), SystemDice())
    await bot.cogs.install(client, client.dispatcher)
    lines, sheet = [_OPENING], dict[str, Any]()
    roots = [command.to_dict(client.tree) for command in client.tree.get_commands()]
    for root in sorted(roots, key=lambda root: root["name"]):
        subcommands = [
            option for option in root["options"] if Kind(option["type"]) is Kind.subcommand
        ]
        for command in subcommands or [root]:
            name = f"{root['name']} {command['name']}" if subcommands else root["name"]
            lines += _section(name, command, sheet)
    lines += [
        "## Sheet options\n",
        "`con`, `int`, `wis` and `cha` are only on `/character` and `/bestiary`.\n",
        *_table(list(sheet.values())),
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(page()), encoding="utf-8")
