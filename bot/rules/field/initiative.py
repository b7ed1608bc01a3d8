"""Rounds, and the order of their turns."""

from msgspec.structs import replace

from bot.rules.events import Remarked, Roll, RoundBegan
from bot.rules.fight import IN_PLAY, Fight, Turn
from bot.rules.referee import Referee


def contenders(fight: Fight) -> list[Turn]:
    """Return the sides or fighters who would have a turn in a round that begins now."""
    fighters = fight.fighters.values()
    if fight.rules.initiative in ("fighter", "dex"):
        return [fighter.id for fighter in fighters if fighter.status in IN_PLAY]
    fighting: dict[Turn, bool] = {}
    for fighter in fighters:
        if not fighting.get(fighter.side):
            fighting[fighter.side] = fighter.status in IN_PLAY
    return [side for side in fighting if fighting[side]]


def begin_round(ref: Referee) -> None:
    fight = ref.fight
    turns = contenders(fight)
    rolls: dict[Turn, list[Roll]] = {turn: [] for turn in turns}
    if fight.rules.initiative == "fixed" and _rolled_by_sides(fight):
        fight.order += [turn for turn in turns if turn not in fight.order]
    else:
        fight.order = _roll_off(ref, turns, rolls)
    _count_round(fight, surprise=False)
    order = [(fight.turn_name(turn) or "", rolls[turn]) for turn in fight.order if turn in rolls]
    ref.tell(RoundBegan(fight.round, order))


def _rolled_by_sides(fight: Fight) -> bool:
    return not fight.surprise and isinstance(next(iter(fight.order), None), str)


def begin_with_surprise(ref: Referee, side: str) -> None:
    """Begin a round that belongs to one side. The caller then begins that side's turn."""
    fight = ref.fight
    _count_round(fight, surprise=True)
    fight.order, fight.place = [side], -1
    ref.tell(Remarked("surprise", side))


def _count_round(fight: Fight, *, surprise: bool) -> None:
    fight.round += 1
    fight.place, fight.surprise = 0, surprise
    for fighter in fight.fighters.values():
        fighter.acted = False


def _roll_off(ref: Referee, turns: list[Turn], rolls: dict[Turn, list[Roll]]) -> list[Turn]:
    """Roll initiative, and return the turns in order.

    Ties roll again. `rolls` collects the dice.
    """
    order: list[Turn] = []
    # The groups that are still tied wait here, with the earliest one last.
    waiting = _ranked(ref, turns, rolls)
    while waiting:
        tied = waiting.pop()
        if len(tied) == 1:
            order += tied
        else:
            waiting += _ranked(ref, tied, rolls)
    return order


def _ranked(ref: Referee, turns: list[Turn], rolls: dict[Turn, list[Roll]]) -> list[list[Turn]]:
    """Roll once for each turn, and group the turns by their totals, from the lowest up."""
    fight = ref.fight
    by_total: dict[int, list[Turn]] = {}
    for turn in turns:
        if isinstance(turn, str):
            roll = ref.roll(6, 1, turn)
        else:
            roll = ref.roll(6, 1, fighter := fight.fighters[turn])
            if fight.rules.initiative == "dex":
                roll = replace(roll, total=roll.total + fighter.stat("dex"))
        rolls[turn].append(roll)
        by_total.setdefault(roll.total, []).append(turn)
    return [by_total[total] for total in sorted(by_total)]
