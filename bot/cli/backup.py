"""`swordbreaker backup` copies a SQLite database, even while the bot is using it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bot.hosting.settings import load_settings
from bot.refusal import Refusal
from bot.storage.admin.backup import back_up
from bot.storage.engine.address import parse_address


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="where to write the copy")


def run(args: Namespace) -> int:
    source = parse_address(load_settings().database_url).file
    if source is None:
        raise Refusal("DATABASE_URL names PostgreSQL. Back that up with pg_dump.")
    back_up(source, args.file)
    print(f"Copied {source} to {args.file}.")
    return 0
