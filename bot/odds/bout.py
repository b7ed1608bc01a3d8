"""One fight played out to its end, by the same rules as at the table."""

import random
import time
from collections import deque
from collections.abc import Collection
from functools import cache
from itertools import product

from bot.dice import Amount, SeededDice
from bot.rules import engine, questions
from bot.rules.events import Event, Roll
from bot.rules.field import turns
from bot.rules.fight import Answer, Fight, Fighter, Question, Status, freeze, thaw
from bot.rules.harm import way_of
from bot.rules.referee import Referee, Roller
from bot.rules.sheets.weapons import Weapon
from bot.rules.systems import SYSTEMS
from bot.rules.tactics.choosing import Tactic


class OutOfTime(Exception):
    pass


class Stalemate(Exception):
    pass


@cache
def _throws(sides: int, count: int) -> list[Roll]:
    """Every way that a few dice can fall; none if there are too many."""
    ways = product(range(1, sides + 1), repeat=count) if sides**count <= 1296 else ()
    return [Roll(f"{count}d{sides}", faces, sum(faces)) for faces in ways]


class _Steady(Tactic):
    """For a fight in which a blow lands where it is aimed: the weakest stays so till it falls."""

    quarry: Fighter | None = None

    def target(
        self, fight: Fight, fighter: Fighter, weapon: Weapon | None = None
    ) -> Fighter | None:
        if self.quarry is None or self.quarry.status != "up":
            self.quarry = super().target(fight, fighter, weapon)
        return self.quarry


class Bouts(Referee):
    """Plays one fight again and again. `careful` sides catch breath."""

    heard = False

    def __init__(self, start: Fight, seed: str, careful: Collection[str] = ()) -> None:
        super().__init__(start, SYSTEMS[start.system], SeededDice(f"{seed}/pools"))
        self.tell = deque[Event](maxlen=0).append
        self._start = freeze(start)
        self._random = random.Random(seed).random
        # Even at one hit in twenty, so many turns without headway mean that none can be made.
        self._patience = max(3000, 100 * len(start.fighters))
        fighters = start.fighters.values()
        self.executions = any(it.executing for it in fighters)
        self.morale = any(it.sheet.morale for it in fighters)
        self.minions = any(it.master for it in fighters)
        plain = not any(it.sheet.arts or it.sheet.abilities or it.conditions for it in fighters)
        together = len({it.area for it in fighters}) == 1 and len(start.sides) == 2
        kind = _Steady if plain and together and not self.minions else Tactic
        self._tactics = {
            side: kind("weakest", self._random, breathes=side in careful) for side in start.sides
        }
        self._steady = [it for it in self._tactics.values() if isinstance(it, _Steady)]
        self._recovers = any(start.system_of(it) == "stagger" for it in fighters)
        self._up: dict[str, int] = {}

    def roll(self, sides: int, count: int = 1, by: Roller = None) -> Roll:
        if throws := _throws(sides, count):
            return throws[int(self._random() * len(throws))]
        return super().roll(sides, count)

    def roll_amount(self, amount: Amount, by: Roller = None) -> Roll:
        return self.roll(amount.lone_die) if amount.lone_die else super().roll_amount(amount)

    def put(self, fighter: Fighter, question: Question) -> Answer:
        return Answer(questions.sensible(self.fight, fighter, question))

    def take_down(self, fighter: Fighter, status: Status) -> None:
        if fighter.status == "up":
            self._up[fighter.side] -= 1
            if not self._up[fighter.side]:
                del self._up[fighter.side]
        Referee.take_down(self, fighter, status)

    def stand(self, fighter: Fighter) -> None:
        self._up[fighter.side] = self._up.get(fighter.side, 0) + 1
        Referee.stand(self, fighter)

    def play(self, stops_at: float) -> int:
        """Leaves the ended fight in `fight`, and returns how many rounds it lasted."""
        self.fight = fight = self._set_up()
        first_round, exchanges, has_rounds = max(fight.round, 1), 0, self.system.has_rounds
        takers = fight.takers(fight.turn) if fight.round else []
        patience, endurance, up, tactics = self._patience // 10, None, self._up, self._tactics
        settles = self.executions or self.morale
        while len(up) > 1:
            for tactic in self._steady if self._recovers else ():
                tactic.quarry = None
            for fighter in takers:
                if fighter.conditions and not fighter.can_act:
                    turns.idle_away(self, fighter)
                elif not fighter.acted:
                    tactics[fighter.side].take_turn(self, fighter)
                    if settles or self.falls:
                        turns.settle(self)
                if len(up) < 2:
                    return fight.round - first_round + 1 if has_rounds else exchanges
            patience -= len(takers)
            if patience < 0:
                before, endurance, patience = endurance, self._endurance(), self._patience
                if before and before <= endurance:
                    raise Stalemate
            if time.monotonic() > stops_at:
                raise OutOfTime
            self.have_fallen.clear()
            if has_rounds:
                takers = turns.begin_next_turn(self)
            elif takers := [
                it for it in fight.fighters.values() if it.owner is not None and it.status == "up"
            ]:
                exchanges += 1
            else:
                raise Stalemate
        return fight.round - first_round + 1 if takers and has_rounds else 0

    def _set_up(self) -> Fight:
        fight = thaw(self._start)
        while fight.pending:
            question = fight.pending.question
            choice = questions.sensible(fight, fight.named(question.fighter), question)
            try:
                fight, _ = engine.answer(fight, Answer(choice), self.dice)
            except engine.OutOfStep:
                fight = engine.before_question(fight)
        self.falls, self.in_ability, self._up = [], False, {}
        for fighter in fight.fighters.values():
            if fighter.status == "up":
                self._up[fighter.side] = self._up.get(fighter.side, 0) + 1
        for tactic in self._steady:
            tactic.quarry = None
        return fight

    def _endurance(self) -> tuple[int, float]:
        up = [it for it in self.fight.fighters.values() if it.status == "up"]
        return len(up), sum(way_of(self.fight, it).endurance(it) for it in up)
