"""The rules that take part in each moment of `bot.rules.moments`.

Listeners run from left to right, so this is also the order in which they roll dice and ask
questions. It must match docs/rules.md.
"""

from bot.rules.effects import abilities, arts, conditions, riders
from bot.rules.field import footing
from bot.rules.moments import Moments
from bot.rules.movement import morale
from bot.rules.referee import Referee

LISTENERS: Moments[Referee] = Moments(
    # An attack
    attack_ordered=[arts.require_sundering],
    replace_damage=[arts.replace_damage],
    redirect_miss=[arts.redirect_miss],
    attack_hit=[abilities.after_hit],
    attack_missed=[abilities.after_miss],
    attack_ended=[abilities.after_falls],
    # A blow
    raw_hit=[conditions.hinder],
    could_reduce=[arts.could_reduce, abilities.could_reduce],
    reduce=[arts.reduce, abilities.reduce],
    blow_landed=[conditions.wake],
    weapon_landed=[riders.follow_hit],
    # A turn
    round_passed=[conditions.count_round, footing.advance_executions],
    turn_began=[conditions.begin_turn, abilities.begin_turn],
    side_ready=[morale.check_if_due],
    turn_ended=[conditions.end_turn],
    move_ended=[abilities.after_falls, footing.foil_executions, morale.check_without_rounds],
)
