"""Measures reading files, awkward ones too, and how long an import holds the write lock.

A file must take under 5 s of CPU and 100 MB, and under three times as long as half of it.
Another server's write must wait under 0.25 s.
"""

import asyncio
import io
import json
import sys
import tempfile
import textwrap
import time
import tracemalloc
import zipfile
from collections.abc import Callable
from contextlib import suppress

import openpyxl

from bot.importers import sheet_files
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.library import saved_sheets
from bot.storage.admin.migrate import migrate
from bot.storage.database import Database

MEGABYTE = 1024 * 1024
LINE = "AC 6 [13], HD 4 (18hp), Att 2 x claw (1d3), 1 x bite (1d6), THAC0 16 [+3], ML 7"


def ours(rows: int, hp: int = 9, heading: str = "") -> bytes:
    body = "".join(f"M{n},{hp}\n" for n in range(rows))
    return f"name,hp{heading}\n{body}".encode()


def theirs(rows: int) -> bytes:
    row = '6,4+1,"2 claws, 1 bite",1-3/1-3/1-6,F2,7,' + "lore " * 180
    body = "".join(f"M{n},{row}\n" for n in range(rows))
    return f"Monster,AC,HD,Attacks,Damage,Save,ML,Description\n{body}".encode()


def markdown(rows: int) -> bytes:
    return "".join(f"# M{n}\n\n{LINE}\n\n{'It lurks. ' * 90}\n\n" for n in range(rows)).encode()


def formatted(rows: int) -> bytes:
    """Make a workbook with one monster, above rows of empty cells that have a format."""
    book, plain, out = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["name", "hp"])
    book.active.append(["Orc", 5])
    book.save(plain)
    empty = "".join(
        f'<row r="{n}">' + "".join(f'<c r="{chr(65 + c)}{n}" s="0"/>' for c in range(26)) + "</row>"
        for n in range(3, rows + 3)
    )
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(b"</sheetData>", f"{empty}</sheetData>".encode())
            )
    return out.getvalue()


def stray(row: int) -> bytes:
    """Make a workbook with one monster, and a space in column T of this row."""
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["name", "hp"])
    book.active.append(["Orc", 5])
    book.active[f"T{row}"] = " "
    book.save(out)
    return out.getvalue()


def repeated(
    entry: str, opening: str = "", joint: str = "\n", closing: str = ""
) -> Callable[[int], bytes]:
    """Return a maker of files in which each entry has its own number in place of the #."""

    def make(count: int) -> bytes:
        entries = (entry.replace("#", str(number)) for number in range(count))
        return f"{opening}{joint.join(entries)}{closing}".encode()

    return make


def aliases(levels: int) -> bytes:
    """Make YAML in which each level holds the one before it nine times."""
    lists = (f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(levels))
    return f"```statblock\na0: &a0 [x]\n{''.join(lists)}```".encode()


LORE = "It lurks in the dark. " * 30
ACTION = "Melee Weapon Attack: +4 to hit. Hit: 7 (1d10 + 2) slashing damage."
FIFTH = json.dumps(
    {"name": "M#", "ac": 13, "hp": 26, "desc": LORE, "actions": [{"name": "Axe", "desc": ACTION}]}
)
WRAPPED = textwrap.fill(f"{LORE}Here are 3 Rats# ({LINE}) at rest.", 60)

FILES: dict[str, tuple[Callable[[int], bytes], int]] = {
    "1,000 rows of our own": (ours, 1000),
    "1,000 rows of another game's": (theirs, 1000),
    "1,000 stat lines in Markdown": (markdown, 1000),
    "1,000 in wrapped prose": (repeated(WRAPPED), 1000),
    "1,000 in one line of prose": (repeated(f"{LORE}Rats#: {LINE}.", joint=" "), 1000),
    "1,000 in 5e JSON": (repeated(FIFTH, "[", ",", "]"), 1000),
    "1,000 Obsidian statblocks": (repeated(f"```statblock\n{FIFTH}\n```"), 1000),
    "1,000 of Cairn's": (repeated(f"M#\n4 HP, 8 STR, 9 DEX, 9 WIL, axe (d6)\n{LORE}\n"), 1000),
    "YAML aliases that multiply": (aliases, 9000),
    "YAML nested 1,000,000 deep": (lambda n: b"```statblock\na: " + b"[" * n, 1_000_000),
    "a heading of 16,000 commas": (lambda n: ours(n // 16, heading="," * n), 16_000),
    "1 MB of blank lines": (lambda n: ours(1) + b"\n" * n, MEGABYTE - 20),
    "1 MB of labels": (lambda n: b"AC 5 HD 2 ML 7 SV 9 " * 99 + b"\n" + b"Att 1 D 2 " * n, 100_000),
    "10,000 empty formatted rows": (formatted, 10_000),
    "a space in T1048576": (stray, 1_048_576),
}


def read(data: bytes) -> str:
    with suppress(Refusal):
        return f"{len(sheet_files.read(data, pc=False).characters):,} read"
    return "refused"


def seconds(data: bytes) -> float:
    started = time.process_time()
    read(data)
    return time.process_time() - started


def files() -> bool:
    met = True
    print(f"{'file':32}{'KB':>6}{'CPU s':>8}{'of half':>9}{'peak MB':>9}")
    for name, (make, size) in FILES.items():
        data = make(size)
        half, whole = seconds(make(size // 2)), seconds(data)
        tracemalloc.start()
        read(data)
        peak = tracemalloc.get_traced_memory()[1] / MEGABYTE
        tracemalloc.stop()
        print(f"{name:32}{len(data) // 1024:6}{whole:8.2f}{half:9.2f}{peak:9.1f}  {read(data)}")
        met &= whole < 5 and peak < 100 and whole < 3 * half + 0.05
    return met


async def second_import() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        database = Database(f"sqlite:///{folder}/bot.db")
        await migrate(database)
        library, other = (saved_sheets.bestiary(Caller(number, number, 0)) for number in (1, 2))
        await library.save(database, sheet_files.read(ours(1000), pc=False).characters)
        changed = sheet_files.read(ours(1000, hp=10), pc=False).characters
        importing = asyncio.create_task(library.save(database, changed))
        longest = 0.0
        while not importing.done():
            started = time.perf_counter()
            await saved_sheets.save(database, other, "Orc", {"hp": 5})
            longest = max(longest, time.perf_counter() - started)
        await importing
        await database.close()
    print(f"\nWhile 1,000 rows are replaced, another server's write takes up to {longest:.2f} s.")
    return longest < 0.25


if __name__ == "__main__":
    sys.exit(not all([files(), asyncio.run(second_import())]))
