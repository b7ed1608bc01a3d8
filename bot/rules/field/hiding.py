"""Hidden fighters: changing them in secret, revealing them, and renumbering them."""

from collections.abc import Callable
from typing import Any

from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.actions import Action, Reveal, handles
from bot.rules.events import Backstage, Revealed
from bot.rules.fight import FIRST_AREA, Fight, Fighter
from bot.rules.referee import Referee
from bot.rules.sheets.names import fold, split_number

# Hidden fighters get ids from here up, because a gap in the usual ids would show in an export.
_HIDDEN_IDS = 1_000_000_000


def named_in(fight: Fight, action: Action) -> list[Fighter]:
    if not fight.hidden:
        return []
    names = {*actions.actors(action), *actions.targets(action)}
    return [fighter for fighter in fight.hidden.values() if fighter.name in names]


def is_backstage(fight: Fight, action: Action) -> bool:
    if getattr(action, "hidden", False):
        # The action adds fighters who begin hidden.
        return True
    return action.keeps_hidden and bool(named_in(fight, action))


def run_in_secret(ref: Referee, action: Action, rule: Callable[[Referee, Any], None]) -> None:
    """Run a rule on hidden fighters without revealing them. The rule must ask no question.

    They are put among the other fighters while it runs, and are taken out again afterwards.
    """
    fight = ref.fight
    if {*actions.actors(action), *actions.targets(action)} & set(fight.names):
        raise Refusal("Some of those are hidden and some are not. Use one command for each kind.")
    if isinstance(action, actions.Edit) and action.owner is not None:
        raise Refusal("A PC cannot be hidden. Use /fight reveal first.")
    seen, areas, last_id = set(fight.fighters), fight.areas, fight.last_id
    fight.last_id = max([_HIDDEN_IDS, *fight.hidden])
    fight.fighters, fight.hidden = dict(sorted((fight.fighters | fight.hidden).items())), {}
    ref.tell(Backstage())
    rule(ref, action)
    fight.hidden = {key: fighter for key, fighter in fight.fighters.items() if key not in seen}
    fight.fighters = {key: fighter for key, fighter in fight.fighters.items() if key in seen}
    fight.areas, fight.last_id = areas, last_id


def bring_on(ref: Referee, action: Action) -> Action:
    """Reveal the hidden fighters whom an action names, and return it with their new names."""
    named = named_in(ref.fight, action)
    return actions.renamed(action, reveal(ref, named)) if named else action


@handles(Reveal)
def require_revealed(ref: Referee, action: Reveal) -> None:
    """Refuse if nobody was revealed. The engine reveals named fighters before any rule runs."""
    if not any(isinstance(event, Revealed) for event in ref.events):
        raise Refusal("None of those is hidden.")


def reveal(ref: Referee, fighters: list[Fighter]) -> dict[str, str]:
    """Reveal these fighters, and return a map from their old names to their new ones.

    They take the lowest numbers of their hidden groups, so that no gap gives the others away.
    """
    fight, old = ref.fight, [fighter.name for fighter in fighters]
    coming = {fighter.id for fighter in fighters}
    for members in _groups(fight).values():
        names = sorted(
            (fighter.name for fighter in members), key=lambda name: split_number(name)[1]
        )
        members.sort(key=lambda fighter: (fighter.id not in coming, split_number(fighter.name)[1]))
        for member, name in zip(members, names, strict=True):
            member.name = name
    ids = {key: fight.last_id + n for n, key in enumerate(sorted(coming), 1)}
    fight.last_id += len(ids)
    for fighter in (*fight.fighters.values(), *fight.hidden.values()):
        fighter.master = fighter.master and ids.get(fighter.master, fighter.master)
    for fighter in fighters:
        del fight.hidden[fighter.id]
        fighter.id = ids[fighter.id]
        fight.fighters[fighter.id] = fighter
        if fighter.area not in (FIRST_AREA, *fight.areas):
            fight.areas = [*fight.areas, fighter.area]
    fight.fighters = dict(sorted(fight.fighters.items()))
    if fighters:
        new = [fighter.name for fighter in fighters]
        ref.tell(Revealed(new, old if old != new else []))
    return {name: fighter.name for name, fighter in zip(old, fighters, strict=True)}


def make_way(fight: Fight) -> None:
    """Update the names, sides and masters of hidden fighters after visible fighters changed.

    Visible fighters are named as if nobody were hidden, so the hidden ones must give way.
    """
    if not fight.hidden:
        return
    taken, highest = set(map(fold, fight.names)), dict[str, int]()
    for stem, number in map(split_number, fight.names):
        highest[fold(stem)] = max(number, highest.get(fold(stem), 0))
    for fighter in fight.hidden.values():
        if fold(fighter.name) in taken and not split_number(fighter.name)[1]:
            fighter.name += " 1"
        if master := fight.master_of(fighter):
            fighter.side = master.side
        elif fighter.master not in fight.hidden:
            fighter.master = None
    for group, members in _groups(fight).items():
        last = highest.get(group, 0)
        for member in sorted(members, key=lambda member: split_number(member.name)[1]):
            stem, number = split_number(member.name)
            last = max(number, last + 1)
            member.name = f"{stem} {last}"


def _groups(fight: Fight) -> dict[str, list[Fighter]]:
    groups: dict[str, list[Fighter]] = {}
    for fighter in fight.hidden.values():
        stem, number = split_number(fighter.name)
        if number:
            groups.setdefault(fold(stem), []).append(fighter)
    return groups
