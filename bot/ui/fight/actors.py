"""Whom a member's button may act with."""

from collections.abc import Callable

from bot.refusal import Refusal
from bot.rules.fight import Fighter
from bot.rules.sheets.names import split_number
from bot.services.session.access import Access
from bot.ui.kit.choices import Choice, key_of
from bot.ui.kit.folding import gathered, group_name


def token(fighter: Fighter) -> str:
    """A fighter in an address. An undo frees an id for someone else, so the name counts too."""
    return f"{fighter.id}x{key_of(fighter.name)}"


def is_own(access: Access, fighter: Fighter) -> bool:
    """A GM may run anyone, but only the NPCs and the GM's own PCs are theirs."""
    players = access.fight.players(fighter)
    return access.caller.user_id in players if players else access.is_gm


def candidates(access: Access, able: Callable[[Fighter], object]) -> list[Fighter]:
    """Their own first, and of those whoever is waited for."""
    awaited = {it.id for it in access.fight.waited_for}
    return sorted(
        (it for it in access.fight.fighters.values() if access.runs(it) and able(it)),
        key=lambda it: (not is_own(access, it), it.id not in awaited, it.acted, not it.can_act),
    )


def teammates_awaited(access: Access) -> list[Fighter]:
    """The PCs whose turn a player would end along with their own."""
    fight, me = access.fight, access.caller.user_id
    if not any(me in fight.players(it) for it in fight.takers(fight.turn)):
        return []
    return [it for it in fight.waited_for if it.owner not in (None, me)]


def group_of(access: Access, leader: Fighter) -> list[Fighter]:
    """Those of the leader's group who are as ready to act."""
    kind = _kind(access, leader)
    return [it for it in access.fight.fighters.values() if _kind(access, it) == kind]


def _kind(access: Access, it: Fighter) -> tuple[object, ...]:
    ready = it.status, it.acted, it.can_act
    return group_name(it.name), it.side, *ready, *access.fight.players(it)


def meant(access: Access, chosen: str, moment: str | None = None) -> list[Fighter]:
    """`chosen` is a token, with a + for that fighter's group. The fighter comes first."""
    fighters = access.fight.fighters.values()
    fighter = next((it for it in fighters if token(it) == chosen.rstrip("+")), None)
    if fighter is None or moment not in (None, access.fight.moment):
        raise moved_on()
    group = group_of(access, fighter) if chosen.endswith("+") else []
    return [fighter, *(it for it in group if it is not fighter)]


def moved_on() -> Refusal:
    return Refusal(
        "The fight has moved on since that button was made, so nothing changed. /fight show "
        "posts fresh ones."
    )


def as_choices(access: Access, fighters: list[Fighter], *, in_groups: bool) -> list[Choice]:
    groups = gathered(fighters, lambda it: _kind(access, it)).values() if in_groups else ()
    together = [
        Choice(f"All {len(group)}: {split_number(group[0].name)[0]}", f"{token(group[0])}+")
        for group in groups
        if group[1:]
    ]
    return together + [
        Choice(it.name, token(it), "acted" if it.acted else None)
        if is_own(access, it)
        else Choice(it.name, token(it), "a player's")
        for it in (one_of_each_first(fighters) if fighters[20:] else fighters)
    ]


def one_of_each_first(fighters: list[Fighter]) -> list[Fighter]:
    """So that a crowd does not push its chief off the first page."""
    firsts = {group_name(it.name): it.id for it in reversed(fighters)}.values()
    return sorted(fighters, key=lambda it: it.id not in firsts)


def way_up(fighter: Fighter) -> str:
    """For one who is not up."""
    heal = f"/heal target:{fighter.name}"
    if fighter.status == "helpless":
        return f"{fighter.name} is helpless. An ally gets them up with /aid, or with {heal}."
    fate = "is out" if fighter.status == "out" else f"has {fighter.status}"
    return f"{fighter.name} {fate}. An ally or the GM gets them up with {heal}."


def require_someone_up(access: Access) -> None:
    theirs = candidates(access, lambda it: True)
    if not theirs:
        raise Refusal("You have no fighter in this fight. Press Join first.")
    if all(it.status != "up" for it in theirs):
        raise Refusal(way_up(theirs[0]))
