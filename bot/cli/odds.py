"""`swordbreaker odds` prints the chance of each total of a roll."""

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
        print(
            "\n\n".join(f"{_bars(roll)}\n{plain(describe(roll))}" for roll in found),
            *doubts,
            sep="\n",
        )
    return 0


def _document(roll: Distribution) -> dict[str, object]:
    document: dict[str, object] = {
        "dice": roll.dice,
        "exact": not roll.samples,
        "chances": {str(total): str(chance) for total, chance in roll.chances.items()},
        "mean": float(roll.mean),
        "standard_deviation": float(roll.variance) ** 0.5,
    }
    if roll.target is not None:
        document |= {"target": roll.target, "at_least": str(roll.at_least(roll.target))}
    if roll.under is not None:
        document |= {"under": roll.under, "at_most": str(roll.at_most(roll.under))}
    if roll.cut_off:
        document |= {"cut_off": roll.cut_off, "beyond": str(roll.beyond)}
    if roll.samples:
        document |= {"estimate": True, "samples": roll.samples, "margin": roll.margin}
    return document


def _bars(roll: Distribution) -> str:
    bars = roll.bars(_ROWS)
    labels = [str(low) if low == high else f"{low} to {high}" for low, high, _ in bars]
    width, tallest = max(map(len, labels)), max(chance for _, _, chance in bars)
    return "\n".join(
        f"{label:>{width}} {percent(chance):>11} {'█' * round(_WIDTH * chance / tallest)}"
        for label, (_, _, chance) in zip(labels, bars, strict=True)
    )
