"""Define the arguments of the commands that play an exported fight, and read its file."""

import random
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from bot.refusal import Refusal
from bot.rules.fight import Fight
from bot.rules.tactics.plans import Tactics
from bot.services.fight import export


def add_arguments(parser: ArgumentParser, fights: str) -> None:
    """Add the shared arguments. `fights` is the help text for `--fights`."""
    parser.add_argument("file", type=Path, metavar="FILE", help="a fight from /fight export")
    parser.add_argument("--fights", type=int, metavar="N", help=fights)
    parser.add_argument("--seed", type=int, metavar="N", help="fix the dice")
    parser.add_argument(
        "--tactics",
        choices=get_args(Tactics),
        default="attack",
        help="how all play; by default attack. With auto, PCs attack and NPCs play as /auto does",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def read(args: Namespace) -> tuple[Fight, int]:
    """Read the exported fight, and return it with the seed for its dice."""
    if args.fights is not None and args.fights < 1:
        raise Refusal("--fights must be 1 or more.")
    try:
        fight, agrees = export.read(args.file.read_bytes())
    except OSError as error:
        raise Refusal(f"{args.file} cannot be read: {error.strerror}.") from None
    if not agrees:
        print(
            "The file's `fighters` differ from its `state`, which alone is played.", file=sys.stderr
        )
    return fight, random.getrandbits(32) if args.seed is None else args.seed
