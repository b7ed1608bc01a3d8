"""Adding fighters to a fight, editing them and removing them."""

from copy import deepcopy

from bot.dice import parse_amount
from bot.refusal import Refusal
from bot.rules.actions import Edit, Enlist, Remove, handles
from bot.rules.events import Counted, Edited, Fell, HitPointsRolled, Joined, Remarked, Removed
from bot.rules.field import gear
from bot.rules.fight import FIRST_AREA, Fight, Fighter, Origin
from bot.rules.harm import harm_model_of
from bot.rules.referee import Referee
from bot.rules.sheets import options as sheet_options
from bot.rules.sheets.names import LONGEST_NAME, checked, fold, same_as, split_number
from bot.rules.sheets.sheet import Options

MOST_FIGHTERS = 200
MOST_AT_ONCE = 50
_MOST_HIT_POINTS = 9999
_AREAS_REMEMBERED = 50


def require_room(fight: Fight, count: int) -> None:
    if not 1 <= count <= MOST_AT_ONCE:
        raise Refusal(f"Add from 1 to {MOST_AT_ONCE} fighters at once.")
    if len(fight.fighters) + len(fight.hidden) + count > MOST_FIGHTERS:
        raise Refusal(
            f"A fight holds at most {MOST_FIGHTERS} fighters, and there is no room for {count} "
            "more. Make room with /fight remove."
        )


@handles(Enlist)
def enlist(ref: Referee, action: Enlist) -> None:
    fight, character, count = ref.fight, action.character, action.count
    if action.count_dice:
        roll = ref.roll_amount(parse_amount(action.count_dice))
        ref.tell(Counted(roll))
        count = max(1, min(roll.total, MOST_AT_ONCE))
    require_room(fight, count)
    names = _numbered(fight, character.name, count) if action.owner is None else [character.name]
    _require_free(fight, names)
    side = side_called(fight, action.side or ("foes" if action.owner is None else "party"))
    master = _master_called(fight, action.master, action.side) if action.master else None
    area = area_called(ref, action.area or (master.area if master else FIRST_AREA))
    newcomers: list[Fighter] = []
    for name in names:
        fight.last_id += 1
        fighter = Fighter(
            name,
            deepcopy(character.sheet),
            deepcopy(character.harm),
            dict(character.conditions),
            dict(character.standing_answers),
            id=fight.last_id,
            side=master.side if master else side,
            area=area,
            owner=action.owner,
            player=action.player,
            master=master.id if master else None,
            origin=Origin(action.saved_as, character.harm) if action.saved_as else None,
        )
        if action.owner is None and not action.saved_as:
            fighter.harm.used = {}
        if fighter.sheet.weapon in fighter.harm.weapons:
            gear.take_next_weapon(fighter)
        if action.hit_points:
            fighter.sheet.hp = action.hit_points[len(newcomers) % len(action.hit_points)]
            fighter.bear(fighter.harm)
        fight.fighters[fighter.id] = fighter
        newcomers.append(fighter)
    ref.tell(Joined(names, fighter.side, area, action.master))
    fresh = action.owner is None and not action.saved_as and not action.fixed_hp
    if fresh and fight.rules.hitpoints == "roll" and fight.system_of(fighter) == "hp":
        _roll_hit_points(ref, newcomers)
    for fighter in newcomers:
        _admit(ref, fighter)
    _remark_on(ref, newcomers[0], character.name, arts=True, master=True)


def _roll_hit_points(ref: Referee, newcomers: list[Fighter]) -> None:
    if dice := newcomers[0].sheet.hit_dice:
        rolls = [
            (fighter.name, ref.roll_amount(parse_amount(dice), fighter)) for fighter in newcomers
        ]
        for fighter, (_, roll) in zip(newcomers, rolls, strict=True):
            fighter.sheet.hp = max(1, min(roll.total, _MOST_HIT_POINTS))
            fighter.bear(fighter.harm)
        ref.tell(HitPointsRolled(rolls))


def _admit(ref: Referee, fighter: Fighter) -> None:
    """Put a fighter out if they are dead or have 0 hit points. One with 0 wounds stays up."""
    is_spent = not fighter.hp and ref.fight.system_of(fighter) == "hp"
    if fighter.status == "up" and (is_spent or fighter.sheet.dead):
        ref.take_down(fighter, "out")
        ref.tell(Fell(fighter.name))


def _remark_on(ref: Referee, fighter: Fighter, name: str, *, arts: bool, master: bool) -> None:
    fight, system = ref.fight, ref.fight.system_of(fighter)
    if arts and fighter.sheet.arts and system == "armor" and not ref.system.has_rounds:
        ref.tell(Remarked("only-step", name))
    above = fight.master_of(fighter) if master else None
    if above and not system == fight.system_of(above) == "hp":
        ref.tell(Remarked("follows-only", name))


def _numbered(fight: Fight, stem: str, count: int) -> list[str]:
    """Return names for new fighters, continuing the numbers of their group if it is there."""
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


def area_called(ref: Referee, typed: str) -> str:
    """Return the known spelling of an area. If the area is new, remember it and say so."""
    fight = ref.fight
    if known := same_as(typed, fight.known_areas):
        return known
    fight.areas = [*fight.areas, typed][-_AREAS_REMEMBERED:]
    ref.tell(Remarked("new-area", typed))
    return typed


def side_called(fight: Fight, typed: str) -> str:
    return same_as(typed, [*fight.sides, "party", "foes"]) or typed


def _master_called(fight: Fight, name: str, side: str | None) -> Fighter:
    master = fight.named(name)
    if master.master:
        above = (fight.master_of(master) or fight.hidden[master.master]).name
        raise Refusal(f"{name} is a minion, and a minion has no minions. Use master:{above}.")
    if side and fold(side) != fold(master.side):
        raise Refusal(f"A minion is on its master's side, {master.side}. Leave side out.")
    return master


@handles(Edit)
def edit(ref: Referee, action: Edit) -> None:
    fight = ref.fight
    fighters = fight.all_named(action.fighters)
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
            _set_side(fight, fighter, side_called(fight, action.side))
        if action.owner is not None:
            fighter.owner, fighter.player = action.owner, action.player
    arts, master = "arts" in action.options, bool(action.master) or "system" in action.options
    if "weapon" in action.options:
        gear.remark_on_routine(ref, fighters[0])
    _remark_on(ref, fighters[0], fighters[0].name, arts=arts, master=master)
    if action.area:
        _place(ref, fighters, area_called(ref, action.area))
    if action.name:
        _rename(fight, fighters, action.name)


def _revise(ref: Referee, fighter: Fighter, options: Options) -> None:
    system = ref.fight.system_of(fighter)
    harm = deepcopy(fighter.harm)
    sheet_options.revise(fighter, options)
    if fighter.origin and fighter.harm != harm:
        ref.tell(Remarked("harm-undone", fighter.name))
    if fighter.sheet.weapon in fighter.dropped:
        fighter.dropped.remove(fighter.sheet.weapon)
    if ref.fight.system_of(fighter) != system:
        fighter.stance = None
        if fighter.status == "helpless":
            ref.take_down(fighter, "out")
    if harm_model_of(ref.fight, fighter).measure in options:
        ref.raise_up(fighter)
    _admit(ref, fighter)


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
    if (master := fight.master_of(fighter)) and master.side != side:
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


@handles(Remove)
def remove(ref: Referee, action: Remove) -> None:
    fight = ref.fight
    for fighter in fight.all_named(action.fighters):
        ref.unhand(fighter)
        for minion in fight.minions(fighter):
            minion.master = None
        del fight.fighters[fighter.id]
    ref.tell(Removed(action.fighters))
