"""One fight played out to its end, by the same rules as at the table."""

import random
import time
from collections import deque
from collections.abc import Collection
from functools import cache

from bot.dice import Amount, SeededDice
from bot.odds import answers
from bot.rules import attacks, battlefield, engine, helpless, stagger, turns
from bot.rules.actions import Breath
from bot.rules.events import Event, Roll
from bot.rules.fight import Answer, Fight, Fighter, Question, freeze, thaw
from bot.rules.referee import Referee
from bot.rules.systems import SYSTEMS


class OutOfTime(Exception):
    pass


class Stalemate(Exception):
    pass


@cache
def _faces(sides: int) -> list[Roll]:
    return [Roll(f"1d{sides}", (face,), face) for face in range(1, sides + 1)]


class Bouts(Referee):
    """Plays one fight again and again. `careful` sides catch breath."""

    def __init__(self, start: Fight, seed: str, careful: Collection[str] = ()) -> None:
        super().__init__(start, SYSTEMS[start.system], SeededDice(f"{seed}/pools"))
        self.tell = deque[Event](maxlen=0).append
        self._start = freeze(start)
        self._random = random.Random(seed).random
        self._careful = careful if isinstance(self.system, stagger.Stagger) else ()
        # Even at one hit in twenty, so many turns without headway mean that none can be made.
        self._patience = max(3000, 100 * len(start.fighters))
        self._foes: dict[str, list[Fighter]] = {}
        self._scattered = False
        self._over = False

    def roll(self, sides: int, count: int = 1) -> Roll:
        if count == 1 and sides <= 100:
            return _faces(sides)[int(self._random() * sides)]
        return super().roll(sides, count)

    def roll_amount(self, amount: Amount) -> Roll:
        return self.roll(amount.lone_die) if amount.lone_die else super().roll_amount(amount)

    def put(self, fighter: Fighter, question: Question) -> Answer:
        return Answer(answers.sensible(self.fight, fighter, question))

    def fell(self, fighter: Fighter, by: Fighter | None, *, helpless: bool = False) -> None:
        super().fell(fighter, by, helpless=helpless)
        self._take_stock()

    def play(self, stops_at: float) -> int:
        """Leaves the ended fight in `fight`, and returns how many rounds it lasted."""
        fight = thaw(self._start)
        while question := fight.question:
            choice = answers.sensible(fight, fight.named(question.fighter), question)
            fight, _ = engine.answer(fight, Answer(choice), self.dice)
        self.fight = fight
        self._scattered = len({fighter.area for fighter in fight.fighters.values()}) > 1
        self._take_stock()
        first_round, exchanges = max(fight.round, 1), 0
        takers = fight.takers(fight.turn) if fight.round else []
        patience, endurance = self._patience, self._endurance()
        while not self._over:
            for fighter in takers:
                if not fighter.acted and not self._over:
                    self._take_turn(fighter)
            if self._over:
                break
            patience -= len(takers)
            if patience < 0:
                if endurance <= (endurance := self._endurance()):
                    raise Stalemate
                patience = self._patience
            if time.monotonic() > stops_at:
                raise OutOfTime
            if self.system.has_rounds:
                if fight.rules.helpless == "on":
                    helpless.foil_executions(self)
                takers = turns.begin_next_turn(self)
            else:
                takers, exchanges = self._pcs_up(), exchanges + 1
        return fight.round - first_round + 1 if self.system.has_rounds else exchanges

    def _pcs_up(self) -> list[Fighter]:
        pcs = [f for f in self.fight.fighters.values() if f.owner is not None and f.status == "up"]
        if not pcs:
            raise Stalemate
        return pcs

    def _take_turn(self, fighter: Fighter) -> None:
        if fighter.staggered and fighter.side in self._careful:
            self._catch_breath(fighter)
        if fighter.status != "up" or fighter.acted:
            return
        foes = self._foes.get(fighter.side) or self._list_foes(fighter.side)
        if self._scattered:
            foes = [foe for foe in foes if attacks.reaches(fighter, foe)] or foes
        target = foes[0] if len(foes) == 1 else min(foes, key=self.system.endurance)
        if self._scattered and not attacks.reaches(fighter, target):
            battlefield.lead(self, fighter, target.area)
            if fighter.status != "up" or target.status != "up":
                return
        attacks.take_turn_attacking(self, fighter, target)

    def _catch_breath(self, fighter: Fighter) -> None:
        able = fighter.status == "up" or (
            fighter.status == "helpless" and self.fight.rules.recovery == "roll"
        )
        if able and not fighter.breathed:
            stagger.catch_breath(self, Breath(fighter.name))
            self._take_stock()

    def _take_stock(self) -> None:
        self._foes = {}
        self._over = len(self.fight.sides_up) < 2

    def _list_foes(self, side: str) -> list[Fighter]:
        fighters = self.fight.fighters.values()
        self._foes[side] = [f for f in fighters if f.side != side and f.status == "up"]
        return self._foes[side]

    def _endurance(self) -> tuple[int, int]:
        up = [fighter for fighter in self.fight.fighters.values() if fighter.status == "up"]
        return len(up), sum(map(self.system.endurance, up))
