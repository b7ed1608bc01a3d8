"""Run the practice table for a script, for a file of lines, or in a browser."""

import asyncio
import json
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from pathlib import Path

import msgspec

from bot.practice.table import Table


async def _stdin() -> AsyncIterator[str]:
    """Yield the lines of standard input. A daemon thread reads them, so Ctrl-C stops at once."""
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


async def in_a_browser(table: Table, database: Path, port: int | None) -> None:
    from bot.practice.web.room import Room
    from bot.practice.web.site import serve

    async with serve(Room(table), database, port) as address:
        print(f"The practice table is at {address}\nCtrl-C closes it.", flush=True)
        if sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        await asyncio.Event().wait()
