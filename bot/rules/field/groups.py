"""Which members of a group take part in an order."""

from collections.abc import Callable

from bot.refusal import Refusal
from bot.rules.fight import Fight, Fighter


def those_up(fight: Fight, names: list[str], doing: str) -> list[Fighter]:
    """Return the named fighters who are up. If there are none, refuse, using the verb `doing`."""
    wanted = set(names)
    up = [f for f in fight.fighters.values() if f.name in wanted and f.status == "up"]
    if not up:
        fight.named(names[0]).require_up(doing)
    return up


def narrowed(
    fighters: list[Fighter], grouped: list[str], wanted: Callable[[Fighter], bool]
) -> list[Fighter]:
    """Leave out the grouped fighters who are not `wanted`. Those named directly always stay."""
    optional = set(grouped)
    return [fighter for fighter in fighters if fighter.name not in optional or wanted(fighter)]


def able(fighters: list[Fighter], grouped: list[str], doing: str) -> list[Fighter]:
    """Leave out the grouped fighters whom a condition stops. Refuse if that leaves nobody."""
    moving = doing in ("move", "flee")
    left = narrowed(
        fighters, grouped, lambda fighter: fighter.can_move if moving else fighter.can_act
    )
    if fighters and not left:
        raise Refusal(
            f"Conditions keep them all from it. To make {fighters[0].name} {doing} anyway, give "
            "that whole name."
        )
    return left
