"""The rest of a turn by buttons: what a fighter can do besides attack, as things to choose."""

from collections.abc import Callable

from msgspec import Struct

from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.actions import Action
from bot.rules.effects import abilities
from bot.rules.field import footing, gear
from bot.rules.fight import Fighter
from bot.rules.sheets.ability import Ability
from bot.rules.tactics import moves
from bot.services.session.access import Access
from bot.ui.fight import actors
from bot.ui.fight.pickers import brief, likely_targets
from bot.ui.kit import choices
from bot.ui.kit.choices import BUTTONS, SELECT, Choice, key_of
from bot.ui.kit.folding import folded, gathered, group_name
from bot.ui.kit.message import Button, Message, address
from bot.ui.kit.text import CONTENT, bold, counted, escape, paginate, plain
from bot.ui.library.ability_words import meaning

_FIRST_ELSEWHERE = "rear"


class Option(Choice, kw_only=True):
    leads_to: "Action | list[Option]"
    """What it does, or the targets among which to choose next."""


class Deed(Struct):
    label: str
    asks: str
    lacking: str
    """Why nobody of theirs can do it."""
    able: Callable[[Access, Fighter], object]
    options: Callable[[Access, list[Fighter]], list[Option]]


def _option(
    label: str, about: str | None, leads_to: Action | list[Option], kind: str = ""
) -> Option:
    """`kind` keeps a user's name for something from being taken for a word of ours."""
    return Option(label, key_of(f"{kind}:{label}"), about, leads_to=leads_to)


def _moves(access: Access, movers: list[Fighter]) -> list[Option]:
    fight, leader, names = access.fight, movers[0], [it.name for it in movers]
    areas = [area for area in fight.known_areas if any(it.area != area for it in movers)]
    foes = moves.foes_of(fight, leader)
    options = []
    for area in areas or [_FIRST_ELSEWHERE]:
        there = sum(foe.area == area for foe in foes)
        move = actions.Move(names, area, grouped=names if movers[1:] else [])
        options.append(_option(area, counted(there, "foe") if there else "no foes", move, "area"))
    if not movers[1:]:
        if leader.engaged:
            options.append(_option("Disengage", "break off", actions.Disengage(leader.name)))
        options.append(_option("Hold ground", "spends the turn", actions.Hold(leader.name)))
    return options


def _weapons(access: Access, fighters: list[Fighter]) -> list[Option]:
    fighter = fighters[0]
    at_hand = [name for name in gear.usable(fighter) if name != fighter.sheet.weapon]
    abouts: dict[str, str] = {name: fighter.sheet.arsenal[name].reach for name in at_hand}
    abouts |= dict.fromkeys(fighter.dropped, "picking it up spends the turn")
    return [_option(it, about, actions.Equip(fighter.name, it)) for it, about in abouts.items()]


def _abilities(access: Access, fighters: list[Fighter]) -> list[Option]:
    owner = fighters[0]
    return [
        _option(it.name, _about(owner, it), _aimed(access, owner, it))
        for it in abilities.usable(owner)
    ]


def _about(owner: Fighter, ability: Ability) -> str:
    left = abilities.uses_left(owner, ability)
    return (f"{counted(left, 'use')} left. " if left else "") + plain(meaning(ability))


def _aimed(access: Access, owner: Fighter, ability: Ability) -> Action | list[Option]:
    if ability.whom != "other" or not abilities.affects_anyone(ability):
        return actions.Use(owner.name, ability.name)
    aims = {it.id: it for it in moves.aims(access.fight, owner, ability)}

    def use(targets: list[Fighter]) -> Action:
        return actions.Use(owner.name, ability.name, [it.name for it in targets])

    singly = [
        _option(it.name, brief(access, it, owner), use([it]))
        for it in (owner, *likely_targets(access.fight, owner))
        if it.id in aims
    ]
    # A crowd's key holds its members, so that a button never reaches more than it said.
    together = [
        _option(label, None, use(crowd), str([it.id for it in crowd]))
        for label, crowd in _crowds(list(aims.values())).items()
    ]
    first = max(1, BUTTONS - len(together))
    return singly[:first] + together + singly[first:]


def _crowds(fighters: list[Fighter]) -> dict[str, list[Fighter]]:
    """Everyone, each area and each group, by label. Those that come to the same stand once."""
    areas = gathered(fighters, lambda it: it.area)
    groups = gathered(fighters, lambda it: group_name(it.name))
    crowds = [
        *((f": {stem}", group) for (stem, _), group in groups.items()),
        ("", fighters),
        *((f" in {area}", there) for area, there in areas.items()),
    ]
    alike = gathered(crowds, lambda it: tuple(fighter.id for fighter in it[1])).values()
    return {f"All {len(crowd)}{where}": crowd for (where, crowd), *_ in alike if crowd[1:]}


def _on_the_helpless(kind: type[actions.Aid | actions.Execute], asks: str, lacking: str) -> Deed:
    def options(access: Access, fighters: list[Fighter]) -> list[Option]:
        legal = moves.legal_moves(access.fight, fighters[0])
        return [_option(it.target, None, it) for it in legal if isinstance(it, kind)]

    def able(access: Access, fighter: Fighter) -> bool:
        anyone = any(it.status == "helpless" for it in access.fight.fighters.values())
        return anyone and bool(options(access, [fighter]))

    return Deed(kind.__name__, asks, lacking, able, options)


DEEDS = {
    "move": Deed("Move", "Where to?", "", lambda access, it: True, _moves),
    "use": Deed(
        "Use",
        "Which ability?",
        "No fighter of yours has an ability to use. /ability give gives one, and a rest brings "
        "spent uses back.",
        lambda access, it: abilities.usable(it),
        _abilities,
    ),
    "weapon": Deed(
        "Weapon",
        "Which weapon?",
        "No fighter of yours has another weapon. /fight edit weapon: gives one.",
        lambda access, it: _weapons(access, [it]),
        _weapons,
    ),
    "aid": _on_the_helpless(actions.Aid, "Help whom up?", "No helpless ally is beside you."),
    "execute": _on_the_helpless(actions.Execute, "Whom?", "No helpless foe is beside you."),
}


def _able(access: Access, deed: Deed) -> list[Fighter]:
    return actors.candidates(access, lambda it: it.status == "up" and deed.able(access, it))


def buttons(access: Access, fight_id: int) -> list[Button]:
    """All that this member can do, of what the tracker may have no room for."""
    offered = [
        Button(deed.label, address("deed", fight_id, verb))
        for verb, deed in DEEDS.items()
        if _able(access, deed)
    ]
    if winded(access):
        offered.append(Button("Catch breath", address("breath", fight_id, access.fight.moment, 0)))
    if any(map(access.runs, access.fight.waited_for)):
        offered.append(Button("Done", address("done", fight_id, access.fight.moment)))
    return offered + [Button("Add foes", address("foes", fight_id))] * access.is_gm


def deed_picker(
    access: Access, fight_id: int, verb: str, chosen: str, path: str, page: int
) -> Message:
    """It asks who, unless that is `chosen` or plain. `path` is the option chosen so far."""
    deed = DEEDS[verb]
    if not chosen:
        actors.require_someone_up(access)
        able = _able(access, deed)
        if not able:
            raise Refusal(deed.lacking)
        if able[1:] or not actors.is_own(access, able[0]):
            offered = actors.as_choices(access, able, in_groups=verb == "move")
            turner = ("deeds", fight_id, verb, "", "")
            rows = choices.controls(
                offered, address("deed", fight_id, verb), page, turner, "Someone else"
            )
            return Message(f"**{deed.label}:** who?{_whose(access, able)}", rows=rows, private=True)
        chosen = actors.token(able[0])
    fighters = [access.require_runs(it) for it in actors.meant(access, chosen)]
    options, asks = deed.options(access, fighters), deed.asks
    if path:
        ability = _found(options, path)
        assert isinstance(ability.leads_to, list)
        options = ability.leads_to
        asks = f"{bold(ability.label)} on whom? /use takes any mix of targets."
        if not options:
            raise Refusal(f"Nobody calls for {ability.label}. /use can aim it at anyone.")
    if not options:
        raise Refusal(deed.lacking)
    lines = [f"**{folded(it.name for it in fighters)}**: {asks}"]
    for it in choices.page_of(options, page, BUTTONS + SELECT)[0][:BUTTONS]:
        lines += [f"-# {bold(it.label)} · {escape(it.about)}"] if it.about else []
    new = [Button("Somewhere new…", address("elsewhere", fight_id, access.fight.moment, chosen))]
    rows = choices.controls(
        options,
        address("do", fight_id, access.fight.moment, verb, chosen, path),
        page,
        ("deeds", fight_id, verb, chosen, path),
        "Another",
        new * (verb == "move"),
    )
    return Message("\n".join(paginate(lines, CONTENT)[0]), rows=rows, private=True)


def outcome(
    access: Access, moment: str, verb: str, chosen: str, path: str, key: str
) -> Action | list[Option]:
    """Worked out afresh, so that a button can do only what would be offered now."""
    fighters = [access.require_runs(it) for it in actors.meant(access, chosen, moment)]
    found: Action | list[Option] = DEEDS[verb].options(access, fighters)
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


def winded(access: Access) -> list[Fighter]:
    return actors.candidates(access, lambda it: footing.can_catch_breath(access.fight, it))


def who_picker(
    access: Access, fight_id: int, verb: str, asks: str, fighters: list[Fighter], page: int
) -> Message:
    """For a deed that needs no more than a fighter."""
    here = fight_id, access.fight.moment
    offered = actors.as_choices(access, fighters, in_groups=verb != "breath")
    rows = choices.controls(offered, address(verb, *here), page, (verb, *here, 0), "Someone else")
    return Message(f"{asks}{_whose(access, fighters)}", rows=rows, private=True)


def _whose(access: Access, fighters: list[Fighter]) -> str:
    theirs = [it.name for it in fighters if not actors.is_own(access, it)]
    return f"\n-# With {folded(theirs, 8)}, you would act for a player." if theirs else ""


def second_thoughts(fight_id: int, moment: str, awaited: list[Fighter]) -> Message:
    who = f"**{folded((it.name for it in awaited), 8)}** {'have' if awaited[1:] else 'has'}"
    text = f"{who} yet to act, and **Next** ends their turn too. **Done** ends only yours."
    anyway = Button("Pass anyway", address("next", fight_id, moment, "sure"), "danger")
    return Message(text, rows=[[anyway, Button("Wait", address("wait"))]], private=True)
