"""How the bot spends the turn of a fighter whom it plays."""

import random
from collections.abc import Callable
from functools import partial
from math import inf

from bot.rules.attacks import blows, orders
from bot.rules.effects import abilities, hits
from bot.rules.events import Remarked
from bot.rules.field import footing, turns
from bot.rules.fight import Fight, Fighter
from bot.rules.harm import harm_model_of
from bot.rules.moments import PLAIN
from bot.rules.movement import areas
from bot.rules.referee import Referee
from bot.rules.secrets import as_players_see
from bot.rules.sheets.weapons import Weapon
from bot.rules.tactics import moves, weighing


class Tactic:
    """A simple way to play a fighter: pick a target and attack it.

    `aim` is `spread`, `weakest` or `random`. For `random`, `draw` returns a number from 0 up to 1.
    """

    def __init__(
        self,
        aim: str,
        draw: Callable[[], float] = random.random,
        *,
        breathes: bool = False,
        uses_abilities: bool = False,
        guesses: bool = False,
    ) -> None:
        self.aim, self.draw = aim, draw
        self.breathes, self.uses_abilities = breathes, uses_abilities
        self.guesses = guesses
        """Whether a player's minion must ignore NPCs' numbers, which its choice could reveal."""
        self.attacked: dict[int, int] = {}
        """How many fighters have attacked each foe in this turn, by the foe's id."""

    def take_turn(self, ref: Referee, fighter: Fighter, rolls: bool = True) -> None:
        """Play a fighter's turn. If `rolls` is false, the attack hits automatically."""
        if self.spends_it_breathing(ref, fighter):
            return
        if fighter.status != "up":
            return
        target = self.target(ref.fight, fighter)
        if not (self.uses_abilities and self.use_ability(ref, fighter, target)):
            self.attack(ref, fighter, target, rolls)

    def use_ability(
        self, ref: Referee, fighter: Fighter, target: Fighter | None, worth: float | None = None
    ) -> bool:
        """Use an ability if it is better than attacking the target, and return whether one was
        used.

        `worth` is the value of that attack, if the caller already knows it.
        """
        if not abilities.usable(fighter):
            return False
        fight = ref.fight
        seen = as_players_see(fight) if self._must_guess(fight, fighter) else fight
        target = target and seen.fighters[target.id]
        if best := weighing.better_than_attacking(seen, seen.fighters[fighter.id], target, worth):
            ability, aimed = best
            abilities.take_turn_using(
                ref, fighter, ability, [fight.fighters[other.id] for other in aimed]
            )
        return bool(best)

    def _must_guess(self, fight: Fight, fighter: Fighter) -> bool:
        return self.guesses and bool(fight.players(fighter))

    def attack(self, ref: Referee, fighter: Fighter, target: Fighter | None, rolls: bool) -> None:
        target = target or self._close_in(ref, fighter)
        if fighter.status != "up":
            return
        if target is None:
            ref.tell(Remarked("no-target", fighter.name))
            turns.idle_away(ref, fighter)
        elif rolls:
            then = partial(self._follow_up, ref.fight, fighter)
            orders.take_turn_attacking(ref, fighter, target, PLAIN, None, then)
        else:
            with turns.own_turn(ref, fighter, without_rounds=True):
                if fighter.status == "up" and fighter.can_act:
                    weapon = fighter.sheet.in_hand
                    hazard = hits.Hazard(fighter, weapon, blows.kind_of(weapon))
                    hits.one_by_one(ref, hazard, [target])

    def target(
        self, fight: Fight, fighter: Fighter, weapon: Weapon | None = None
    ) -> Fighter | None:
        foes = moves.targets(fight, fighter, weapon)
        if not foes:
            return None
        if not self._must_guess(fight, fighter):
            foes = [foe for foe in foes if moves.can_harm(fight, fighter, foe, weapon)] or foes
        if self.aim == "weakest":
            return weakest(fight, foes)
        if self.aim == "random":
            return foes[int(self.draw() * len(foes))]
        chosen, fewest, attacked = foes[0], inf, self.attacked
        for foe in foes:
            if foe.id in fighter.engaged:
                chosen = foe
                break
            if (count := attacked.get(foe.id, 0)) < fewest:
                chosen, fewest = foe, count
        attacked[chosen.id] = attacked.get(chosen.id, 0) + 1
        return chosen

    def wants_breath(self, ref: Referee, fighter: Fighter) -> bool:
        return self.breathes

    def spends_it_breathing(self, ref: Referee, fighter: Fighter) -> bool:
        if not footing.can_catch_breath(ref.fight, fighter):
            return False
        if fighter.status == "up" and not self.wants_breath(ref, fighter):
            return False
        footing.take_turn_breathing(ref, fighter)
        return fighter.acted or not ref.system.has_rounds

    def _follow_up(
        self, fight: Fight, fighter: Fighter, fallen: Fighter, weapon: Weapon
    ) -> Fighter | None:
        return self.target(fight, fighter, weapon)

    def _close_in(self, ref: Referee, fighter: Fighter) -> Fighter | None:
        foes = moves.foes_of(ref.fight, fighter)
        if not foes or not fighter.can_move:
            return None
        quarry = weakest(ref.fight, foes) if self.aim == "weakest" else foes[0]
        areas.lead(ref, fighter, quarry.area)
        return self.target(ref.fight, fighter)


def weakest(fight: Fight, foes: list[Fighter]) -> Fighter:
    """Return the foe who needs the least damage to be defeated. In a tie, return the first."""
    chosen, least = foes[0], inf
    for foe in foes:
        endurance = harm_model_of(fight, foe).endurance(foe)
        if endurance < least:
            chosen, least = foe, endurance
    return chosen
