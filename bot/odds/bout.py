"""Plays a fight to its end, by the same rules as at the table."""

import time

from bot.dice import Amount
from bot.odds.tapes import Tapes
from bot.rules import engine, questions
from bot.rules.actions import Action
from bot.rules.events import Event, Roll
from bot.rules.field import turns
from bot.rules.fight import Answer, Fight, Fighter, Question, Status, freeze, thaw
from bot.rules.harm import harm_model_of
from bot.rules.listeners import LISTENERS
from bot.rules.referee import Referee, Roller
from bot.rules.systems import SYSTEMS
from bot.rules.tactics.choosing import Tactic
from bot.rules.tactics.plans import Plan, tactics_for

Opening = Action | Answer
"""The first move of a simulated fight, or its answer to the open question."""


class OutOfTime(Exception):
    pass


class Stalemate(Exception):
    pass


class Bouts(Referee):
    """A referee that plays the same fight to its end again and again, with new dice each time."""

    def __init__(self, start: Fight, seed: str, plan: Plan = "attack") -> None:
        self.tapes = Tapes(seed)
        super().__init__(start, SYSTEMS[start.system], LISTENERS, self.tapes)
        self.start = freeze(start)
        """The encoded fight. A caller may replace it with one that has other hit points."""
        self.sides_up = start.sides_up
        self._tactics = tactics_for(start, plan)
        self._distinct_tactics = set(self._tactics.values())
        self._someone_rose = False

    def tell(self, event: Event) -> None:
        """Throw the event away, because only the end of the fight is read."""

    def roll(self, sides: int, count: int = 1, by: Roller = None) -> Roll:
        return next(self.tapes.of_plain(sides, count))

    def roll_amount(self, amount: Amount, by: Roller = None) -> Roll:
        return next(self.tapes.of_amount(amount.text))

    def put(self, fighter: Fighter, question: Question) -> Answer:
        return Answer(questions.sensible(self.fight, fighter, question))

    def stand(self, fighter: Fighter) -> None:
        self._someone_rose = True
        super().stand(fighter)
        self.sides_up = self.fight.sides_up

    def take_down(self, fighter: Fighter, status: Status) -> None:
        super().take_down(fighter, status)
        self.sides_up = self.fight.sides_up

    def play(self, stops_at: float, opening: Opening | None = None) -> int:
        """Play one fight, leave it in `self.fight`, and return how many rounds it lasted.

        Raises `OutOfTime` once `time.perf_counter()` has passed `stops_at`. The bot and its workers
        share that clock, whereas the practice table replaces `time.monotonic()` in the bot.
        """
        fight, has_rounds = self._set_up(opening), self.system.has_rounds
        first_round, exchanges = max(fight.round, 1), 0
        takers = fight.takers(fight.turn)
        # If nobody gets weaker in this many moves, nobody ever will, even at one hit in twenty.
        most_patience = max(3000, 100 * len(fight.fighters))
        patience, endurance = most_patience // 10, None
        while len(self.sides_up) > 1 and not self._fight_ends_in_turn(takers):
            patience -= len(takers)
            if patience < 0:
                before, endurance, patience = endurance, self._endurance(), most_patience
                if before and before <= endurance:
                    raise Stalemate
            if time.perf_counter() > stops_at:
                raise OutOfTime
            if self._someone_rose:
                # A fighter who got up may still act in this turn.
                self._someone_rose = False
                takers = fight.waited_for
                continue
            self._forget_turn()
            if has_rounds:
                takers = turns.begin_next_turn(self)
            else:
                takers, exchanges = self._exchange(), exchanges + 1
        return fight.round - first_round + 1 if takers and has_rounds else exchanges

    def _fight_ends_in_turn(self, takers: list[Fighter]) -> bool:
        """Let these fighters move in order, and stop as soon as the fight is decided."""
        for fighter in takers:
            if not fighter.acted and self._move(fighter):
                turns.settle(self)
                if len(self.sides_up) < 2:
                    return True
        return False

    def _move(self, fighter: Fighter) -> bool:
        """Play a fighter's move, and return whether they had one."""
        tactic = self._tactics[fighter.id]
        if not self.system.has_rounds and fighter.owner is None:
            return self._move_npc_without_rounds(fighter, tactic)
        if fighter.can_act:
            tactic.take_turn(self, fighter)
        elif self.system.has_rounds:
            return False
        else:
            turns.idle_away(self, fighter)
        return True

    def _move_npc_without_rounds(self, npc: Fighter, tactic: Tactic) -> bool:
        """Let an NPC use an ability, or attack if no PC can act. Otherwise it only strikes back."""
        for pc in self.fight.fighters.values():
            if pc.owner is not None and pc.status == "up" and pc.can_act:
                able = tactic.uses_abilities and npc.status == "up" and npc.can_act
                return able and tactic.use_ability(self, npc, None)
        if npc.can_act:
            tactic.take_turn(self, npc, rolls=False)
        elif npc.status == "up":
            turns.idle_away(self, npc)
        return True

    def _exchange(self) -> list[Fighter]:
        """Return who moves next in a fight without rounds: the PCs, and then the NPCs."""
        up = [fighter for fighter in self.fight.fighters.values() if fighter.status == "up"]
        pcs = [fighter for fighter in up if fighter.owner is not None]
        return pcs + [fighter for fighter in up if fighter.owner is None]

    def _forget_turn(self) -> None:
        self.have_fallen.clear()
        for tactic in self._distinct_tactics:
            tactic.attacked.clear()

    def _set_up(self, opening: Opening | None) -> Fight:
        first_answer = opening if isinstance(opening, Answer) else None
        self.fight = self._answered(thaw(self.start), first_answer)
        self.sides_up = self.fight.sides_up
        self.falls, self.in_ability, self._someone_rose = [], False, False
        self._forget_turn()
        if opening is not None and not isinstance(opening, Answer):
            engine.perform(self, opening)
        return self.fight

    def _answered(self, fight: Fight, first: Answer | None) -> Fight:
        """Answer the open question with `first`, and all that follow it sensibly."""
        while fight.pending:
            question = fight.pending.question
            asked = fight.named(question.fighter)
            answer, first = first or Answer(questions.sensible(fight, asked, question)), None
            try:
                fight, _ = engine.answer(fight, answer, self.dice)
            except engine.OutOfStep:
                fight.pending = None
        return fight

    def _endurance(self) -> tuple[int, float]:
        """Return how many fighters are up, and about how much damage they can still take."""
        up = [fighter for fighter in self.fight.fighters.values() if fighter.status == "up"]
        return len(up), sum(harm_model_of(self.fight, one).endurance(one) for one in up)
