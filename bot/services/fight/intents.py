"""From what a member typed to an action: names are resolved and permissions checked here.

Whether the action is legal is for the rules to say, when its turn comes.
"""

from collections.abc import Mapping
from typing import Literal

from bot.importers import read_sheet
from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.effects import conditions
from bot.rules.field import naming
from bot.rules.fight import IN_PLAY, Fighter
from bot.rules.questions import KINDS, standing_key
from bot.rules.sheets.ability import Effect, Save
from bot.rules.sheets.names import UnknownName, checked, fighters_name, find, fold, same_as
from bot.rules.sheets.options import read_amount
from bot.rules.systems import SYSTEMS
from bot.services.fight.hints import never_read_hints
from bot.services.session.access import Access


def attack(
    seat: Access,
    target: str,
    by: str | None = None,
    weapon: str | None = None,
    bonus: int = 0,
    position: bool = False,
    sunder: str | None = None,
) -> actions.Attack:
    first, *more = (fighter.name for fighter in seat.many(target).fighters)
    attackers = seat.own_many(by)
    weapon = weapon and _weapon(attackers.fighters, weapon)
    return actions.Attack(
        attackers.names, first, weapon, bonus, position, sunder, more, attackers.grouped
    )


def _weapon(fighters: list[Fighter], typed: str) -> str:
    names = list({name: None for fighter in fighters for name in fighter.sheet.arsenal})
    try:
        return find(typed, names, f"weapon of {fighters[0].name}'s", by_word=True)
    except UnknownName as unknown:
        raise Refusal(f"{unknown} /fight edit weapon: gives them another.") from None


def hit(
    access: Access,
    target: str,
    by: str | None,
    damage: str | None,
    kind: actions.Kind | None,
    save: str | None = None,
    saved: Literal["half", "none"] | None = None,
    once: bool = False,
    pierce: bool = False,
    condition: str | None = None,
    turns: int | None = None,
) -> actions.Hit:
    access.require_gm("use /hit")
    if not by and not damage and not condition:
        raise Refusal("A hit needs a source. Give by: for a fighter's weapon, or damage:.")
    if saved and not save:
        raise Refusal("saved: says what a save does, so it needs save: too.")
    if turns and not condition:
        raise Refusal("turns: says how long a condition lasts, so it needs condition: too.")
    return actions.Hit(
        access.many(target).names,
        by and access.one(by).name,
        damage and read_amount(damage).text,
        kind,
        _save(save) if save else None,
        saved or "half",
        once,
        pierce,
        condition and checked(condition, "A condition"),
        turns,
    )


def _save(typed: str) -> Save:
    return "death" if typed == "poison" else typed  # type: ignore[return-value]


def save(access: Access, target: str | None, against: str, bonus: int) -> actions.RollSave:
    named = access.own_many(target, "target")
    able = [
        it.name for it in named.fighters if it.status in IN_PLAY or it.name not in named.grouped
    ]
    return actions.RollSave(
        [it for it in named.names if it in able] or named.names, _save(against), bonus
    )


def use(access: Access, ability: str, target: str | None, by: str | None) -> actions.Use:
    owner = access.own(by) if by else _user_of(access, ability)
    held = {it.name: it for it in owner.sheet.abilities}
    if not held:
        raise Refusal(f"{owner.name} has no abilities. /ability give gives them one.")
    meant = held[find(ability, list(held), f"ability of {owner.name}'s", by_word=True)]
    return actions.Use(owner.name, meant.name, access.many(target).names if target else [])


def _user_of(access: Access, ability: str) -> Fighter:
    """The only one of the caller's who has it, or else their usual fighter."""
    holders = access.likeliest(
        lambda it: (
            it.status == "up" and bool(same_as(ability, (a.name for a in it.sheet.abilities)))
        )
    )
    mine = [
        it
        for it in holders
        if access.caller.user_id in (access.fight.players(it) or [access.caller.user_id])
    ]
    return mine[0] if len(mine) == 1 else access.own(None)


def breath(access: Access, by: str | None) -> actions.Breath:
    return actions.Breath(access.own(by).name)


def aid(access: Access, target: str, by: str | None) -> actions.Aid:
    return actions.Aid(*_pair(access, target, by))


def execute(access: Access, target: str, by: str | None) -> actions.Execute:
    return actions.Execute(*_pair(access, target, by))


def engage(access: Access, target: str, by: str | None) -> actions.Engage:
    return actions.Engage(*_pair(access, target, by))


def _pair(access: Access, target: str, by: str | None) -> tuple[str, str]:
    other = access.one(target)
    return access.own(by).name, other.name


def move(access: Access, area: str, fighter: str | None, alone: bool) -> actions.Move:
    movers = access.own_many(fighter, "fighter")
    return actions.Move(movers.names, checked(area, "An area's name"), alone, movers.grouped)


def disengage(access: Access, by: str | None) -> actions.Disengage:
    return actions.Disengage(access.own(by).name)


def hold(access: Access, by: str | None) -> actions.Hold:
    return actions.Hold(access.own(by).name)


def equip(access: Access, weapon: str, by: str | None) -> actions.Equip:
    fighter = access.own(by)
    return actions.Equip(fighter.name, _weapon([fighter], weapon))


def heal(access: Access, target: str, amount: str | None, debility: str | None) -> actions.Heal:
    names = _allies(access, target, looking_closely=bool(debility))
    return actions.Heal(names, amount and plain_amount(amount, "Healing"), debility)


def plain_amount(typed: str, what: str) -> str:
    amount = read_amount(typed)
    if amount.uses_stats:
        raise Refusal(f"{what} cannot tell whose stat you mean. Write the number instead.")
    return amount.text


def _allies(access: Access, typed: str, *, looking_closely: bool) -> list[str]:
    return [
        access.require_ally(fighter, looking_closely=looking_closely).name
        for fighter in access.several(typed)
    ]


def repair(
    access: Access, target: str, piece: str | None, amount: int | None = None
) -> actions.Repair:
    first, *more = _allies(access, target, looking_closely=True)
    return actions.Repair(first, piece and checked(piece), amount, more)


def condition(
    access: Access,
    target: str,
    name: str,
    rounds: int | None,
    remove: bool,
    turns: int | None = None,
    damage: str | None = None,
    attack: int = 0,
    ac: int = 0,
    effect: Effect | None = None,
    lasting: bool = False,
) -> actions.SetCondition:
    name, fighters = checked(name, "A condition"), access.several(target)
    foes = [fighter.name for fighter in fighters if not access.is_ally(fighter)]
    acts = bool(damage or attack or ac or effect not in (None, "none") or lasting)
    if foes and not any(map(access.runs, access.fight.fighters.values())):
        raise Refusal("You have no fighter in this fight. Use /join first.")
    if foes and acts:
        raise Refusal(
            f"On a foe such as {foes[0]}, only a GM or an ability gives a condition its effects. "
            "Leave them out to set a plain mark."
        )
    if rounds and turns:
        raise Refusal("Give turns or rounds, not both. Most conditions want turns.")
    if remove and (acts or rounds or turns):
        raise Refusal("remove:true takes the whole condition off. Leave the other options out.")
    usual = conditions.usual(name)
    return actions.SetCondition(
        fighters[0].name,
        name,
        rounds,
        remove,
        [fighter.name for fighter in fighters[1:]],
        turns,
        damage and plain_amount(damage, "A condition's damage"),
        attack,
        ac,
        effect or usual.effect,
        usual.wakes,
        lasting,
        foes,
    )


def next_turn(
    access: Access, moment: str | None = None, surprise: str | None = None
) -> actions.Next:
    """`moment` is the turn that a button was made to pass."""
    fight = access.fight
    if moment not in (None, fight.moment):
        raise Refusal("That turn has already been passed, so nothing changed.")
    if surprise:
        access.require_gm("spring a surprise")
        sides = list(dict.fromkeys([*fight.sides, *(it.side for it in access.hidden)]))
        return actions.Next(moment, find(surprise, sides, "side"))
    if access.is_gm or not fight.round:
        if SYSTEMS[fight.system].has_rounds:
            access.require_gm("start round 1")
        return actions.Next(moment)
    # Where the NPCs play themselves, nobody waits for the GM to set them going again.
    unattended = fight.rules.npcs == "auto" and not fight.waited_for
    mine = [fighter for fighter in fight.fighters.values() if access.runs(fighter)]
    if not any(unattended or fight.turn in (it.side, it.id) for it in mine):
        raise Refusal(
            f"It is the turn of {fight.turn_name(fight.turn) or 'someone else'}. Only a GM, or a "
            "player whose turn it is, can pass it."
        )
    return actions.Next(fight.moment)


def done(access: Access, by: str | None) -> actions.Done:
    """Without `by`: the caller's fighter with their minions, or else all of theirs who are left."""
    if by:
        return actions.Done(access.own_group(by))
    fight, me = access.fight, access.caller.user_id
    awaited = [it for it in fight.waited_for if me in fight.players(it)]
    if not awaited and access.is_gm:
        awaited = [it for it in fight.waited_for if not fight.players(it)]
    if not awaited or sum(it.owner == me for it in awaited) > 1:
        fighter = access.own(None)
        if me not in (fight.players(fighter) or [me]):
            raise Refusal(
                f"{fighter.name} is a player's. To spend their turn, add by: with the name."
            )
        awaited = [fighter, *(it for it in awaited if it.master == fighter.id)]
    return actions.Done([fighter.name for fighter in awaited])


def auto(
    access: Access,
    by: str | None = None,
    tactics: Literal["spread", "weakest", "random"] = "spread",
    passes: bool = True,
    moment: str | None = None,
) -> actions.Auto:
    if not by:
        access.require_gm("play the NPCs' turn")
        return actions.Auto([], tactics, passes, only_at=moment)
    if tactics == "weakest" and access.secrets_apply:
        raise Refusal("Who is weakest is one of this fight's secrets. Choose other tactics.")
    npcs = access.own_many(by)
    # A PC's minions play only when they are meant, which a side's name does not show.
    if same_as(by, access.fight.sides) and access.is_gm:
        npcs.fighters = [
            it for it in npcs.fighters if not access.fight.players(it)
        ] or npcs.fighters
    return actions.Auto(npcs.names, tactics, passes, npcs.grouped, moment)


def morale(access: Access, target: str, bonus: int) -> actions.CheckMorale:
    access.require_gm("check morale")
    return actions.CheckMorale(access.many(target).names, bonus)


def flee(access: Access, by: str | None, surrender: bool) -> actions.Flee:
    quitters = access.own_many(by)
    return actions.Flee(quitters.names, surrender, quitters.grouped)


def reveal(access: Access, fighter: str | None) -> actions.Reveal:
    access.require_gm("reveal anyone")
    if not access.hidden:
        raise Refusal("Nobody is hidden. /fight add hidden:true adds an ambush.")
    meant = naming.several(fighter, access.hidden).fighters if fighter else access.hidden
    return actions.Reveal([it.name for it in meant])


def policy(
    access: Access, fighter: str | None, answers: dict[str, str], ability: str | None = None
) -> actions.SetPolicy:
    """`ability` says which one the answer to that question is for; without it, all that ask."""
    for kind in answers:
        if KINDS[kind].gm_only:
            access.require_gm("answer for a cost" if kind == "cost" else f"answer for {kind}")
    fighters, answers = access.own_many(fighter, "fighter"), dict(answers)
    if standing := answers.pop("ability", None):
        asking = list({a.name: 0 for it in fighters.fighters for a in it.sheet.abilities if a.may})
        if not asking:
            raise Refusal(
                f"No ability of {fighters.names[0]}'s asks first, so none needs an answer."
            )
        meant = [find(ability, asking, "ability that asks first")] if ability else asking
        answers |= {standing_key("ability", name): standing for name in meant}
    elif ability:
        raise Refusal("Give the answer too, as in ability:yes.")
    return actions.SetPolicy(fighters.names, answers)


def edit(
    access: Access,
    fighter: str,
    options: Mapping[str, object],
    name: str | None,
    side: str | None,
    area: str | None,
    master: str | None,
    owner: int | None,
    owners_name: str = "",
) -> actions.Edit:
    named = access.own_many(fighter)
    reading = read_sheet(options, named.fighters[0].sheet.arsenal)
    system = reading.options.get("system") or access.fight.system_of(named.fighters[0])
    access.notes += reading.notes + never_read_hints(access.fight, str(system), options)
    if master or owner:
        access.require_gm("change an owner or a master")
    if master:
        frees = fold(master) in ("none", "no", "nobody") and not same_as(master, access.fight.names)
        master = "" if frees else access.one(master).name
    return actions.Edit(
        named.names,
        reading.options,
        name and fighters_name(name),
        side and checked(side, "A side's name"),
        area and checked(area, "An area's name"),
        master,
        owner,
        naming.name_hash(owners_name),
    )


def remove(access: Access, fighter: str) -> actions.Remove:
    return actions.Remove(access.own_group(fighter))


def house_rules(access: Access, rules: dict[str, str]) -> actions.SetRules:
    access.require_gm("set house rules")
    access.fight.rules.but(rules)
    return actions.SetRules(rules)


def gm(access: Access, member: int, remove: bool) -> actions.SetGm:
    fighters = access.fight.fighters.values()
    playing = any(map(access.runs, fighters)) or not any(fighter.owner for fighter in fighters)
    if any(access.fight.gms) or not playing:
        access.require_gm("add or remove GMs")
    return actions.SetGm(member, remove)
