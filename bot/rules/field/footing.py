"""The moves of `stagger`: catching breath, helping a helpless ally up, and executing a foe."""

from bot.refusal import Refusal
from bot.rules.actions import Aid, Breath, Execute, handles
from bot.rules.events import Aided, BreathRolled, Execution, Steadied
from bot.rules.field import initiative, turns
from bot.rules.fight import IN_PLAY, Executing, Fight, Fighter
from bot.rules.harm import stagger
from bot.rules.questions import RECOVER
from bot.rules.referee import Referee


def can_catch_breath(fight: Fight, fighter: Fighter) -> bool:
    stance, gasping = fighter.stance, fight.rules.recovery == "roll"
    if stance is None or not stance.staggered or (gasping and stance.breathed and fight.round):
        return False
    return fighter.status == "up" or (fighter.status == "helpless" and gasping)


@handles(Breath)
def catch_breath(ref: Referee, action: Breath) -> None:
    fight = ref.fight
    fighter = fight.named(action.by)
    if fight.system_of(fighter) != "stagger":
        raise Refusal("Catching breath is only for stagger fights and fighters. Use /heal here.")
    if not can_catch_breath(fight, fighter):
        if fighter.status != "helpless" or fight.rules.recovery != "roll":
            fighter.require_up("catch breath")
        if not fighter.staggered:
            raise Refusal(f"{fighter.name} is solid, with no breath to catch. Attack instead.")
        raise Refusal(f"{fighter.name} has already rolled for breath. Try again next turn.")
    take_turn_breathing(ref, fighter)


def take_turn_breathing(ref: Referee, fighter: Fighter) -> None:
    with turns.own_turn(ref, fighter, without_rounds=True):
        if not fighter.stance or not can_catch_breath(ref.fight, fighter):
            return
        if ref.fight.rules.recovery == "spend":
            turns.spend_turn(ref, fighter)
        else:
            fighter.stance.breathed = True
            roll = ref.roll(fighter.sheet.hd, 1, fighter)
            turns.flag_timing(ref, fighter)
            ref.tell(BreathRolled(fighter.name, roll, roll.total >= stagger.RECOVERS_ON))
            if roll.total < stagger.RECOVERS_ON:
                if ref.ask(RECOVER, fighter, ["spend", "give-up"]) == "give-up":
                    return
                fighter.acted, fighter.holding = ref.system.has_rounds, False
        if fighter.status == "helpless":
            ref.stand(fighter)
            ref.tell(Aided(fighter.name))
        else:
            stagger.steady(fighter)
            ref.tell(Steadied(fighter.name, "breath"))


@handles(Aid)
def aid(ref: Referee, action: Aid) -> None:
    ally, target = _beside_the_helpless(ref, action, "help anyone up")
    if ally.side != target.side:
        raise Refusal(f"{target.name} is a foe of {ally.name}. Only an ally can /aid them.")
    with turns.own_turn(ref, ally):
        if ally.status == "up":
            turns.spend_turn(ref, ally)
            ref.stand(target)
            ref.tell(Aided(target.name, ally.name))


@handles(Execute)
def execute(ref: Referee, action: Execute) -> None:
    foe, target = _beside_the_helpless(ref, action, "execute anyone")
    if foe.side == target.side:
        raise Refusal(f"{target.name} is on {foe.name}'s side. Use /aid to help them up.")
    if not ref.fight.round:
        raise Refusal("An execution takes a round, so rounds must be running. Use /next first.")
    if foe.executing:
        doomed = ref.fight.fighters[foe.executing.target]
        raise Refusal(f"{foe.name} is already executing {doomed.name}. /next moves it along.")
    turns.spend_turn(ref, foe)
    foe.executing = Executing(target.id)
    ref.tell(Execution(foe.name, target.name, "begun"))


def _beside_the_helpless(
    ref: Referee, action: Aid | Execute, doing: str
) -> tuple[Fighter, Fighter]:
    fight = ref.fight
    fighter, target = fight.named(action.by), fight.named(action.target)
    if target.status != "helpless":
        how = "That happens only in a stagger fight with /fight rules helpless:on."
        if fight.rules.helpless == "on" and fight.system_of(target) == "stagger":
            how = "Choose someone whom the tracker shows as helpless."
        raise Refusal(f"{target.name} is {target.status}, not helpless. {how}")
    fighter.require_up(doing)
    fighter.require_beside(target)
    return fighter, target


def advance_executions(ref: Referee, takers: list[Fighter]) -> None:
    """Note this turn in each execution, and finish those for which every other side has had one."""
    fight = ref.fight
    for foe in fight.fighters.values():
        if under_way := foe.executing:
            others = (
                t for t in initiative.contenders(fight) if fight.takers(t)[0].side != foe.side
            )
            if foe not in takers or not all(turn in under_way.turns for turn in others):
                if fight.order[fight.place] not in under_way.turns:
                    under_way.turns.append(fight.order[fight.place])
                continue
            foe.executing = None
            target = fight.fighters[under_way.target]
            if target.status == "helpless":
                ref.tell(Execution(foe.name, target.name, "done"))
                ref.fell(target, foe)


def foil_executions(ref: Referee) -> None:
    """End an execution if the victim got up, or if the executioner is down, gone or cannot act."""
    for foe in ref.fight.fighters.values():
        if foe.executing:
            target = ref.fight.fighters.get(foe.executing.target)
            if target is None or target.status not in IN_PLAY:
                foe.executing = None
            elif (
                target.status == "up"
                or foe.status != "up"
                or not foe.can_act
                or foe.area != target.area
                or foe.side == target.side
            ):
                foe.executing = None
                ref.tell(Execution(foe.name, target.name, "foiled"))
