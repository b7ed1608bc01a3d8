"""Who is in the fight: joining, corrections and leaving."""

from copy import deepcopy

from bot.refusal import Refusal
from bot.rules.actions import Edit, Enlist, Remove
from bot.rules.events import Edited, Joined, Removed
from bot.rules.field.areas import area_called
from bot.rules.field.gear import take_next_weapon
from bot.rules.fight import FIRST_AREA, Fight, Fighter, Origin
from bot.rules.referee import Referee
from bot.rules.sheets.names import LONGEST_NAME, checked, fold, same_as, split_number
from bot.rules.sheets.options import revise
from bot.rules.sheets.sheet import Options

MOST_FIGHTERS = 200
MOST_AT_ONCE = 50


def require_room(fight: Fight, count: int) -> None:
    if not 1 <= count <= MOST_AT_ONCE:
        raise Refusal(f"Add from 1 to {MOST_AT_ONCE} fighters at once.")
    if len(fight.fighters) + count > MOST_FIGHTERS:
        raise Refusal(
            f"A fight holds at most {MOST_FIGHTERS} fighters, and this one has "
            f"{len(fight.fighters)}. Make room with /fight remove."
        )


def enlist(ref: Referee, action: Enlist) -> None:
    fight, character = ref.fight, action.character
    require_room(fight, action.count)
    if action.owner is None:
        names = _numbered(fight, character.name, action.count)
    else:
        names = [character.name]
    _require_free(fight, names)
    side = _side_called(fight, action.side or ("foes" if action.owner is None else "party"))
    master = _master_called(fight, action.master, action.side) if action.master else None
    area = area_called(ref, action.area or (master.area if master else FIRST_AREA))
    newcomers = []
    for name in names:
        fight.last_id += 1
        fighter = Fighter(
            name,
            deepcopy(character.sheet),
            deepcopy(character.harm),
            id=fight.last_id,
            side=master.side if master else side,
            area=area,
            owner=action.owner,
            master=master.id if master else None,
            origin=Origin(action.saved_as, character.harm) if action.saved_as else None,
        )
        if fighter.sheet.weapon in fighter.harm.weapons:
            take_next_weapon(fighter)
        fight.fighters[fighter.id] = fighter
        newcomers.append(fighter)
    ref.tell(Joined(names, fighter.side, area, action.master))
    for fighter in newcomers:
        ref.system.admit(ref, fighter)


def _numbered(fight: Fight, stem: str, count: int) -> list[str]:
    group = [(name, n) for name, n in map(split_number, fight.names) if n]
    group = [(name, n) for name, n in group if fold(name) == fold(stem)]
    if count == 1 and not group:
        return [stem]
    stem, last = max(group, key=lambda member: member[1], default=(stem, 0))
    names = [f"{stem} {last + n}" for n in range(1, count + 1)]
    if len(names[-1]) > LONGEST_NAME:
        raise Refusal(
            f"With its number, that name is longer than {LONGEST_NAME} characters. Shorten it."
        )
    return names


def _require_free(fight: Fight, names: list[str], but: list[Fighter] | None = None) -> None:
    leaving = {fighter.id for fighter in but or ()}
    taken = {fold(f.name): f.name for f in fight.fighters.values() if f.id not in leaving}
    for name in names:
        if fold(name) in taken:
            raise Refusal(
                f"{taken[fold(name)]} is already in this fight. Give another name, such as "
                f"“{name[: LONGEST_NAME - 2]} 2”."
            )


def _side_called(fight: Fight, typed: str) -> str:
    return same_as(typed, [*fight.sides, "party", "foes"]) or typed


def _master_called(fight: Fight, name: str, side: str | None) -> Fighter:
    master = fight.named(name)
    if master.master:
        above = fight.fighters[master.master].name
        raise Refusal(f"{name} is a minion, and a minion has no minions. Use master:{above}.")
    if side and fold(side) != fold(master.side):
        raise Refusal(f"A minion is on its master's side, {master.side}. Leave side out.")
    return master


def edit(ref: Referee, action: Edit) -> None:
    fight = ref.fight
    fighters = [fight.named(name) for name in action.fighters]
    changes: Options = dict(action.options)
    for field in ("name", "side", "area", "master", "owner"):
        if (value := getattr(action, field)) is not None:
            changes[field] = value
    if not changes:
        raise Refusal("There is nothing to change. Add an option, as in /fight edit ac:14.")
    ref.tell(Edited(action.fighters, changes))
    for fighter in fighters:
        _revise(ref, fighter, action.options)
        if action.master is not None:
            _set_master(fight, fighter, action.master, action.side)
        if action.side:
            _set_side(fight, fighter, _side_called(fight, action.side))
        if action.owner is not None:
            fighter.owner = action.owner
    if action.area:
        _place(ref, fighters, area_called(ref, action.area))
    if action.name:
        _rename(fight, fighters, action.name)


def _revise(ref: Referee, fighter: Fighter, options: Options) -> None:
    revise(fighter, options)
    if fighter.sheet.weapon in fighter.dropped:
        fighter.dropped.remove(fighter.sheet.weapon)
    if ref.system.measure in options:
        ref.raise_up(fighter)
    if options.get("arts") and fighter.status == "up":
        ref.system.admit(ref, fighter)


def _set_master(fight: Fight, fighter: Fighter, name: str, side: str | None) -> None:
    if not name:
        fighter.master = None
        return
    master = _master_called(fight, name, side)
    if master is fighter:
        raise Refusal(f"{name} cannot be their own master. Choose another, or master:none.")
    if fight.minions(fighter):
        raise Refusal(
            f"{fighter.name} has minions, and so cannot be one. Free them first with master:none."
        )
    fighter.master, fighter.side = master.id, master.side


def _set_side(fight: Fight, fighter: Fighter, side: str) -> None:
    if fighter.master and fight.fighters[fighter.master].side != side:
        raise Refusal(
            f"{fighter.name} is a minion, and stays on their master's side. Add master:none to "
            "free them."
        )
    for turncoat in (fighter, *fight.minions(fighter)):
        turncoat.side = side


def _place(ref: Referee, fighters: list[Fighter], area: str) -> None:
    for fighter in fighters:
        if fighter.area != area:
            ref.unhand(fighter)
            fighter.area = area


def _rename(fight: Fight, fighters: list[Fighter], name: str) -> None:
    names = [name]
    if len(fighters) > 1:
        names = [checked(f"{name} {number}") for number in range(1, len(fighters) + 1)]
    _require_free(fight, names, but=fighters)
    for fighter, new in zip(fighters, names, strict=True):
        fighter.name = new


def remove(ref: Referee, action: Remove) -> None:
    fight = ref.fight
    for fighter in [fight.named(name) for name in action.fighters]:
        ref.unhand(fighter)
        for minion in fight.minions(fighter):
            minion.master = None
        del fight.fighters[fighter.id]
    ref.tell(Removed(action.fighters))
