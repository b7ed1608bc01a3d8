"""Areas, engagement, holding ground and free attacks."""

from bot.refusal import Refusal
from bot.rules.actions import Disengage, Engage, Hold, Move, handles
from bot.rules.attacks import orders
from bot.rules.effects import arts
from bot.rules.events import Disengaged, Engaged, Held, Moved, Remarked
from bot.rules.field import groups, roster, turns
from bot.rules.fight import Fighter
from bot.rules.questions import PARTING
from bot.rules.referee import Referee


@handles(Move)
def move(ref: Referee, action: Move) -> None:
    movers = groups.able(
        groups.those_up(ref.fight, action.fighters, "move"), action.grouped, "move"
    )
    area = roster.area_called(ref, action.area)
    if all(mover.area == area for mover in movers):
        raise Refusal(
            f"{movers[0].name} is already in {area}. Name another area; any name will do."
        )
    for mover in movers:
        if mover.status == "up" and mover.area != area:
            lead(ref, mover, area, alone=action.alone)


def lead(ref: Referee, mover: Fighter, area: str, *, alone: bool = False) -> None:
    """Move a fighter to an area. Their minions follow, unless `alone` is true."""
    followers = [] if alone else ref.fight.minions_beside(mover)
    if _go(ref, mover, area, None):
        for minion in followers:
            if minion.status == "up" and not minion.can_move:
                ref.tell(Remarked("stays-behind", minion.name))
            elif minion.status == "up":
                _go(ref, minion, area, mover.name)


def _go(ref: Referee, mover: Fighter, area: str, following: str | None) -> bool:
    if not gets_away(ref, mover, (mover.area, area)):
        return False
    ref.unhand(mover)
    mover.area = area
    ref.tell(Moved(mover.name, area, following))
    return True


@handles(Disengage)
def disengage(ref: Referee, action: Disengage) -> None:
    fighter = ref.fight.named(action.by)
    fighter.require_up("disengage")
    if not fighter.engaged:
        raise Refusal(f"{fighter.name} is engaged with no one. Use /move to go elsewhere.")
    if gets_away(ref, fighter, ()):
        ref.disengage(fighter)
        ref.tell(Disengaged(fighter.name))


def gets_away(ref: Referee, mover: Fighter, crossed: tuple[str, ...]) -> bool:
    """Let the foes in the way make their free attacks, and return whether the mover is still up."""
    if not mover.can_move:
        ref.tell(Remarked("cannot-move", mover.name))
    if ref.fight.rules.parting == "off":
        return True
    slipped = False
    for foe in ref.fight.fighters.values():
        in_the_way = foe.id in mover.engaged or (foe.holding and foe.area in crossed)
        if not in_the_way or foe.side == mover.side or foe.status != "up" or not foe.can_act:
            continue
        if arts.steps_past(mover, foe):
            slipped = True
        elif ref.ask(PARTING, foe, ["yes", "no"], mover.name) == "yes":
            orders.make_attack(ref, foe, mover)
            if mover.status != "up":
                return False
    if slipped:
        ref.tell(Remarked("slips-past", mover.name))
    return True


@handles(Engage)
def engage(ref: Referee, action: Engage) -> None:
    fighter, target = ref.fight.named(action.by), ref.fight.named(action.target)
    fighter.require_up("engage anyone")
    target.require_up("be engaged")
    if fighter is target:
        raise Refusal(f"{fighter.name} cannot engage themselves. Choose another target.")
    fighter.require_beside(target)
    ref.engage(fighter, target)
    ref.tell(Engaged(fighter.name, target.name))


@handles(Hold)
def hold(ref: Referee, action: Hold) -> None:
    fighter = ref.fight.named(action.by)
    fighter.require_up("hold ground")
    with turns.own_turn(ref, fighter):
        if fighter.status == "up":
            turns.spend_turn(ref, fighter)
            fighter.holding = True
            ref.tell(Held(fighter.name, fighter.area))
