"""`swordbreaker roll` rolls dice in the terminal."""

import json
import sys
from argparse import ArgumentParser, Namespace

from bot.dice import GivenDice, Style, SystemDice, cautions, parse, parse_faces, render, roll

_TERMINAL = Style("\x1b[1m{}\x1b[0m", "\x1b[2;9m{}\x1b[0m")
_PLAIN = Style("{}", "~{}~")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("dice", nargs="+", metavar="DICE", help="such as 2d6+1 or '6x 4d6kh3'")
    parser.add_argument("--rolls", default="", metavar="FACES", help='real dice, as in "3 4"')
    parser.add_argument("--json", action="store_true", help="print the totals as JSON")


def run(args: Namespace) -> int:
    source = GivenDice(parse_faces(args.rolls), SystemDice())
    command = parse(" ".join(args.dice))
    outcome = roll(command, source)
    text = render(outcome, _TERMINAL if sys.stdout.isatty() and not args.json else _PLAIN, 10**6)
    text = "\n".join([text, *cautions(command)])
    if args.json:
        print(json.dumps({"totals": outcome.totals, "text": text, "spare": list(source.spare)}))
        return 0
    print(text)
    if source.spare:
        print("Spare faces, not used:", *source.spare)
    return 0
