"""Who dies under the house rule `death:zero`."""

from bot.rules.bookkeeping import Died
from bot.rules.fight import Fight, Fighter


def is_slain(fight: Fight, fighter: Fighter) -> bool:
    """Say whether a PC or a hireling is out in a way that kills under this fight's rules."""
    is_mortal = fighter.owner is not None or fighter.origin is not None
    is_out = fighter.status == "out" and not fighter.yielded
    return fight.rules.death == "zero" and is_mortal and is_out


def news_of(dead: list[Fighter]) -> Died:
    return Died([fighter.name for fighter in dead], any(fighter.owner for fighter in dead))


def slain_between(before: Fight, after: Fight) -> list[Fighter]:
    """Return the members of a party whom one command has just killed."""
    return [
        member
        for member in after.fighters.values()
        if (old := before.fighters.get(member.id)) and old.status != "out"
        if is_slain(after, member)
    ]
