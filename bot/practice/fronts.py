"""The practice table for scripts, for a file of lines, and in a browser."""

import asyncio
import json
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator

import msgspec
from simcord import SetupError

from bot.practice.table import Table
from bot.refusal import Refusal

WEB_MEMBERS = ("gm", "ann", "bob")


async def _stdin() -> AsyncIterator[str]:
    """Read on a daemon thread, which unlike an executor's does not hold up Ctrl-C."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
            for line in stream:
                loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        yield line.decode("utf-8-sig", "replace").rstrip("\r\n")


async def as_json(table: Table) -> None:
    async for line in _stdin():
        print(json.dumps(msgspec.to_builtins(await table.send(line))), flush=True)


async def replay(table: Table) -> None:
    from rich.console import Console

    from bot.practice.drawing import draw

    console = Console(width=min(Console().width, 100), markup=False, highlight=False, emoji=False)
    async for line in _stdin():
        console.print(line, style="dim" if line.startswith("#") else "bold")
        draw(console, await table.send(line))


async def in_a_browser(table: Table, port: int | None) -> None:
    viewers = [table.server.member(name) for name in WEB_MEMBERS]
    await table.send("gm: /help")
    try:
        preview = table.server.env.preview(
            table.channel, viewers=viewers, layout="channel", port=port
        )
        async with preview:
            print(f"The practice table is at {preview.url}", flush=True)
            print(
                "Type / for commands, and switch between gm, ann and bob. Ctrl-C closes it.",
                flush=True,
            )
            if sys.stdout.isatty():
                threading.Thread(target=webbrowser.open, args=[preview.url], daemon=True).start()
            await preview.wait_closed()
    except (SetupError, OSError) as error:
        raise Refusal(f"The table cannot be served: {error}. Try another --port.") from None
