"""Estimates who wins a fight, by playing it many times and counting."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count

from msgspec import Struct, field

from bot.dice import SeededDice
from bot.odds.bout import Bouts, OutOfTime, Stalemate
from bot.odds.margin import margin
from bot.refusal import Refusal
from bot.rules import engine
from bot.rules.actions import Action
from bot.rules.fight import Fight
from bot.rules.systems import SYSTEMS
from bot.rules.tactics.plans import Plan

MARGIN = 0.02
SECONDS = 5.0

# Each batch has its own seed, so the result does not depend on how many cores share them.
_BATCH = 100


class Forecast(Struct):
    fights: int = 0
    wins: Counter[str] = field(default_factory=Counter)
    downs: Counter[str] = field(default_factory=Counter)
    draws: int = 0
    stalemates: int = 0
    rounds: int = 0
    """The total rounds of the fights that ended. Stalemates are not counted."""
    out_of_time: bool = False

    @property
    def margin(self) -> float:
        counts = {*self.wins.values(), *self.downs.values(), self.stalemates}
        return max(margin(hits, self.fights) for hits in counts) if self.fights else 1.0

    @property
    def length(self) -> float | None:
        ended = self.fights - self.stalemates
        return self.rounds / ended if ended else None

    def include(self, other: "Forecast") -> None:
        for name in ("fights", "wins", "downs", "draws", "stalemates", "rounds"):
            setattr(self, name, getattr(self, name) + getattr(other, name))


Batch = tuple[int, int]
Mapper = Callable[[Callable[[Batch], Forecast], Iterable[Batch]], Iterator[Forecast]]


def require_playable(fight: Fight) -> None:
    if len(fight.sides_up) < 2:
        raise Refusal("Odds need fighters up on two sides. Add some with /join or /fight add.")
    require_roller(fight)


def require_roller(fight: Fight) -> None:
    pcs = (f for f in fight.fighters.values() if f.owner is not None and f.status == "up")
    if not SYSTEMS[fight.system].has_rounds and not any(pcs):
        raise Refusal(f"In {fight.system} only PCs roll, and none is up. Someone must /join first.")


def simulate(
    fight: Fight,
    plan: Plan = "attack",
    *,
    fights: int | None = None,
    seed: int = 0,
    mapper: Mapper = map,
    progress: Callable[[Forecast], object] | None = None,
    arrival: Action | None = None,
) -> Forecast:
    """Play the fight `fights` times, or else until the margin is small enough or time is up.

    `arrival` is an action that adds foes. Each fight begins with it, and rolls its dice afresh.
    """
    require_playable(engine.act(fight, arrival, SeededDice(seed))[0] if arrival else fight)
    batches: Iterable[Batch] = ((number, _BATCH) for number in count())
    stops_at = math.inf if fights else time.perf_counter() + SECONDS
    if fights:
        batches = enumerate(min(_BATCH, fights - done) for done in range(0, fights, _BATCH))
    forecast = Forecast()
    for batch in mapper(partial(_play_batch, fight, arrival, plan, seed, stops_at), batches):
        forecast.include(batch)
        if progress:
            progress(forecast)
        if not fights and (forecast.margin <= MARGIN or time.perf_counter() > stops_at):
            forecast.out_of_time = forecast.margin > MARGIN
            break
    if not forecast.fights:
        raise too_long(SECONDS)
    return forecast


def too_long(seconds: float) -> Refusal:
    return Refusal(f"Too few such fights ended in {seconds:.0f} seconds. It is too long to call.")


def _play_batch(
    fight: Fight, arrival: Action | None, plan: Plan, seed: int, stops_at: float, batch: Batch
) -> Forecast:
    number, size = batch
    bouts, forecast = Bouts(fight, f"{seed}/{number}", plan), Forecast()
    down: list[str] = []
    for place in range(size):
        if arrival:
            own_seed = f"{seed}/{number}/{place}"
            bouts = Bouts(engine.act(fight, arrival, SeededDice(own_seed))[0], own_seed, plan)
        try:
            forecast.rounds += bouts.play(stops_at)
        except OutOfTime:
            break
        except Stalemate:
            forecast.stalemates += 1
        else:
            for side in bouts.sides_up:
                forecast.wins[side] += 1
            forecast.draws += not bouts.sides_up
        forecast.fights += 1
        down += [
            fighter.name for fighter in bouts.fight.fighters.values() if fighter.status != "up"
        ]
    forecast.downs.update(down)
    return forecast
