"""What autocomplete offers in a fight. The likeliest choice is first, with a note beside it."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from bot.refusal import Refusal
from bot.rules.effects import care
from bot.rules.effects.abilities import usable, uses_left
from bot.rules.fight import Fighter
from bot.rules.sheets.ability import USUAL_EFFECTS
from bot.rules.sheets.names import BESIDE, fold, same_as, split_number
from bot.rules.sheets.sheet import Character, Harm
from bot.rules.sheets.weapons import KNOWN_WEAPONS, Weapon
from bot.services.session.access import Access
from bot.ui.fight.targets import brief, likely_targets
from bot.ui.kit.offers import TYPED, Filled, Offer, split_list
from bot.ui.kit.text import counted

__all__ = ["Filled", "Offer"]

_OPEN_RANGE = re.compile(r"(.*\S) ([0-9]{1,9}) ?[-–] ?[0-9]{0,9}")


def _actor(access: Access, filled: Filled) -> Fighter | None:
    """Guess who will act, from the options that are filled in so far."""
    with suppress(Refusal):
        return access.own_many(filled.get("by") or filled.get("fighter")).fighters[0]
    return next(iter(access.likeliest(lambda fighter: fighter.status == "up")), None)


def _target(access: Access, filled: Filled) -> Fighter | None:
    with suppress(Refusal):
        return access.many(filled.get("target", "")).fighters[0]
    return None


def _offers(
    access: Access, fighters: Iterable[Fighter], actor: Fighter | None = None
) -> list[Offer]:
    return [(fighter.name, brief(access, fighter, actor)) for fighter in fighters]


def _with_groups(offers: list[Offer]) -> list[Offer]:
    """Insert an offer of each whole group before its first member."""
    stems = {name: stem for name, _ in offers for stem, number in [split_number(name)] if number}
    sizes, result = Counter(stems.values()), []
    for offer in offers:
        if (size := sizes.pop(stems.get(offer[0], ""), 0)) > 1:
            result.append((stems[offer[0]], f"the whole group of {size}"))
        result.append(offer)
    return result


def _with_lists(access: Access, filled: Filled, offers: list[Offer]) -> list[Offer]:
    """For an option that takes several names, add the ways to continue what is typed so far."""
    typed = filled.get(TYPED, "").strip()
    before, last = split_list(typed)
    ranges = _ranges(last, offers)
    if not before and not ranges:
        return offers
    chosen = _names(access, before)
    fresh = [
        (before + value, note)
        for value, note in (*ranges, *offers)
        if value not in chosen and fold(value) not in map(fold, before.split(","))
    ]
    # Enter picks the first suggestion, so a complete list is offered first, just as it was typed.
    whole = last.rpartition(" ")[2][-1:].isdigit() or same_as(last, (value for value, _ in offers))
    meant = _names(access, typed) if whole and BESIDE not in typed else []
    as_typed = [(typed, counted(len(meant), "fighter"))] if meant else []
    return as_typed + fresh + offers


def _names(access: Access, typed: str) -> list[str]:
    with suppress(Refusal):
        return access.many(typed).names if typed else []
    return []


def _ranges(typed: str, offers: list[Offer]) -> list[Offer]:
    """Complete a range that has been begun, such as `Orc 2-`. The longest range comes first."""
    if not (begun := _OPEN_RANGE.fullmatch(typed)):
        return []
    members = [split_number(value) for value, _ in offers]
    stem, low = same_as(begun[1], (stem for stem, _ in members)), int(begun[2])
    numbers = sorted({number for name, number in members if name == stem and number >= low})
    spans = [(f"{stem} {low}-{high}", counted(n, "fighter")) for n, high in enumerate(numbers, 1)]
    return spans[:0:-1]


def _sides(fighters: Iterable[Fighter]) -> list[Offer]:
    return [
        (side, "the whole side") for side in dict.fromkeys(fighter.side for fighter in fighters)
    ]


def _unseen(access: Access) -> list[Offer]:
    return [(fighter.name, "hidden") for fighter in access.hidden]


def targets(access: Access, filled: Filled) -> list[Offer]:
    actor = _actor(access, filled)
    standing = (
        fighter for fighter in likely_targets(access.fight, actor) if fighter.status == "up"
    )
    return _offers(access, standing, actor) + _unseen(access)


def foes(access: Access, filled: Filled) -> list[Offer]:
    """Offer single foes before groups and sides, because most attacks have one target."""
    singly, actor = targets(access, filled), _actor(access, filled)
    others = (
        fighter
        for fighter in access.fight.fighters.values()
        if not actor or fighter.side != actor.side
    )
    return _with_lists(access, filled, singly + _with_groups(singly) + _sides(others))


def helpless(access: Access, filled: Filled) -> list[Offer]:
    return _offers(
        access,
        (fighter for fighter in access.fight.fighters.values() if fighter.status == "helpless"),
    )


def _in_sight(access: Access) -> list[Offer]:
    return _offers(access, likely_targets(access.fight, None))


def anyone(access: Access, filled: Filled) -> list[Offer]:
    return _in_sight(access) + _unseen(access)


def anyone_or_group(access: Access, filled: Filled) -> list[Offer]:
    sides = _sides([*access.fight.fighters.values(), *access.hidden])
    return _with_lists(
        access, filled, _with_groups(_in_sight(access)) + sides + _with_groups(_unseen(access))
    )


def _own(access: Access) -> list[Fighter]:
    likely = access.likeliest(lambda fighter: fighter.status == "up")
    first = {fighter.id for fighter in likely}
    return likely + [
        fighter
        for fighter in likely_targets(access.fight, None)
        if access.runs(fighter) and fighter.id not in first
    ]


def own(access: Access, filled: Filled) -> list[Offer]:
    return _offers(access, _own(access)) + _unseen(access)


def own_or_group(access: Access, filled: Filled) -> list[Offer]:
    mine = _own(access)
    sides = _sides([*mine, *access.hidden]) if access.is_gm else []
    offers = _with_groups(_offers(access, mine)) + sides + _with_groups(_unseen(access))
    return _with_lists(access, filled, offers)


def allies(access: Access, filled: Filled) -> list[Offer]:
    """Offer the caller's allies, with those who look hurt first."""

    def seems_whole(fighter: Fighter) -> bool:
        unhurt = (
            not (fighter.harm.hp or fighter.harm.wounds)
            if access.is_veiled(fighter)
            else fighter.harm == Harm()
        )
        return fighter.status == "up" and unhurt and not fighter.staggered

    friends = sorted(filter(access.is_ally, access.fight.fighters.values()), key=seems_whole)
    singly = _offers(access, friends) + _unseen(access)
    return _with_lists(access, filled, singly + _with_groups(singly) + _sides(friends))


def masters(access: Access, filled: Filled) -> list[Offer]:
    free = _offers(
        access, (fighter for fighter in access.fight.fighters.values() if not fighter.master)
    )
    free += [(fighter.name, "hidden") for fighter in access.hidden if not fighter.master]
    return [*free, ("none", "no master")] if "fighter" in filled else free


def sides(access: Access, filled: Filled) -> list[Offer]:
    return [
        (side, "")
        for side in (
            *access.fight.sides,
            *(fighter.side for fighter in access.hidden),
            "party",
            "foes",
        )
    ]


def areas(access: Access, filled: Filled) -> list[Offer]:
    there = Counter(
        fighter.area for fighter in access.fight.fighters.values() if fighter.status == "up"
    )
    actor = _actor(access, filled)
    known = sorted(access.fight.known_areas, key=lambda area: bool(actor and actor.area == area))
    known += [fighter.area for fighter in access.hidden]
    return [(area, f"{there[area] or 'nobody'} there") for area in known]


def weapons(access: Access, filled: Filled) -> list[Offer]:
    actor = _actor(access, filled)
    if actor is None:
        return []
    notes = {actor.sheet.weapon: "in hand"} | dict.fromkeys(actor.dropped, "dropped")
    notes |= dict.fromkeys(actor.harm.weapons, "broken")
    return [
        (name, notes.get(name) or _traits(weapon)) for name, weapon in actor.sheet.arsenal.items()
    ]


def known_weapons() -> list[Offer]:
    return [(name, _traits(weapon)) for name, weapon in KNOWN_WEAPONS.items()]


def _traits(weapon: Weapon) -> str:
    return f"{weapon.damage}, {weapon.reach}, {weapon.size}"


def pieces(access: Access, filled: Filled) -> list[Offer]:
    target = _target(access, filled)
    if target is None or access.is_veiled(target):
        return []
    return pieces_of(target)


def pieces_of(character: Character) -> list[Offer]:
    worst_first = sorted(care.pieces(character).items(), key=lambda piece: not piece[1])
    return [(name, "broken" if broken else "whole") for name, broken in worst_first]


def conditions(access: Access, filled: Filled) -> list[Offer]:
    target = _target(access, filled)
    held = [(name, "has it now") for name in (target.conditions if target else ())]
    acting = [(name, effect.replace("-", " ")) for name, effect in USUAL_EFFECTS.items()]
    return held + acting + [(name, "") for name in ("hurt", "prone", "blinded", "poisoned")]


def abilities(access: Access, filled: Filled) -> list[Offer]:
    actor = _actor(access, filled)
    able = access.likeliest(lambda fighter: fighter.status == "up" and bool(usable(fighter)))
    owners = [actor] if actor and filled.get("by") else able + access.hidden
    return [
        (
            ability.name,
            owner.name + (f", {left} left" if (left := uses_left(owner, ability)) else ""),
        )
        for owner in owners
        for ability in usable(owner)
    ]


def asking_abilities(access: Access, filled: Filled) -> list[Offer]:
    """Offer the abilities that ask their owner before they take effect."""
    actor = _actor(access, filled)
    return [(ability.name, "") for ability in actor.sheet.abilities if ability.may] if actor else []


def hidden(access: Access, filled: Filled) -> list[Offer]:
    return _with_lists(access, filled, _with_groups(_unseen(access)) + _sides(access.hidden))


def answers(access: Access, filled: Filled) -> list[Offer]:
    question = access.fight.question
    return [(choice, "") for choice in question.choices] if question else []
