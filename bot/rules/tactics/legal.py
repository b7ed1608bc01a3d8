"""Lists every move that a fighter may make, as actions, for advice and for the pickers."""

from bot.rules import actions
from bot.rules.actions import Action
from bot.rules.effects import abilities
from bot.rules.field import footing
from bot.rules.fight import Fight, Fighter
from bot.rules.tactics.moves import foes_of, spare_weapons, targets, to_aid, to_execute
from bot.rules.tactics.weighing import target_lists


def legal_moves(fight: Fight, fighter: Fighter) -> list[Action]:
    """Return each way to spend the fighter's turn, and each move to an area with a foe.

    An ability that takes targets is listed once for each of its `target_lists`.
    """
    name = fighter.name
    moves: list[Action] = []
    if footing.can_catch_breath(fight, fighter):
        moves.append(actions.Breath(name))
    if fighter.status != "up":
        return moves
    sheet = fighter.sheet
    moves += [actions.Attack([name], foe.name) for foe in targets(fight, fighter)]
    for weapon in spare_weapons(fighter):
        reached = targets(fight, fighter, sheet.arsenal[weapon])
        moves += [actions.Attack([name], foe.name, weapon) for foe in reached]
    for ability in abilities.usable(fighter):
        if ability.whom == "other":
            moves += [
                actions.Use(name, ability.name, [other.name for other in named])
                for named in target_lists(fight, fighter, ability)
            ]
        elif abilities.reached(fight, fighter, ability, []):
            moves.append(actions.Use(name, ability.name))
    moves += [actions.Aid(name, other.name) for other in to_aid(fight, fighter)]
    moves += [actions.Execute(name, other.name) for other in to_execute(fight, fighter)]
    moves += [actions.Equip(name, weapon) for weapon in fighter.dropped]
    elsewhere = dict.fromkeys(
        other.area for other in foes_of(fight, fighter) if other.area != fighter.area
    )
    return moves + [actions.Move([name], area) for area in elsewhere if fighter.can_move]
