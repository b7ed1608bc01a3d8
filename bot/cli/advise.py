"""`swordbreaker advise` ranks a fighter's moves in an exported fight."""

import json
from argparse import ArgumentParser, Namespace

from bot.cli import fights
from bot.odds.best import rank
from bot.refusal import Refusal
from bot.rules.field import naming
from bot.rules.fight import Fight
from bot.rules.sheets.names import listed
from bot.ui.advice.recommendations import Asked, command, ranking_in_words
from bot.ui.kit.text import plain


def configure(parser: ArgumentParser) -> None:
    fights.add_arguments(parser, "for each move; by default, most go to the moves in the lead")
    parser.add_argument("--by", metavar="NAME", help="whose move; by default whose turn it is")


def run(args: Namespace) -> int:
    fight, seed = fights.read(args)
    ranking = rank(fight, _mover(fight, args.by), args.tactics, fights=args.fights, seed=seed)
    moves = [
        {
            "command": command(it.move),
            "wins": it.wins,
            "margin": it.margin,
            "fights": it.fights,
            "close": it.close,
            "alike": it.alike,
        }
        for it in ranking.moves
    ]
    document = {
        "moves": moves,
        "by": ranking.by,
        "side": ranking.side,
        "left_out": ranking.left_out,
        "out_of_time": ranking.out_of_time,
        "seed": seed,
    }
    words = ranking_in_words(Asked(fight, args.tactics, by_gm=True), ranking, len(moves))
    print(json.dumps(document) if args.json else plain(words))
    return 0


def _mover(fight: Fight, typed: str | None) -> str:
    if typed:
        return naming.one(typed, list(fight.fighters.values())).name
    if fight.question:
        return fight.question.fighter
    up = [it for it in fight.fighters.values() if it.status == "up"]
    ready = fight.waited_for or [it for it in up if it.owner is not None] or up
    if len(ready) != 1:
        raise Refusal(f"Whose move? Add --by with {listed([it.name for it in ready], 'or')}.")
    return ready[0].name
