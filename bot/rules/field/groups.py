"""Which members of a group take part in an order."""

from collections.abc import Callable

from bot.refusal import Refusal
from bot.rules.fight import Fight, Fighter


def those_up(fight: Fight, names: list[str], doing: str) -> list[Fighter]:
    """A group, less those who are gone or not up. Refuses if that leaves nobody."""
    wanted = set(names)
    up = [f for f in fight.fighters.values() if f.name in wanted and f.status == "up"]
    if not up:
        fight.named(names[0]).require_up(doing)
    return up


def narrowed(
    fighters: list[Fighter], grouped: list[str], wanted: Callable[[Fighter], bool]
) -> list[Fighter]:
    """Those ordered by name always stay."""
    optional = set(grouped)
    return [it for it in fighters if it.name not in optional or wanted(it)]


def able(fighters: list[Fighter], grouped: list[str], doing: str) -> list[Fighter]:
    """Less those whom a condition holds back. Refuses if that leaves nobody."""
    moving = doing in ("move", "flee")
    left = narrowed(fighters, grouped, lambda it: it.can_move if moving else it.can_act)
    if fighters and not left:
        raise Refusal(
            f"Conditions keep them all from it. To make {fighters[0].name} {doing} anyway, give "
            "that whole name."
        )
    return left
