"""`swordbreaker move-database` copies everything from SQLite to PostgreSQL."""

import asyncio
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bot.hosting.settings import load_settings
from bot.refusal import Refusal
from bot.storage.admin.move import move
from bot.storage.database import Database
from bot.storage.engine.address import parse_address


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "url", metavar="URL", help="an empty database, as postgresql://USER:PASSWORD@HOST/DATABASE"
    )
    parser.add_argument(
        "--from", dest="file", type=Path, metavar="FILE", help="by default, DATABASE_URL's file"
    )


def run(args: Namespace) -> int:
    file = args.file or parse_address(load_settings().database_url).file
    if file is None:
        raise Refusal("DATABASE_URL already names PostgreSQL. Name the SQLite file with --from.")
    if not args.url.startswith("postgres"):
        raise Refusal("The URL must name PostgreSQL: postgresql://USER:PASSWORD@HOST/DATABASE.")
    try:
        target = Database(args.url)
    except Refusal as refusal:
        raise Refusal(str(refusal).replace("DATABASE_URL", "<URL>")) from None
    for table, count in asyncio.run(_move(file, target)).items():
        print(f"{count:>11,}  {table}")
    print(
        f"Every row of {file} is in {target.address}, and was read back and compared.\n"
        "Set DATABASE_URL to the new database and start the bot. The file is as it was."
    )
    return 0


async def _move(file: Path, target: Database) -> dict[str, int]:
    try:
        return await move(file, target)
    finally:
        await target.close()
