"""Morale, flight and surrender."""

from typing import Literal

from bot.refusal import Refusal
from bot.rules.actions import CheckMorale, Flee, handles
from bot.rules.events import MoraleRolled, Quit, Remarked
from bot.rules.field import groups
from bot.rules.fight import Fighter
from bot.rules.movement import areas
from bot.rules.questions import MORALE
from bot.rules.referee import Referee
from bot.rules.sheets.names import listed

FEARLESS = 12


def check_if_due(ref: Referee, side: str) -> bool:
    """Check a side's morale at its first loss and at half. Return whether a check was due."""
    fight = ref.fight
    if fight.between or fight.checks.get(side) == 2:
        return False
    size, down, has_lost = 0, 0, False
    for fighter in fight.fighters.values():
        if fighter.side == side and not _came_in_down(fighter):
            size += 1
            if fighter.status != "up":
                down += 1
            elif fighter.tally.falls:
                has_lost = True
    stage = 2 if down and down * 2 >= size else int(down > 0 or has_lost)
    if stage <= fight.checks.get(side, 0):
        return False
    fight.checks[side] = stage
    members = [fighter for fighter in fight.fighters.values() if fighter.side == side]
    shaken = [
        fighter
        for fighter in members
        if _has_morale(fighter) and (fighter.sheet.morale or 0) < FEARLESS
    ]
    if shaken and fight.rules.morale == "on" and len(fight.sides_up) > 1:
        _check(ref, shaken, "half" if stage == 2 else "first", 0)
    return True


def _came_in_down(fighter: Fighter) -> bool:
    """Return whether a saved character is still down from before this fight."""
    is_down = fighter.status in ("out", "helpless")
    return is_down and fighter.origin is not None and not fighter.tally.falls


def check_without_rounds(ref: Referee) -> None:
    """Make every morale check that is due, unless rounds are running.

    Fighters who flee can leave half of their side down, which calls for its second check.
    """
    if ref.fight.round:
        return
    for side in ref.fight.sides:
        while check_if_due(ref, side):
            pass


@handles(CheckMorale)
def check_now(ref: Referee, action: CheckMorale) -> None:
    up = groups.those_up(ref.fight, action.targets, "check morale")
    shaken = list(filter(_has_morale, up))
    if not shaken:
        why = "is a PC" if up[0].owner is not None else "has none. Give one as in stats:ML 7"
        raise Refusal(f"Morale is for NPCs who have a number for it, and {up[0].name} {why}.")
    for side in dict.fromkeys(fighter.side for fighter in shaken):
        if members := [
            fighter for fighter in shaken if fighter.side == side and fighter.status == "up"
        ]:
            _check(ref, members, "called", action.bonus)


def _has_morale(fighter: Fighter) -> bool:
    return fighter.sheet.morale is not None and fighter.owner is None and fighter.status == "up"


def _check(
    ref: Referee, shaken: list[Fighter], why: Literal["first", "half", "called"], bonus: int
) -> None:
    roll = ref.roll(6, 2)
    broken = [fighter for fighter in shaken if (fighter.sheet.morale or 0) + bonus < roll.total]
    names = [fighter.name for fighter in broken]
    ref.tell(MoraleRolled(shaken[0].side, why, roll, names, bonus))
    if broken:
        choice = ref.ask(MORALE, broken[0], list(MORALE.standing), listed(names), len(names))
        for fighter in () if choice == "stay" else broken:
            if choice == "flee" and not fighter.can_move:
                ref.tell(Remarked("stays-behind", fighter.name))
            else:
                _quit(ref, fighter, surrender=choice == "surrender")


@handles(Flee)
def flee(ref: Referee, action: Flee) -> None:
    doing = "surrender" if action.surrender else "flee"
    up = groups.those_up(ref.fight, action.fighters, doing)
    for fighter in groups.able(up, action.grouped, doing):
        _quit(ref, fighter, surrender=action.surrender)


def _quit(ref: Referee, fighter: Fighter, *, surrender: bool) -> None:
    if fighter.status == "up" and (surrender or areas.gets_away(ref, fighter, ())):
        how: Literal["fled", "surrendered"] = "surrendered" if surrender else "fled"
        ref.take_down(fighter, how)
        ref.tell(Quit(fighter.name, how))
