"""Rank a fighter's moves by the chance that their side wins."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from bot.odds.bout import Bouts, Opening, OutOfTime
from bot.odds.candidates import candidates
from bot.odds.simulation import MARGIN, require_playable, too_long
from bot.odds.trial import SECONDS, Trial
from bot.rules.fight import Fight
from bot.rules.tactics.plans import Plan

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

# Up to twelve moves share this many fights, and more moves get more in proportion. A system without
# rounds gets fewer, because its fights are so short that setting one up is much of the cost.
_BUDGET, _BUDGET_WITHOUT_ROUNDS = 4000, 2900
# Every move gets the first number of fights. The leading moves then get more, a step at a time.
_FIRST, _STEP = 60, 40
# Fights are handed to a worker in batches. Two workers share one step.
_BATCH = _STEP // 2
# These are distances behind the best move, in standard errors. The test for dropping a move is
# repeated after every step, so it needs a wider distance than the final comparison does.
_HOPELESS, _TOLD_APART = 2.6, 1.96


class Ranked(Struct):
    move: Opening
    alike: list[str]
    wins: float
    margin: float
    fights: int
    close: bool
    """This move is the best, or is too near the best to tell them apart."""


class Ranking(Struct):
    by: str
    side: str
    moves: list[Ranked]
    """The best move comes first."""
    left_out: int
    out_of_time: bool


def rank(
    fight: Fight,
    by: str,
    plan: Plan = "attack",
    *,
    fights: int | None = None,
    seed: int = 0,
    seconds: float = SECONDS,
    mapper: Mapper = map,
) -> Ranking:
    """Rank the moves of the fighter named `by`. If a question is open, rank its answers instead.

    If `fights` is given, each move is played that many times, however long it takes. Otherwise most
    of the fights go to the leading moves, and the work stops after `seconds`.

    All heavy work is done through `mapper`, which may spread it over several processes.
    """
    if not fight.question:
        require_playable(fight)
    fighter = fight.named(fight.question.fighter if fight.question else by)
    moves, left_out = next(mapper(partial(candidates, fight), [fighter]))
    bouts = Bouts(fight, str(seed), plan)
    trials = [Trial(bouts, fighter.side, seed, it.move) for it in moves]
    stops_at = math.inf if fights else time.perf_counter() + seconds
    play_batch = partial(_play_batch, fight, plan, fighter.side, seed, stops_at)

    def play_up_to(trials: Sequence[Trial], total: int) -> None:
        """Play until each of these trials has had `total` fights."""
        starts = range(min(trial.fights for trial in trials), total, _BATCH)
        batches = [range(start, min(start + _BATCH, total)) for start in starts]
        openings = [(trial.opening, trial.fights) for trial in trials]
        for results, finished in mapper(partial(play_batch, openings), batches):
            for place, won in results:
                trials[place].record(won)
            if not finished:
                raise OutOfTime

    out_of_time = False
    try:
        if fights:
            play_up_to(trials, fights)
        else:
            budget = _BUDGET if bouts.system.has_rounds else _BUDGET_WITHOUT_ROUNDS
            _race(trials, budget * max(1, len(trials) / 12), play_up_to)
    except OutOfTime:
        out_of_time = True
    if not all(trial.fights for trial in trials):
        raise too_long(seconds)
    best = _leader(trials)
    ranked = [
        Ranked(
            move.move,
            move.alike,
            trial.chance,
            trial.margin(len(trials)),
            trial.fights,
            trial.behind(best) < _TOLD_APART,
        )
        for move, trial in zip(moves, trials, strict=True)
    ]
    ranked.sort(key=lambda it: (-it.wins, -it.fights))
    return Ranking(fighter.name, fighter.side, ranked, left_out, out_of_time)


def _race(
    trials: Sequence[Trial], budget: float, play_up_to: Callable[[Sequence[Trial], int], None]
) -> None:
    """Play fights until the margins are small enough, or until `budget` fights are used up.

    A move that does much worse than the best move gets no more fights, unless that gap shrinks.
    """
    play_up_to(trials, _FIRST)
    while True:
        best = _leader(trials)
        nearest = sorted(trials, key=lambda it: (it is not best, it.behind(best)))
        running = nearest[:2] + [it for it in nearest[2:] if it.behind(best) < _HOPELESS]
        level = min(it.fights for it in running) + _STEP
        wanted = sum(max(0, level - it.fights) for it in running)
        sure = all(it.margin(len(trials)) <= MARGIN for it in running)
        if sure or wanted + sum(it.fights for it in trials) > budget:
            return
        play_up_to(running, level)


def _leader(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda it: (it.chance, it.fights))


def _play_batch(
    fight: Fight,
    plan: Plan,
    side: str,
    seed: int,
    stops_at: float,
    openings: list[tuple[Opening | None, int]],
    numbers: range,
) -> tuple[list[tuple[int, bool]], bool]:
    """Play the fights with these numbers. Each opening comes with the first number that it needs.

    Return a list of (the opening's place, whether it won), and whether there was time for all.
    The openings take turns, so that they have played equally many fights if time runs out.
    """
    bouts, results = Bouts(fight, str(seed), plan), []
    try:
        for number in numbers:
            for place, (opening, first) in enumerate(openings):
                if number >= first:
                    won = Trial(bouts, side, seed, opening).wins(number, stops_at)
                    results.append((place, won))
    except OutOfTime:
        return results, False
    return results, True
