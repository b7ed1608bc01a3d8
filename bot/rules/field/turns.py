"""Rounds, initiative, and spending a turn."""

from bot.refusal import Refusal
from bot.rules.actions import Next
from bot.rules.events import ConditionSet, Remarked, Roll, RoundBegan, TurnBegan
from bot.rules.fight import Fight, Fighter, Turn
from bot.rules.referee import Referee


def pass_turn(ref: Referee, action: Next) -> None:
    fight = ref.fight
    if not ref.system.has_rounds:
        raise Refusal(
            f"There are no rounds or turns in {fight.system}: the GM says who acts. Just /attack."
        )
    if action.only_at not in (None, fight.moment):
        raise Refusal("That turn has already been passed. The tracker shows whose turn it is now.")
    if all(fighter.status == "out" for fighter in fight.fighters.values()):
        raise Refusal("Nobody is there to take a turn. Use /join, /fight add or /heal first.")
    begin_next_turn(ref)


def begin_next_turn(ref: Referee) -> list[Fighter]:
    """Returns those whose turn it is. Someone must not be out."""
    fight = ref.fight
    takers: list[Fighter] = []
    while not takers:
        fight.place += 1
        if fight.place >= len(fight.order):
            _begin_round(ref)
        takers = fight.takers(fight.order[fight.place])
    turn = fight.order[fight.place]
    ref.tell(TurnBegan(turn if isinstance(turn, str) else takers[0].name))
    for fighter in takers:
        if fighter.conditions:
            _count_down(ref, fighter)
    ref.system.begin_turn(ref, takers)
    return takers


def contenders(fight: Fight) -> list[Turn]:
    """Who has a turn in a round that begins now."""
    fighters = fight.fighters.values()
    if fight.rules.initiative == "fighter":
        return [fighter.id for fighter in fighters if fighter.status != "out"]
    fighting: dict[Turn, bool] = {}
    for fighter in fighters:
        if not fighting.get(fighter.side):
            fighting[fighter.side] = fighter.status != "out"
    return [side for side in fighting if fighting[side]]


def _begin_round(ref: Referee) -> None:
    fight = ref.fight
    turns = contenders(fight)
    rolls: dict[Turn, list[Roll]] = {turn: [] for turn in turns}
    if fight.rules.initiative == "fixed" and isinstance(next(iter(fight.order), None), str):
        fight.order += [turn for turn in turns if turn not in fight.order]
    else:
        fight.order = _roll_off(ref, turns, rolls)
    fight.round += 1
    fight.place = 0
    for fighter in fight.fighters.values():
        fighter.acted = False
    if ref.heard:
        order = [(fight.turn_name(it) or "", rolls[it]) for it in fight.order if it in rolls]
        ref.tell(RoundBegan(fight.round, order))


def _roll_off(ref: Referee, turns: list[Turn], rolls: dict[Turn, list[Roll]]) -> list[Turn]:
    by_face: dict[int, list[Turn]] = {}
    for turn in turns:
        roll = ref.roll(6)
        rolls[turn].append(roll)
        by_face.setdefault(roll.total, []).append(turn)
    order: list[Turn] = []
    for face in sorted(by_face, reverse=True):
        tied = by_face[face]
        order += tied if len(tied) == 1 else _roll_off(ref, tied, rolls)
    return order


def _count_down(ref: Referee, fighter: Fighter) -> None:
    for condition, left in list(fighter.conditions.items()):
        if left == 1:
            del fighter.conditions[condition]
            ref.tell(ConditionSet(fighter.name, condition, removed=True))
        elif left:
            fighter.conditions[condition] = left - 1


def flag_timing(ref: Referee, fighter: Fighter) -> None:
    """Acting out of turn or twice is allowed, and pointed out."""
    fight = ref.fight
    if fight.round:
        turn = fight.order[fight.place]
        if turn != fighter.side and turn != fighter.id:
            ref.tell(Remarked("out-of-turn", fighter.name))
        if fighter.acted:
            ref.tell(Remarked("acted-twice", fighter.name))


def spend_turn(ref: Referee, fighter: Fighter) -> None:
    fight = ref.fight
    if fight.round and (fighter.acted or fight.order[fight.place] != fighter.side):
        flag_timing(ref, fighter)
    fighter.acted = ref.system.has_rounds
    fighter.holding = False
