"""`swordbreaker balance` finds how many of a foe make an exported fight fair."""

import json
from argparse import ArgumentParser, Namespace

from msgspec import to_builtins

from bot.cli import fights
from bot.odds import opposition
from bot.odds.balance import USUAL_CHANCE, balance
from bot.refusal import Refusal
from bot.ui.advice.recommendations import Asked, balance_in_words
from bot.ui.kit.text import plain


def configure(parser: ArgumentParser) -> None:
    fights.add_arguments(parser, "for each count tried; by default, most go to the nearest")
    parser.add_argument("--like", required=True, metavar="NAME", help="a group in the fight")
    parser.add_argument(
        "--chance",
        type=float,
        default=USUAL_CHANCE,
        metavar="N",
        help=f"the party's chance of winning, in per cent; by default {USUAL_CHANCE}",
    )


def run(args: Namespace) -> int:
    if not 1 <= args.chance <= 99:
        raise Refusal("--chance is in per cent, from 1 to 99, as in --chance 70.")
    fight, seed = fights.read(args)
    foes = opposition.of_group(fight, args.like)
    found = balance(foes, args.chance, args.tactics, fights=args.fights, seed=seed)
    document = to_builtins(found.chosen) | {
        "name": foes.name,
        "limit": found.limit,
        "counts": to_builtins(found.curve),
        "out_of_time": found.out_of_time,
        "seed": seed,
    }
    words = balance_in_words(Asked(fight, args.tactics, by_gm=True), foes, args.chance, found)
    print(json.dumps(document) if args.json else plain(words))
    return 0
