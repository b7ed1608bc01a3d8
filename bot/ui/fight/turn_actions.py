"""The picker for what a fighter can do in a turn besides attacking."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.actions import Action
from bot.rules.effects import abilities
from bot.rules.field import gear
from bot.rules.fight import Fighter
from bot.rules.secrets import as_players_see
from bot.rules.sheets.ability import Ability
from bot.rules.tactics import moves, weighing
from bot.rules.tactics.legal import legal_moves
from bot.services.session.access import Access
from bot.ui.fight import actors, turns
from bot.ui.fight.forms import NEW_AREA
from bot.ui.fight.setting_up import ADD_FOES
from bot.ui.fight.targets import brief, likely_targets
from bot.ui.kit import choices
from bot.ui.kit.choices import BUTTONS, SELECT, Choice, key_of
from bot.ui.kit.folding import folded, gathered, group_name
from bot.ui.kit.message import Button, Control, Message
from bot.ui.kit.text import CONTENT, bold, counted, escape, paginate, plain
from bot.ui.library.ability_words import meaning

OPEN = Control("deed")
PAGE = Control("deeds")
CHOOSE = Control("do")

# This area is offered when the fight has no other yet.
_FIRST_ELSEWHERE = "rear"


class Option(Choice, kw_only=True):
    leads_to: "Action | list[Option]"
    """The action that the option carries out, or the targets to choose from next."""


class TurnAction(Struct):
    """One thing that the picker offers, such as moving or changing weapons."""

    label: str
    asks: str
    lacking: str
    """The refusal for a member who has no fighter that can do it."""
    able: Callable[[Access, Fighter], object]
    options: Callable[[Access, list[Fighter]], list[Option]]


def _option(
    label: str, about: str | None, leads_to: Action | list[Option], kind: str = ""
) -> Option:
    """Make an option. `kind` goes into its key, to tell apart options with the same label.

    For example, a member could name an area "Disengage".
    """
    return Option(label, key_of(f"{kind}:{label}"), about, leads_to=leads_to)


def _moves(access: Access, movers: list[Fighter]) -> list[Option]:
    fight, leader, names = access.fight, movers[0], [mover.name for mover in movers]
    areas = [area for area in fight.known_areas if any(mover.area != area for mover in movers)]
    foes = moves.foes_of(fight, leader)
    options = []
    for area in areas or [_FIRST_ELSEWHERE]:
        there = sum(foe.area == area for foe in foes)
        move = actions.Move(names, area, grouped=names if len(movers) > 1 else [])
        options.append(_option(area, counted(there, "foe") if there else "no foes", move, "area"))
    if len(movers) == 1:
        if leader.engaged:
            options.append(_option("Disengage", "break off", actions.Disengage(leader.name)))
        options.append(_option("Hold ground", "spends the turn", actions.Hold(leader.name)))
    return options


def _weapons(access: Access, fighters: list[Fighter]) -> list[Option]:
    fighter = fighters[0]
    at_hand = [name for name in gear.usable(fighter) if name != fighter.sheet.weapon]
    abouts: dict[str, str] = {name: fighter.sheet.arsenal[name].reach for name in at_hand}
    abouts |= dict.fromkeys(fighter.dropped, "picking it up spends the turn")
    return [
        _option(name, about, actions.Equip(fighter.name, name)) for name, about in abouts.items()
    ]


def _abilities(access: Access, fighters: list[Fighter]) -> list[Option]:
    owner = fighters[0]
    return [
        _option(ability.name, _about(owner, ability), _use_or_targets(access, owner, ability))
        for ability in abilities.usable(owner)
    ]


def _about(owner: Fighter, ability: Ability) -> str:
    left = abilities.uses_left(owner, ability)
    return (f"{counted(left, 'use')} left. " if left else "") + plain(meaning(ability))


def _use_or_targets(access: Access, owner: Fighter, ability: Ability) -> Action | list[Option]:
    """Return the action that uses an ability, or its possible targets if it needs one."""
    if ability.whom != "other" or not abilities.affects_anyone(ability):
        return actions.Use(owner.name, ability.name)
    aims = {target.id: target for target in moves.aims(access.fight, owner, ability)}

    def use(targets: list[Fighter]) -> Action:
        return actions.Use(owner.name, ability.name, [target.name for target in targets])

    singly = [
        _option(target.name, brief(access, target, owner), use([target]))
        for target in (owner, *likely_targets(access.fight, owner))
        if target.id in aims
    ]
    if ability.targets is None:
        crowds = _crowds(list(aims.values()))
    else:
        # The choice of targets must not show which secret NPCs are immune.
        seen = as_players_see(access.fight) if access.secrets_apply else access.fight
        lists = weighing.target_lists(seen, seen.fighters[owner.id], ability)
        crowds = {_label(named, aims.values()): named for named in lists if len(named) > 1}
    # A crowd's key is made from its members, so an old button cannot affect any newcomers.
    together = [
        _option(label, None, use(crowd), str([target.id for target in crowd]))
        for label, crowd in crowds.items()
    ]
    first = 0 if ability.targets else max(1, BUTTONS - len(together))
    return singly[:first] + together + singly[first:]


def _label(named: list[Fighter], aims: Iterable[Fighter]) -> str:
    """Name some targets who are all in one area."""
    area = named[0].area
    if len(named) == sum(other.area == area for other in aims):
        return f"All {len(named)} in {area}"
    return plain(folded((target.name for target in named), 3))


def _crowds(fighters: list[Fighter]) -> dict[str, list[Fighter]]:
    """Map a label to each set of targets: each group, everyone, and each area.

    A set is listed only once, even if it has several labels.
    """
    areas = gathered(fighters, lambda fighter: fighter.area)
    groups = gathered(fighters, lambda fighter: group_name(fighter.name))
    crowds = [
        *((f": {stem}", group) for (stem, _), group in groups.items()),
        ("", fighters),
        *((f" in {area}", there) for area, there in areas.items()),
    ]
    alike = gathered(crowds, lambda pair: tuple(fighter.id for fighter in pair[1])).values()
    return {f"All {len(crowd)}{where}": crowd for (where, crowd), *_ in alike if len(crowd) > 1}


def _on_the_helpless(
    kind: type[actions.Aid | actions.Execute], asks: str, lacking: str
) -> TurnAction:
    """Make the turn action that aids or executes a helpless fighter."""

    def options(access: Access, fighters: list[Fighter]) -> list[Option]:
        legal = legal_moves(access.fight, fighters[0])
        return [_option(move.target, None, move) for move in legal if isinstance(move, kind)]

    def able(access: Access, fighter: Fighter) -> bool:
        anyone = any(other.status == "helpless" for other in access.fight.fighters.values())
        return anyone and bool(options(access, [fighter]))

    return TurnAction(kind.__name__, asks, lacking, able, options)


TURN_ACTIONS = {
    "move": TurnAction("Move", "Where to?", "", lambda access, fighter: True, _moves),
    "use": TurnAction(
        "Use",
        "Which ability?",
        "No fighter of yours has an ability to use. /ability give gives one, and a rest brings "
        "spent uses back.",
        lambda access, fighter: abilities.usable(fighter),
        _abilities,
    ),
    "weapon": TurnAction(
        "Weapon",
        "Which weapon?",
        "No fighter of yours has another weapon. /fight edit weapon: gives one.",
        lambda access, fighter: _weapons(access, [fighter]),
        _weapons,
    ),
    "aid": _on_the_helpless(actions.Aid, "Help whom up?", "No helpless ally is beside you."),
    "execute": _on_the_helpless(actions.Execute, "Whom?", "No helpless foe is beside you."),
}


def _able(access: Access, action: TurnAction) -> list[Fighter]:
    return actors.candidates(
        access, lambda fighter: fighter.status == "up" and action.able(access, fighter)
    )


def buttons(access: Access, fight_id: int) -> list[Button]:
    """Make a button for everything that this member can do now, apart from attacking."""
    moment = access.fight.moment
    offered = [
        OPEN.button(action.label, fight_id, kind)
        for kind, action in TURN_ACTIONS.items()
        if _able(access, action)
    ]
    if turns.winded(access):
        offered.append(turns.BREATH.button("Catch breath", fight_id, moment, turns.NOT_CHOSEN))
    if any(map(access.runs, access.fight.waited_for)):
        offered.append(turns.DONE.button("Done", fight_id, moment))
    if access.is_gm:
        offered.append(ADD_FOES.button("Add foes", fight_id))
    return offered


def picker(access: Access, fight_id: int, kind: str, chosen: str, path: str, page: int) -> Message:
    """Ask the next question about a turn action: who does it, which option, or on whom.

    `kind` is a key of `TURN_ACTIONS`. `chosen` is the token of the fighter who acts, and `path` is
    the key of an ability that needs a target. Both are empty until they have been chosen.
    """
    action, moment = TURN_ACTIONS[kind], access.fight.moment
    if not chosen:
        actors.require_someone_up(access)
        able = _able(access, action)
        if not able:
            raise Refusal(action.lacking)
        if len(able) > 1 or not actors.is_own(access, able[0]):
            offered = actors.as_choices(access, able, in_groups=kind == "move")
            address, pager = OPEN.address(fight_id, kind), (PAGE, fight_id, kind, "", "")
            rows = choices.rows(offered, address, page, pager, "Someone else")
            text = f"**{action.label}:** who?{actors.warning_about_players(access, able)}"
            return Message(text, rows=rows, private=True)
        chosen = actors.token(able[0])
    fighters = actors.acting(access, chosen)
    options, asks = action.options(access, fighters), action.asks
    if path:
        ability = _found(options, path)
        assert isinstance(ability.leads_to, list)
        options = ability.leads_to
        asks = f"{bold(ability.label)} on whom? /use takes any mix of targets."
        if not options:
            raise Refusal(f"Nobody calls for {ability.label}. /use can aim it at anyone.")
    if not options:
        raise Refusal(action.lacking)
    lines = [f"**{folded(fighter.name for fighter in fighters)}**: {asks}"]
    for option in choices.page_of(options, page, BUTTONS + SELECT)[0][:BUTTONS]:
        if option.about:
            lines.append(f"-# {bold(option.label)} · {escape(option.about)}")
    extra = [NEW_AREA.button("Somewhere new…", fight_id, moment, chosen)] if kind == "move" else []
    address = CHOOSE.address(fight_id, moment, kind, chosen, path)
    pager = PAGE, fight_id, kind, chosen, path
    rows = choices.rows(options, address, page, pager, "Another", extra)
    return Message("\n".join(paginate(lines, CONTENT)[0]), rows=rows, private=True)


def outcome(
    access: Access, moment: str, kind: str, chosen: str, path: str, key: str
) -> Action | list[Option]:
    """Find what the option `key` leads to.

    The options are worked out again, so an old button can do only what would be offered now.
    """
    fighters = actors.acting(access, chosen, moment)
    found: Action | list[Option] = TURN_ACTIONS[kind].options(access, fighters)
    for step in filter(None, (path, key)):
        if not isinstance(found, list):
            raise actors.moved_on()
        found = _found(found, step).leads_to
    return found


def _found(options: list[Option], key: str) -> Option:
    for option in options:
        if option.key == key:
            return option
    raise actors.moved_on()
