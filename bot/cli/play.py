"""`swordbreaker play` opens the practice table."""

import asyncio
import logging
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from bot.refusal import Refusal


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--database", type=Path, metavar="FILE", help="keep the state in this file")
    parser.add_argument("--seed", type=int, metavar="N", help="fix the dice")
    front = parser.add_mutually_exclusive_group()
    front.add_argument("--json", action="store_true", help="print a JSON object for each line read")
    front.add_argument("--web", action="store_true", help="open the table in a browser")
    parser.add_argument("--port", type=int, metavar="N", help="with --web; by default a free one")


def run(args: Namespace) -> int:
    if not all(map(find_spec, ("simcord", "prompt_toolkit", "rich"))):
        raise Refusal(
            "The practice table needs the extra `play`. From the checkout: pip install '.[play]'"
        )
    logging.basicConfig(level=logging.ERROR, format="%(levelname)s %(message)s")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_play(args, args.database or Path(folder, "table.db"), Path(folder)))
    return 0


async def _play(args: Namespace, database: Path, scratch: Path) -> None:
    from bot.practice import fronts
    from bot.practice.table import Table

    # A browser can download attachments, so they go into a folder that is deleted at the end.
    files = scratch if args.web else None
    async with Table(f"sqlite:///{database}", args.seed, files) as table:
        if args.web:
            await fronts.in_a_browser(table, database, args.port)
        elif args.json:
            await fronts.as_json(table)
        elif sys.stdin.isatty():
            from bot.practice.terminal import converse

            await converse(table)
        else:
            await fronts.replay(table)
