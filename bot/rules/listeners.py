"""Lists the functions that are called at each point that `bot.rules.moments` defines.

Listeners run from left to right, so this is also the order in which they roll dice and ask
questions. It must match docs/rules.md.
"""

from bot.rules.effects import arts, conditions, riders, triggers
from bot.rules.field import footing
from bot.rules.moments import Moments
from bot.rules.movement import morale
from bot.rules.referee import Referee

LISTENERS: Moments[Referee] = Moments(
    # An attack
    attack_ordered=[arts.require_sundering],
    replace_damage=[arts.replace_damage],
    redirect_miss=[arts.redirect_miss],
    attack_hit=[triggers.after_hit],
    attack_missed=[triggers.after_miss],
    attack_ended=[triggers.after_falls],
    ability_used=[triggers.after_falls],
    # A blow
    raw_hit=[conditions.hinder],
    could_reduce=[arts.could_reduce, triggers.could_reduce],
    reduce=[arts.reduce, triggers.reduce],
    blow_landed=[conditions.wake],
    weapon_landed=[riders.follow_hit],
    # A turn
    round_passed=[conditions.count_round, footing.advance_executions],
    turn_began=[conditions.begin_turn, triggers.begin_turn],
    side_ready=[morale.check_if_due],
    turn_ended=[conditions.end_turn],
    move_ended=[triggers.after_falls, footing.foil_executions, morale.check_without_rounds],
)
