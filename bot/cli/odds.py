"""`swordbreaker odds`"""

import json
import sys
from argparse import ArgumentParser, Namespace

from bot.dice import cautions, parse
from bot.odds.roll import Distribution, solve
from bot.ui.advice.roll_odds import describe, percent
from bot.ui.kit.text import plain

_ROWS, _WIDTH = 40, 40


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("dice", nargs="+", metavar="DICE", help="such as 2d6+1 or 4d6kh3")
    parser.add_argument("--target", type=int, metavar="N", help="give the chance of N or more")
    parser.add_argument("--json", action="store_true", help="print the chances as fractions")


def run(args: Namespace) -> int:
    dice = " ".join(args.dice)
    found, doubts = solve(dice, target=args.target), cautions(parse(dice))
    if args.json:
        sys.set_int_max_str_digits(0)
        first, *others = map(_document, found)
        extras = {"other_rolls": others, "warnings": doubts}
        print(json.dumps(first | {key: value for key, value in extras.items() if value}))
    else:
        print("\n\n".join(f"{_bars(it)}\n{plain(describe(it))}" for it in found), *doubts, sep="\n")
    return 0


def _document(it: Distribution) -> dict[str, object]:
    document: dict[str, object] = {
        "dice": it.dice,
        "exact": not it.samples,
        "chances": {str(total): str(chance) for total, chance in it.chances.items()},
        "mean": float(it.mean),
        "standard_deviation": float(it.variance) ** 0.5,
    }
    if it.target is not None:
        document |= {"target": it.target, "at_least": str(it.at_least(it.target))}
    if it.under is not None:
        document |= {"under": it.under, "at_most": str(it.at_most(it.under))}
    if it.cut_off:
        document |= {"cut_off": it.cut_off, "beyond": str(it.beyond)}
    if it.samples:
        document |= {"estimate": True, "samples": it.samples, "margin": it.margin}
    return document


def _bars(it: Distribution) -> str:
    bars = it.bars(_ROWS)
    labels = [str(low) if low == high else f"{low} to {high}" for low, high, _ in bars]
    width, tallest = max(map(len, labels)), max(chance for _, _, chance in bars)
    return "\n".join(
        f"{label:>{width}} {percent(chance):>11} {'█' * round(_WIDTH * chance / tallest)}"
        for label, (_, _, chance) in zip(labels, bars, strict=True)
    )
