"""`swordbreaker run` connects the bot to Discord."""

import asyncio
import logging
from argparse import ArgumentParser, Namespace

from bot.dice import SystemDice
from bot.hosting.client import Swordbreaker
from bot.hosting.process import serve
from bot.hosting.settings import load_settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--sync", action="store_true", help="send Discord the commands even if they are unchanged"
    )


def run(args: Namespace) -> int:
    settings = load_settings()
    settings.require_token()
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    # Only the bot's own logger follows LOG_LEVEL. At DEBUG, discord.py would log the tokens of
    # interactions, and the database drivers would log what people typed.
    logging.getLogger("bot").setLevel(settings.log_level)
    asyncio.run(serve(Swordbreaker(settings, SystemDice(), force_sync=args.sync)))
    return 0
