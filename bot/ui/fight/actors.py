"""Which fighters a member's click may act with, and how a button names them."""

from collections.abc import Callable

from bot.refusal import Refusal
from bot.rules.fight import Fighter
from bot.rules.sheets.names import split_number
from bot.services.session.access import Access
from bot.ui.kit.choices import Choice, key_of
from bot.ui.kit.folding import folded, gathered, group_name

_CROWD = 20


def token(fighter: Fighter) -> str:
    """Name a fighter in an address. An undo can free an id for reuse, so the name is included."""
    return f"{fighter.id}x{key_of(fighter.name)}"


def is_group(chosen: str) -> bool:
    """Say whether a token ends in `+`, which makes it stand for the fighter's whole group."""
    return chosen.endswith("+")


def chosen_fighters(access: Access, chosen: str, moment: str | None = None) -> list[Fighter]:
    """Find the fighter that a token names, followed by the rest of the group if it names one.

    If `moment` is given, refuse unless the fight is still at that round and turn.
    """
    fighters = access.fight.fighters.values()
    leader = next((fighter for fighter in fighters if token(fighter) == chosen.rstrip("+")), None)
    if leader is None or moment not in (None, access.fight.moment):
        raise moved_on()
    if not is_group(chosen):
        return [leader]
    group = _groups(access, list(fighters))[_group_key(access, leader)]
    return [leader, *(fighter for fighter in group if fighter is not leader)]


def acting(access: Access, chosen: str, moment: str | None = None) -> list[Fighter]:
    """Find the chosen fighters, and refuse unless the member may act with all of them."""
    return [access.require_runs(fighter) for fighter in chosen_fighters(access, chosen, moment)]


def acting_names(access: Access, chosen: str, moment: str) -> list[str]:
    return [fighter.name for fighter in acting(access, chosen, moment)]


def moved_on() -> Refusal:
    return Refusal(
        "The fight has moved on since that button was made, so nothing changed. /fight show "
        "posts fresh ones."
    )


def is_own(access: Access, fighter: Fighter) -> bool:
    """Say whether this member normally plays the fighter.

    A GM may act with anyone, but normally plays only the NPCs and the GM's own PCs.
    """
    players = access.fight.players(fighter)
    return access.caller.user_id in players if players else access.is_gm


def candidates(access: Access, able: Callable[[Fighter], object]) -> list[Fighter]:
    """List the fighters who are `able` and whom the member may act with, the likeliest first."""
    awaited = {fighter.id for fighter in access.fight.waited_for}

    def order(fighter: Fighter) -> tuple[bool, ...]:
        own = is_own(access, fighter)
        return not own, fighter.id not in awaited, fighter.acted, not fighter.can_act

    return sorted(filter(able, filter(access.runs, access.fight.fighters.values())), key=order)


def teammates_awaited(access: Access) -> list[Fighter]:
    """List the other players' PCs who would lose their turn if this player passed it."""
    fight, member = access.fight, access.caller.user_id
    if not any(member in fight.players(fighter) for fighter in fight.takers(fight.turn)):
        return []
    return [fighter for fighter in fight.waited_for if fighter.owner not in (None, member)]


def _group_key(access: Access, fighter: Fighter) -> tuple[object, ...]:
    """Make a key that is equal for fighters of one name and side who are equally ready to act."""
    readiness = fighter.status, fighter.acted, fighter.can_act
    return group_name(fighter.name), fighter.side, *readiness, *access.fight.players(fighter)


def _groups(access: Access, fighters: list[Fighter]) -> dict[tuple[object, ...], list[Fighter]]:
    return gathered(fighters, lambda fighter: _group_key(access, fighter))


def as_choices(access: Access, fighters: list[Fighter], *, in_groups: bool) -> list[Choice]:
    """Offer each fighter as a choice. With `in_groups`, whole groups are offered first."""
    offered = [
        Choice(f"All {len(group)}: {split_number(group[0].name)[0]}", f"{token(group[0])}+")
        for group in _groups(access, fighters).values()
        if in_groups and len(group) > 1
    ]
    for fighter in one_of_each_first(fighters) if len(fighters) > _CROWD else fighters:
        note = "acted" if fighter.acted else None
        note = note if is_own(access, fighter) else "a player's"
        offered.append(Choice(fighter.name, token(fighter), note))
    return offered


def one_of_each_first(fighters: list[Fighter]) -> list[Fighter]:
    """Put one fighter of each group first, so that a crowd cannot push its chief off the page."""
    firsts = {group_name(fighter.name): fighter.id for fighter in reversed(fighters)}.values()
    return sorted(fighters, key=lambda fighter: fighter.id not in firsts)


def warning_about_players(access: Access, fighters: list[Fighter]) -> str:
    """Make a line that tells a GM which of these fighters belong to players, if any do."""
    theirs = [fighter.name for fighter in fighters if not is_own(access, fighter)]
    return f"\n-# With {folded(theirs, 8)}, you would act for a player." if theirs else ""


def how_to_get_up(fighter: Fighter) -> str:
    """Explain how a fighter who is not up can get back into the fight."""
    heal = f"/heal target:{fighter.name}"
    if fighter.status == "helpless":
        return f"{fighter.name} is helpless. An ally gets them up with /aid, or with {heal}."
    fate = "is out" if fighter.status == "out" else f"has {fighter.status}"
    return f"{fighter.name} {fate}. An ally or the GM gets them up with {heal}."


def require_someone_up(access: Access) -> None:
    """Refuse unless the member has a fighter who is up."""
    theirs = candidates(access, lambda fighter: True)
    if not theirs:
        raise Refusal("You have no fighter in this fight. Press Join first.")
    if all(fighter.status != "up" for fighter in theirs):
        raise Refusal(how_to_get_up(theirs[0]))
