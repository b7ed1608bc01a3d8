"""A fighter's moves, ranked by their side's chance to win."""

import math
import time
from collections.abc import Sequence

from msgspec import Struct

from bot.odds.bout import Bouts, Opening, OutOfTime
from bot.odds.candidates import candidates
from bot.odds.simulation import MARGIN, require_playable, too_long
from bot.odds.trial import SECONDS, Trial
from bot.rules.fight import Fight
from bot.rules.tactics.plans import Plan

# Fights in all for up to twelve moves, and in proportion for more. Either costs under three
# forecasts: a fight with no rounds is so short that its first move is much of its cost.
_BUDGET, _BUDGET_WITHOUT_ROUNDS = 4000, 2900
_FIRST, _STEP = 60, 40
# In standard errors behind the best. Dropping is tried many times over, so it must be surer.
_HOPELESS, _TOLD_APART = 2.6, 1.96


class Ranked(Struct):
    move: Opening
    alike: list[str]
    wins: float
    margin: float
    fights: int
    close: bool
    """It is the best, or cannot be told from it."""


class Ranking(Struct):
    by: str
    side: str
    moves: list[Ranked]
    """Best first."""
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
) -> Ranking:
    """With a question open, its answers, and `by` is whoever is asked.

    With `fights`, every move gets that many, however long it takes.
    """
    if not fight.question:
        require_playable(fight)
    fighter = fight.named(fight.question.fighter if fight.question else by)
    moves, left_out = candidates(fight, fighter)
    bouts = Bouts(fight, str(seed), plan)
    trials = [Trial(bouts, fighter.side, seed, it.move) for it in moves]
    out_of_time = False
    try:
        if fights:
            _bring_to(trials, fights, math.inf)
        else:
            budget = _BUDGET if bouts.system.has_rounds else _BUDGET_WITHOUT_ROUNDS
            _race(trials, budget * max(1, len(trials) / 12), time.monotonic() + seconds)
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


def _race(trials: Sequence[Trial], budget: float, stops_at: float) -> None:
    """Those that fall far behind get no more fights, unless the best falls back to them."""
    _bring_to(trials, _FIRST, stops_at)
    while True:
        best = _leader(trials)
        nearest = sorted(trials, key=lambda it: (it is not best, it.behind(best)))
        running = nearest[:2] + [it for it in nearest[2:] if it.behind(best) < _HOPELESS]
        level = min(it.fights for it in running) + _STEP
        wanted = sum(max(0, level - it.fights) for it in running)
        sure = all(it.margin(len(trials)) <= MARGIN for it in running)
        if sure or wanted + sum(it.fights for it in trials) > budget:
            return
        _bring_to(running, level, stops_at)


def _leader(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda it: (it.chance, it.fights))


def _bring_to(trials: Sequence[Trial], fights: int, stops_at: float) -> None:
    """By turns, so that they are level if time runs out."""
    for played in range(min(it.fights for it in trials), fights):
        for trial in trials:
            if trial.fights == played:
                trial.play(stops_at)
