"""`swordbreaker simulate` plays an exported fight many times."""

import json
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing import Pool
from multiprocessing.pool import AsyncResult

from bot.cli import fights
from bot.odds.simulation import Batch, Forecast, simulate
from bot.ui.advice.odds import at_risk, foretell
from bot.ui.kit.text import plain


def configure(parser: ArgumentParser) -> None:
    fights.add_arguments(parser, "by default, until the margin is 2 points")


def run(args: Namespace) -> int:
    fight, seed = fights.read(args)
    forecast = simulate(
        fight,
        args.tactics,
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
    print(json.dumps(document) if args.json else plain(foretell(fight, args.tactics, forecast)))
    return 0


def _show_progress(forecast: Forecast) -> None:
    if sys.stderr.isatty() or forecast.fights % 10_000 == 0:
        line = f"{forecast.fights:,} fights, within {forecast.margin * 100:.1f} points"
        print(f"\r{line:<49}", end="", file=sys.stderr, flush=True)


def _on_all_cores(
    play: Callable[[Batch], Forecast], batches: Iterable[Batch]
) -> Iterator[Forecast]:
    """Play the batches on all cores, and yield their results in order.

    There may be no end to the batches, so only a few are started ahead of time.
    """
    cores = os.cpu_count() or 1
    with Pool(cores, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        ahead: deque[AsyncResult[Forecast]] = deque()
        for batch in batches:
            ahead.append(pool.apply_async(play, (batch,)))
            if len(ahead) > 2 * cores:
                yield ahead.popleft().get()
        while ahead:
            yield ahead.popleft().get()
