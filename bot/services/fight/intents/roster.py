"""Turns commands that change a fight's fighters, GMs and settings into actions for the rules."""

from collections.abc import Mapping

from bot.importers.stat_lines.command_options import read_character, read_sheet
from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.field import naming
from bot.rules.questions import KINDS, standing_key
from bot.rules.sheets.names import checked, fighters_name, find, fold, same_as
from bot.services.fight.hints import never_read_hints
from bot.services.session.access import Access


def reveal(access: Access, fighter: str | None) -> actions.Reveal:
    access.require_gm("reveal anyone")
    if not access.hidden:
        raise Refusal("Nobody is hidden. /fight add hidden:true adds an ambush.")
    meant = naming.several(fighter, access.hidden).fighters if fighter else access.hidden
    return actions.Reveal([hidden.name for hidden in meant])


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
    first = named.fighters[0]
    if first.owner is not None and not first.master:
        reading = read_character(options, first.sheet)
    else:
        reading = read_sheet(options, first.sheet.arsenal)
    system = reading.options.get("system") or access.fight.system_of(first)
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


def policy(
    access: Access, fighter: str | None, answers: dict[str, str], ability: str | None = None
) -> actions.SetPolicy:
    """Set standing answers. `ability` limits the "ability" answer to the one of that name."""
    for kind in answers:
        if KINDS[kind].gm_only:
            access.require_gm("answer for a cost" if kind == "cost" else f"answer for {kind}")
    fighters, answers = access.own_many(fighter, "fighter"), dict(answers)
    if standing := answers.pop("ability", None):
        owned = (each for owner in fighters.fighters for each in owner.sheet.abilities)
        asking = list(dict.fromkeys(each.name for each in owned if each.may))
        if not asking:
            raise Refusal(
                f"No ability of {fighters.names[0]}'s asks first, so none needs an answer."
            )
        meant = [find(ability, asking, "ability that asks first")] if ability else asking
        answers |= {standing_key("ability", name): standing for name in meant}
    elif ability:
        raise Refusal("Give the answer too, as in ability:yes.")
    return actions.SetPolicy(fighters.names, answers)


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
