"""The `smart` tactic, which picks the move that looks best by rules of thumb, with no search."""

from typing import NamedTuple

from bot.rules import actions
from bot.rules.attacks import orders
from bot.rules.field import footing, gear
from bot.rules.fight import Fight, Fighter
from bot.rules.harm import harm_model_of
from bot.rules.moments import PLAIN
from bot.rules.movement import areas
from bot.rules.referee import Referee
from bot.rules.sheets.weapons import Weapon
from bot.rules.tactics import moves, weighing
from bot.rules.tactics.choosing import Tactic

# These multiply the threat of a foe who has abilities, and of a foe who cannot act.
_GIFTED, _HARMLESS = 1.5, 0.1
# Between equal sides, attacking beats catching breath if the chance to finish a foe is this high.
_WORTH_A_TRY = 0.27


class _Swing(NamedTuple):
    worth: float
    weapon: str | None
    """The weapon to take up, or None for the weapon in hand with its routine."""


class Smart(Tactic):
    def __init__(self) -> None:
        super().__init__("weakest", uses_abilities=True)
        self._swings: dict[tuple[object, ...], _Swing] = {}

    def take_turn(self, ref: Referee, fighter: Fighter, rolls: bool = True) -> None:
        fight = ref.fight
        if fighter.status == "up" and (fallen := moves.to_aid(fight, fighter)):
            # An ally who is helped up can act at once, so the side loses no turn.
            ally = min(fallen, key=lambda other: (other.acted, not other.can_act))
            footing.aid(ref, actions.Aid(fighter.name, ally.name))
            return
        if self.spends_it_breathing(ref, fighter) or fighter.status != "up":
            return
        free = ref.system.has_rounds and not fighter.engaged and fighter.can_move
        target, swing = self._best_attack(fight, fighter, anywhere=free)
        if (
            self.use_ability(ref, fighter, target, swing.worth)
            or (fighter.dropped and self._picks_up(ref, fighter, target, swing))
            or self._executes(ref, fighter)
        ):
            return
        if target is None or not rolls:
            self.attack(ref, fighter, target, rolls)
            return
        weapon = gear.take_up(fighter, swing.weapon) if swing.weapon else None
        if not orders.reaches(fighter, target, weapon):
            areas.lead(ref, fighter, target.area)
        if weapon is None or fighter.status != "up" or target.status != "up":
            self.attack(ref, fighter, target if target.status == "up" else None, rolls)
        else:
            orders.take_turn_attacking(ref, fighter, target, PLAIN, weapon)

    def target(
        self, fight: Fight, fighter: Fighter, weapon: Weapon | None = None
    ) -> Fighter | None:
        foes = moves.targets(fight, fighter, weapon)
        return max(foes, key=lambda foe: self._urgency(fight, fighter, foe), default=None)

    def wants_breath(self, ref: Referee, fighter: Fighter) -> bool:
        """Say whether the fighter should catch their breath.

        They should not if their defeat would cost little or is unlikely, if they would only be
        staggered again, or if they have a good chance to defeat a foe instead.
        """
        fight = ref.fight
        if not ref.system.has_rounds or fight.rules.recovery == "roll":
            return True
        if fight.rules.helpless == "on" and _has_help(fight, fighter):
            return False
        able = [foe for foe in moves.foes_of(fight, fighter) if foe.can_act]
        if able and all(weighing.hits_a_turn(fight, foe, fighter) > 1 for foe in able):
            # Each foe hits more than once a turn, so the fighter would only be staggered again.
            return False
        return bool(able) and not any(
            weighing.chance_to_finish(fight, fighter, foe) >= _WORTH_A_TRY
            for foe in moves.targets(fight, fighter)
            if foe.staggered
        )

    def _best_attack(
        self, fight: Fight, fighter: Fighter, *, anywhere: bool
    ) -> tuple[Fighter | None, _Swing]:
        """Return the best foe to attack, and the weapon to use.

        The best foe is the one whose defeat would prevent the most harm for the effort it takes.
        """
        chosen, best, most = None, _Swing(0, None), -1.0
        for foe in moves.foes_of(fight, fighter):
            near = anywhere or foe.area == fighter.area
            swing = self._swing(fight, fighter, foe, near=near)
            if swing.worth >= 0:
                gain = swing.worth * self._urgency(fight, fighter, foe)
                if gain > most:
                    chosen, best, most = foe, swing, gain
        return chosen, best

    def _urgency(self, fight: Fight, fighter: Fighter, foe: Fighter) -> float:
        threat = self._swing(fight, foe, fighter, near=True).worth + _HARMLESS
        if foe.sheet.abilities:
            threat *= _GIFTED
        if not foe.can_act:
            threat *= _HARMLESS
        return threat / (harm_model_of(fight, foe).endurance(foe) + _HARMLESS)

    def _swing(self, fight: Fight, fighter: Fighter, foe: Fighter, *, near: bool) -> _Swing:
        """Return the fighter's best weapon against a foe. Its worth is below 0 if none reaches."""
        lost = (*fighter.dropped, *fighter.harm.weapons)
        hindrance = fighter.attack_modifier
        key = fighter.id, foe.id, fighter.sheet.weapon, lost, hindrance, foe.ac, foe.can_act, near
        if key not in self._swings:
            swings = [_Swing(-1, None)]
            for name in (None, *moves.spare_weapons(fighter)):
                weapon = fighter.sheet.arsenal[name or fighter.sheet.weapon]
                if near or orders.reaches(fighter, foe, weapon):
                    worth = weighing.turn_worth(fight, fighter, foe, weapon if name else None)
                    swings.append(_Swing(worth, name))
            self._swings[key] = max(swings, key=lambda swing: swing.worth)
        return self._swings[key]

    def _picks_up(
        self, ref: Referee, fighter: Fighter, target: Fighter | None, swing: _Swing
    ) -> bool:
        """Pick up a dropped weapon if that pays before the fight ends.

        Return whether it was done.
        """
        fight, arsenal = ref.fight, fighter.sheet.arsenal
        foes = moves.foes_of(fight, fighter)
        foe = target or foes[0]
        worth, name = max(
            (weighing.turn_worth(fight, fighter, foe, arsenal[weapon]), weapon)
            for weapon in fighter.dropped
        )
        friends = sum(
            other.side == fighter.side and other.status == "up" for other in fight.fighters.values()
        )
        work = sum(harm_model_of(fight, other).endurance(other) for other in foes) / friends
        turns = min(work / (worth + _HARMLESS), weighing.HORIZON)
        cost = swing.worth if ref.system.has_rounds else 0
        if (worth - swing.worth) * turns <= cost:
            return False
        gear.equip(ref, actions.Equip(fighter.name, name))
        return True

    def _executes(self, ref: Referee, fighter: Fighter) -> bool:
        """Begin an execution if no foe could help the victim up. Return whether it was done."""
        fight = ref.fight
        doomed = {other.executing.target for other in fight.fighters.values() if other.executing}
        victims = [other for other in moves.to_execute(fight, fighter) if other.id not in doomed]
        if fight.rules.recovery == "roll":
            victims = [other for other in victims if not other.can_act]
        if not victims or any(
            foe.can_act and (foe.can_move or foe.area == fighter.area)
            for foe in moves.foes_of(fight, fighter)
        ):
            return False
        footing.execute(ref, actions.Execute(fighter.name, victims[0].name))
        return True


def _has_help(fight: Fight, fighter: Fighter) -> bool:
    """Return whether a friend in the same area could help this fighter up."""
    return any(
        other.side == fighter.side
        and other.area == fighter.area
        and other.status == "up"
        and other.can_act
        for other in fight.fighters.values()
        if other is not fighter
    )
