"""One fight played out to its end, by the same rules as at the table."""

import random
import time
from collections import deque
from collections.abc import Collection
from functools import cache
from itertools import product

from bot.dice import Amount, SeededDice
from bot.odds import answers
from bot.rules import engine
from bot.rules.actions import Breath
from bot.rules.attacks import orders as attacks
from bot.rules.events import Event, Roll
from bot.rules.field import areas as battlefield
from bot.rules.field import turns
from bot.rules.fight import Answer, Fight, Fighter, Question, freeze, thaw
from bot.rules.harm import helpless, stagger
from bot.rules.referee import Referee
from bot.rules.systems import SYSTEMS


class OutOfTime(Exception):
    pass


class Stalemate(Exception):
    pass


@cache
def _throws(sides: int, count: int) -> list[Roll]:
    """Every way that a few dice can fall; none if there are too many."""
    ways = product(range(1, sides + 1), repeat=count) if sides**count <= 1296 else ()
    return [Roll(f"{count}d{sides}", faces, sum(faces)) for faces in ways]


class Bouts(Referee):
    """Plays one fight again and again. `careful` sides catch breath."""

    heard = False

    def __init__(self, start: Fight, seed: str, careful: Collection[str] = ()) -> None:
        super().__init__(start, SYSTEMS[start.system], SeededDice(f"{seed}/pools"))
        self.tell = deque[Event](maxlen=0).append
        self._start = freeze(start)
        self._random = random.Random(seed).random
        self._careful = careful if isinstance(self.system, stagger.Stagger) else ()
        # Even at one hit in twenty, so many turns without headway mean that none can be made.
        self._patience = max(3000, 100 * len(start.fighters))
        fighters = start.fighters.values()
        self._scattered = len({fighter.area for fighter in fighters}) > 1
        # Then a blow lands where it is aimed, and a side's target stays the weakest till it falls.
        self._simple = (
            not self._scattered
            and len(start.sides) == 2
            and not any(fighter.master or fighter.sheet.arts for fighter in fighters)
        )
        self._up: list[Fighter] = []
        self._targets: dict[str, Fighter] = {}
        self._over = False

    def roll(self, sides: int, count: int = 1) -> Roll:
        if throws := _throws(sides, count):
            return throws[int(self._random() * len(throws))]
        return super().roll(sides, count)

    def roll_amount(self, amount: Amount) -> Roll:
        return self.roll(amount.lone_die) if amount.lone_die else super().roll_amount(amount)

    def put(self, fighter: Fighter, question: Question) -> Answer:
        return Answer(answers.sensible(self.fight, fighter, question))

    def fell(self, fighter: Fighter, by: Fighter | None, *, helpless: bool = False) -> None:
        Referee.fell(self, fighter, by, helpless=helpless)
        self._up = up = [other for other in self._up if other is not fighter]
        self._over = not up or (up[0].side == up[-1].side and len(self.fight.sides_up) < 2)

    def play(self, stops_at: float) -> int:
        """Leaves the ended fight in `fight`, and returns how many rounds it lasted."""
        fight = thaw(self._start)
        while fight.pending:
            question = fight.pending.question
            choice = answers.sensible(fight, fight.named(question.fighter), question)
            fight, _ = engine.answer(fight, Answer(choice), self.dice)
        self.fight = fight
        self._take_stock()
        first_round, exchanges, has_rounds = max(fight.round, 1), 0, self.system.has_rounds
        recovers = isinstance(self.system, stagger.Stagger)
        takers = fight.takers(fight.turn) if fight.round else []
        patience, endurance = self._patience // 10, None
        while not self._over:
            if recovers:
                self._targets = {}
            for fighter in takers:
                if fighter.staggered and fighter.side in self._careful:
                    self._catch_breath(fighter)
                if fighter.status == "up" and not fighter.acted:
                    target = self._targets.get(fighter.side)
                    if not target or target.status != "up":
                        target = self._close_on_a_foe(fighter)
                    if target:
                        attacks.take_turn_attacking(self, fighter, target)
                    if self._over:
                        return fight.round - first_round + 1 if has_rounds else exchanges
            patience -= len(takers)
            if patience < 0:
                before, endurance, patience = endurance, self._endurance(), self._patience
                if before and before <= endurance:
                    raise Stalemate
            if time.monotonic() > stops_at:
                raise OutOfTime
            if has_rounds:
                if fight.rules.helpless == "on":
                    helpless.foil_executions(self)
                takers = turns.begin_next_turn(self)
            elif takers := [fighter for fighter in self._up if fighter.owner is not None]:
                exchanges += 1
            else:
                raise Stalemate
        return 0

    def _close_on_a_foe(self, fighter: Fighter) -> Fighter | None:
        side = fighter.side
        foes = [foe for foe in self._up if foe.side != side]
        if self._scattered:
            foes = [foe for foe in foes if attacks.reaches(fighter, foe)] or foes
        target = min(foes, key=self.system.endurance)
        if self._simple:
            self._targets[side] = target
        elif not attacks.reaches(fighter, target):
            battlefield.lead(self, fighter, target.area)
        return target if fighter.status == "up" == target.status else None

    def _catch_breath(self, fighter: Fighter) -> None:
        if stagger.fit_to_breathe(self.fight, fighter) and not (fighter.acted or fighter.breathed):
            stagger.catch_breath(self, Breath(fighter.name))
            self._take_stock()

    def _take_stock(self) -> None:
        self._targets = {}
        self._up = [fighter for fighter in self.fight.fighters.values() if fighter.status == "up"]
        self._over = len({fighter.side for fighter in self._up}) < 2

    def _endurance(self) -> tuple[int, int]:
        return len(self._up), sum(map(self.system.endurance, self._up))
