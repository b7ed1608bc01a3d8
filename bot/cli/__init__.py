"""The `swordbreaker` command.

Each subcommand is a module here with `configure(parser)` and `run(args) -> int`. Only the one
that was asked for is imported, so `swordbreaker roll` never loads discord or SQLAlchemy.
"""

import argparse
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from bot.refusal import Refusal

SUBCOMMANDS = {
    "run": "connect to Discord and referee fights",
    "play": "open the practice table: the real bot, with no token and no network",
    "roll": "roll dice",
    "odds": "show the exact chances of a roll",
    "simulate": "play an exported fight out many times",
    "advise": "rank a fighter's moves in an exported fight",
    "balance": "find how many of a foe make an exported fight fair",
    "backup": "copy a live SQLite database",
    "move-database": "move everything from SQLite to PostgreSQL",
    "doctor": "check the settings, the database and the token",
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that lacks a letter shows a question mark, not a traceback.
        sys.stdout.reconfigure(errors="replace")
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="swordbreaker", description="A Discord dice bot that referees tabletop fights."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = _load(name)
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    args = parser.parse_args(words)
    if "run" not in args:
        parser.print_help()
        return 2
    try:
        return int(args.run(args))
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _load(subcommand: str) -> ModuleType:
    """Import a subcommand's module.

    Imported objects are never freed, so the garbage collector is told to skip them. That makes the
    start faster.
    """
    name = f"{__name__}.{subcommand.replace('-', '_')}"
    if name not in sys.modules:
        gc.disable()
        try:
            import_module(name)
            gc.freeze()
        finally:
            gc.enable()
    return sys.modules[name]
