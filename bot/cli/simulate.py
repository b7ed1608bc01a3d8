"""`swordbreaker simulate`"""

import json
import os
import random
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing import Pool
from multiprocessing.pool import AsyncResult
from pathlib import Path

from bot.odds.simulation import Batch, Forecast, simulate
from bot.refusal import Refusal
from bot.services import export
from bot.ui.odds import at_risk, foretell
from bot.ui.text import plain


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a fight from /fight export")
    parser.add_argument(
        "--fights", type=int, metavar="N", help="by default, until the margin is 2 points"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="fix the dice")
    parser.add_argument("--tactics", choices=["attack", "careful"], default="attack")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: Namespace) -> int:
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
    careful, seed = (
        args.tactics == "careful",
        random.getrandbits(32) if args.seed is None else args.seed,
    )
    forecast = simulate(
        fight,
        careful=fight.sides if careful else (),
        fights=args.fights,
        seed=seed,
        mapper=_on_all_cores,
        progress=_show_progress,
    )
    print(f"\r{forecast.fights:,} fights played.".ljust(50), file=sys.stderr)
    document = {
        "wins": {side: forecast.wins[side] / forecast.fights for side in fight.sides},
        "draw": forecast.draws / forecast.fights,
        "stalemate": forecast.stalemates / forecast.fights,
        "rounds": forecast.length,
        "down": dict(at_risk(fight, forecast)),
        "fights": forecast.fights,
        "margin": forecast.margin,
        "seed": seed,
    }
    print(json.dumps(document) if args.json else plain(foretell(fight, forecast, careful)))
    return 0


def _show_progress(forecast: Forecast) -> None:
    if sys.stderr.isatty() or forecast.fights % 10_000 == 0:
        line = f"{forecast.fights:,} fights, within {forecast.margin * 100:.1f} points"
        print(f"\r{line:<49}", end="", file=sys.stderr, flush=True)


def _on_all_cores(
    play: Callable[[Batch], Forecast], batches: Iterable[Batch]
) -> Iterator[Forecast]:
    """In order, and only a little ahead, since the batches may never end."""
    cores = os.cpu_count() or 1
    with Pool(cores, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        ahead: deque[AsyncResult[Forecast]] = deque()
        for batch in batches:
            ahead.append(pool.apply_async(play, (batch,)))
            if len(ahead) > 2 * cores:
                yield ahead.popleft().get()
        while ahead:
            yield ahead.popleft().get()
