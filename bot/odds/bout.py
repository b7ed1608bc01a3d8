"""One fight played out to its end, by the same rules as at the table."""

import time
from collections import deque

from bot.dice import Amount
from bot.odds.tapes import Tapes
from bot.rules import engine, questions
from bot.rules.actions import Action
from bot.rules.effects import arts
from bot.rules.events import Event, Roll
from bot.rules.field import initiative, turns
from bot.rules.fight import Answer, Fight, Fighter, Question, Status, Turn, freeze, thaw
from bot.rules.harm import harm_model_of
from bot.rules.questions import QuestionKind
from bot.rules.referee import Referee, Roller
from bot.rules.systems import SYSTEMS
from bot.rules.tactics.plans import Plan, tactics_for

Opening = Action | Answer
"""A move, or an answer to the open question, before everyone plays on by their tactics."""


class OutOfTime(Exception):
    pass


class Stalemate(Exception):
    pass


class Bouts(Referee):
    """Plays one fight again and again."""

    def __init__(self, start: Fight, seed: str, plan: Plan = "attack") -> None:
        self.tapes = Tapes(seed)
        super().__init__(start, SYSTEMS[start.system], self.tapes)
        self.heard, self.tell = False, deque[Event](maxlen=0).append
        self.start = freeze(start)
        """May be replaced by a fight that differs only in its fighters' hit points."""
        self.up: dict[str, int] = {}
        """How many are up, on each side that has any."""
        self._plain, self._amounts = self.tapes.plain, self.tapes.amounts
        self._takers: dict[Turn, list[Fighter]] = {}
        self._answers: dict[tuple[str, int, str], tuple[list[str], str]] = {}
        self._up_at_first = _count_up(start)
        self._tactics = tactics_for(start, plan)
        self._minds = list(dict.fromkeys(self._tactics.values()))
        self._pcs: list[Fighter] = []
        self._someone_rose = False
        fighters, rules = start.fighters.values(), start.rules
        self.stances = any(start.system_of(it) == "stagger" for it in fighters)
        self.executions = rules.helpless == "on" or any(it.status == "helpless" for it in fighters)
        self.morale = rules.morale == "on" and any(it.sheet.morale for it in fighters)
        self.minions = any(it.master for it in fighters)
        self.arts = any(arts.known(it) for it in fighters)
        self.reducers = any(it.reduce for fighter in fighters for it in fighter.sheet.abilities)
        self._has_effects = bool(start.pending) or any(
            it.conditions or it.sheet.abilities for it in fighters
        )
        if len(start.sides) == 2 and rules.initiative in ("side", "fixed"):
            self.contenders = initiative.contenders(start)

    def roll(self, sides: int, count: int = 1, by: Roller = None) -> Roll:
        try:
            return next(self._plain[count][sides])
        except KeyError:
            return next(self.tapes.of_plain(sides, count))

    def roll_amount(self, amount: Amount, by: Roller = None) -> Roll:
        try:
            return next(self._amounts[amount.text])
        except KeyError:
            return next(self.tapes.of_amount(amount.text))

    def roll_pool(self, sides: int, count: int, marks: tuple[int, ...], by: Roller) -> Roll:
        try:
            return next(self._plain[count][sides])
        except KeyError:
            return next(self.tapes.of_plain(sides, count))

    def ask(
        self,
        kind: QuestionKind,
        fighter: Fighter,
        choices: list[str],
        other: str = "",
        amount: int = 0,
        topic: str = "",
    ) -> str:
        """An answer that does not hang on the state of the fight is worked out once."""
        if kind.weigh or kind.stand_in:
            return Referee.ask(self, kind, fighter, choices, other, amount, topic)
        key = kind.name, fighter.id, topic
        known = self._answers.get(key)
        if known is None or known[0] != choices:
            choice = Referee.ask(self, kind, fighter, choices, other, amount, topic)
            known = self._answers[key] = choices, choice
        return known[1]

    def put(self, fighter: Fighter, question: Question) -> Answer:
        return Answer(questions.sensible(self.fight, fighter, question))

    def takers(self, turn: Turn) -> list[Fighter]:
        if turn not in self._takers:
            self._takers[turn] = self.fight.takers(turn)
        return self._takers[turn]

    def take_down(self, fighter: Fighter, status: Status) -> None:
        if fighter.status == "up":
            self.up[fighter.side] -= 1
            if not self.up[fighter.side]:
                del self.up[fighter.side]
        if self._takers:
            self._takers.pop(fighter.side, None)
            self._takers.pop(fighter.id, None)
        Referee.take_down(self, fighter, status)

    def stand(self, fighter: Fighter) -> None:
        self.up[fighter.side] = self.up.get(fighter.side, 0) + 1
        self._takers.clear()
        self._someone_rose = True
        Referee.stand(self, fighter)

    def play(self, stops_at: float, opening: Opening | None = None) -> int:
        """Leaves the ended fight in `fight`, and returns how many rounds it lasted."""
        fight, has_rounds = self._set_up(opening), self.system.has_rounds
        first_round, exchanges = max(fight.round, 1), 0
        takers = self.takers(fight.order[fight.place]) if fight.round else []
        up, tactics = self.up, self._tactics
        settles = self.executions or (self.morale and not has_rounds)
        minds = [it for it in self._minds if self.stances or not it.steady]
        # Even at one hit in twenty, so many turns without headway mean that none can be made.
        most_patience = max(3000, 100 * len(tactics))
        patience, endurance = most_patience // 10, None
        while len(up) > 1:
            for fighter in takers:
                if fighter.acted:
                    continue
                if fighter.conditions and not fighter.can_act:
                    if has_rounds or fighter.owner is None:
                        continue
                    turns.idle_away(self, fighter)
                elif has_rounds or fighter.owner is not None:
                    tactics[fighter.id].take_turn(self, fighter)
                elif not self._act_unrolled(fighter):
                    continue
                if settles or self.falls:
                    turns.settle(self)
                if len(up) < 2:
                    return fight.round - first_round + 1 if has_rounds else exchanges
            patience -= len(takers)
            if patience < 0:
                before, endurance, patience = endurance, self._endurance(), most_patience
                if before and before <= endurance:
                    raise Stalemate
            if time.monotonic() > stops_at:
                raise OutOfTime
            if self._someone_rose:
                # They may still have this turn to take.
                self._someone_rose = False
                takers = fight.waited_for if fight.round else []
                continue
            for mind in minds:
                mind.look_again()
            if self.have_fallen:
                self.have_fallen.clear()
            if has_rounds:
                takers = turns.begin_next_turn(self)
            else:
                takers, exchanges = self._exchange(), exchanges + 1
        return fight.round - first_round + 1 if takers and has_rounds else exchanges

    def _exchange(self) -> list[Fighter]:
        """With no rounds: the PCs, and then the NPCs if they could have anything to do."""
        fighters = self.fight.fighters.values()
        takers = [it for it in fighters if it.owner is not None and it.status == "up"]
        if not takers:
            raise Stalemate
        if self.effects:
            self._pcs = [*takers]
            takers += [it for it in fighters if it.owner is None and it.status == "up"]
        return takers

    def _act_unrolled(self, npc: Fighter) -> bool:
        """With no rounds, an NPC's blows come as a PC's misses, unless no PC can even attack."""
        tactic = self._tactics[npc.id]
        for pc in self._pcs:
            if pc.status == "up" and pc.can_act:
                able = tactic.uses_abilities and npc.status == "up"
                return able and tactic.use_ability(self, npc, None)
        tactic.take_turn(self, npc, rolls=False)
        return True

    def _set_up(self, opening: Opening | None) -> Fight:
        fight, self.up = thaw(self.start), self._up_at_first.copy()
        if fight.pending:
            fight = self._answered(fight, opening if isinstance(opening, Answer) else None)
            self.up = _count_up(fight)
        self.fight, self.falls, self._takers = fight, [], {}
        self.effects, self.in_ability, self._someone_rose = self._has_effects, False, False
        self.have_fallen.clear()
        self.calm.clear()
        for mind in self._minds:
            mind.look_again()
        if opening is not None and not isinstance(opening, Answer):
            engine.perform(self, opening)
        return fight

    def _answered(self, fight: Fight, first: Answer | None) -> Fight:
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
        up = [it for it in self.fight.fighters.values() if it.status == "up"]
        return len(up), sum(harm_model_of(self.fight, it).endurance(it) for it in up)


def _count_up(fight: Fight) -> dict[str, int]:
    sides = [it.side for it in fight.fighters.values() if it.status == "up"]
    return {side: sides.count(side) for side in dict.fromkeys(sides)}
