"""Measures a roll on a large table against an attack, and the import of 1 MB files of tables.

A roll may cost at most twice an attack. An import, from its bytes to its commit and with a worker
that has to start first, must take under 5 s.
"""

import asyncio
import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from benchmarks.figures import HEADING, Figure
from benchmarks.rig import running
from bot.importers.files.source import LARGEST_FILE
from bot.importers.random_tables import reading
from bot.rules.tables.table import MOST_ROWS, MOST_TABLES, RandomTable, Row
from bot.services.caller import Caller
from bot.services.tables import saving
from bot.services.tables.library import TableLibrary
from bot.services.worker import Workers
from bot.storage.admin.migrate import migrate
from bot.storage.database import Database
from tests.stand_in.server import GM

WORDS = "2d4 goblins, who argue over a sack of 1d6x10 sp"
NUMBERS = range(1, 101)


async def rolls() -> bool:
    rows = [Row(number, number, (WORDS,)) for number in range(1, MOST_ROWS + 1)]
    tables = [
        RandomTable(name=f"Table {number}", die=f"1d{MOST_ROWS}", rows=rows)
        for number in range(MOST_TABLES)
    ]
    async with running("bot") as rig:
        where, database = await rig.fight(), Database(rig.database_url)
        await TableLibrary(Caller(GM, where["guild"], 0)).save(database, tables)
        await database.close()
        await rig.must("table roll", where, name="Table 0")
        attacks, on_tables = [], []
        for number in range(200):
            attack = rig.command("attack", where=where, by="Fighter-0", target="Fighter-1")
            attacks.append(await rig.answer_time(attack))
            await asyncio.sleep(0.02)
            roll = rig.command("table roll", where=where, name=f"Table {number}")
            on_tables.append(await rig.answer_time(roll))
            await asyncio.sleep(0.02)
    what = "`/table roll`, 1,000 rows of 500 tables, against `/attack`, ms"
    figure = Figure(what, median(on_tables), median(attacks), high=2)
    print(HEADING, figure, sep="\n")
    return figure.met


def markdown(name: str) -> str:
    rows = "".join(f"| **{number}** | {WORDS} |\n" for number in NUMBERS)
    return f"## {name}\n\n| d100 | Result |\n|---|---|\n{rows}\n"


def short_rows(name: str) -> str:
    return f"{name}\n" + "".join(f"{number} Orc\n" for number in range(1, MOST_ROWS + 1))


def csv(name: str) -> str:
    return f"d1000,{name}\n" + "".join(f"{number},Orc\n" for number in range(1, MOST_ROWS + 1))


def foundry(name: str) -> str:
    results = [{"range": [number, number], "text": f"<p>{WORDS}</p>"} for number in NUMBERS]
    return json.dumps({"name": name, "formula": "1d100", "results": results}) + "\n"


FILES: dict[str, Callable[[str], str]] = {
    "markdown.md": markdown,
    "short-rows.txt": short_rows,
    "short-rows.csv": csv,
    "foundry.json": foundry,
}


async def import_one(file_name: str, database: Database, user_id: int) -> bool:
    make = FILES[file_name]
    count = LARGEST_FILE // len(make("Table 999"))
    data = "".join(make(f"Table {number}") for number in range(count)).encode()
    workers, started = Workers(), time.perf_counter()
    found = await workers.run(user_id, partial(reading.read_file, file_name, data))
    await saving.save(database, TableLibrary(Caller(user_id, 1, 1)), found)
    seconds = time.perf_counter() - started
    await workers.close()
    print(f"| {file_name} | {len(data) // 1024:,} | {len(found.tables)} | {seconds:.2f} |")
    return seconds < 5 and len(found.tables) == count


async def imports() -> bool:
    print("\n| file | KB | tables | seconds |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        database = Database(f"sqlite:///{folder}/bot.db")
        await migrate(database)
        met = [await import_one(name, database, user) for user, name in enumerate(FILES, 1)]
        await database.close()
    return all(met)


if __name__ == "__main__":
    sys.exit(not all([asyncio.run(rolls()), asyncio.run(imports())]))
