"""Who dies under the house rule `death:zero`."""

from bot.rules.bookkeeping import Died
from bot.rules.fight import Fight, Fighter


def _is_slain(fight: Fight, fighter: Fighter) -> bool:
    """Say whether a PC or a hireling is out in a way that kills under this fight's rules."""
    is_mortal = fighter.owner is not None or fighter.origin is not None
    is_out = fighter.status == "out" and not fighter.yielded
    return fight.rules.death == "zero" and is_mortal and is_out and not fighter.sheet.dead


def news_of(dead: list[Fighter]) -> Died:
    return Died([fighter.name for fighter in dead], any(fighter.owner for fighter in dead))


def slain_on_leaving(before: Fight, after: Fight) -> list[Fighter]:
    """Return the PCs and hirelings who die because they are out when they leave the fight.

    They leave when the fight ends or when they are removed. Nobody dies in this way unless the
    fight's `death` rule is "zero", and a fighter who yielded does not die.
    """
    staying = () if after.ended else after.fighters | after.hidden
    leaving = (fighter for key, fighter in before.fighters.items() if key not in staying)
    return [fighter for fighter in leaving if _is_slain(before, fighter)]


def slain_between(before: Fight, after: Fight) -> list[Fighter]:
    """Return the members of a party whom one command has just killed."""
    return [
        member
        for member in after.fighters.values()
        if (old := before.fighters.get(member.id)) and old.status != "out"
        if _is_slain(after, member)
    ]
