"""What autocomplete offers for a fight: the likely choice first, with its state beside it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress

from bot.refusal import Refusal
from bot.rules import care
from bot.rules.effects.abilities import usable, uses_left
from bot.rules.fight import Fighter
from bot.rules.sheets.ability import USUAL_EFFECTS
from bot.rules.sheets.names import BESIDE, fold, split_number
from bot.rules.sheets.sheet import Character, Harm
from bot.rules.sheets.weapons import KNOWN_WEAPONS, Weapon
from bot.services.seat import Seat
from bot.ui.narration import Voice
from bot.ui.pickers import brief, likely_targets
from bot.ui.text import clip

Offer = tuple[str, str]
"""A value, and what to show beside it."""
Filled = Mapping[str, str]
"""The command's other options so far."""

MOST = 25


def narrow(offers: Iterable[Offer], typed: str) -> list[tuple[str, str]]:
    """The labels and values that match what is typed, those that begin with it first."""
    wanted, seen = fold(typed), dict[str, str]()
    for value, beside in offers:
        seen.setdefault(value, beside)
    matching = [value for value in seen if wanted in fold(value) and 0 < len(value) <= 100]
    matching.sort(key=lambda value: not fold(value).startswith(wanted))
    return [
        (clip(f"{value}{BESIDE}{seen[value]}" if seen[value] else value, 100), value)
        for value in matching[:MOST]
    ]


def _actor(seat: Seat, filled: Filled) -> Fighter | None:
    with suppress(Refusal):
        return seat.own_many(filled.get("by") or filled.get("fighter")).fighters[0]
    return next(iter(seat.likeliest(lambda fighter: fighter.status == "up")), None)


def _target(seat: Seat, filled: Filled) -> Fighter | None:
    with suppress(Refusal):
        return seat.one(filled.get("target", ""))
    return None


def _offers(seat: Seat, fighters: Iterable[Fighter], actor: Fighter | None = None) -> list[Offer]:
    return [(fighter.name, brief(seat, fighter, actor)) for fighter in fighters]


def _with_groups(offers: list[Offer]) -> list[Offer]:
    stems = {name: stem for name, _ in offers for stem, number in [split_number(name)] if number}
    sizes, result = Counter(stems.values()), []
    for offer in offers:
        if (size := sizes.pop(stems.get(offer[0], ""), 0)) > 1:
            result.append((stems[offer[0]], f"the whole group of {size}"))
        result.append(offer)
    return result


def targets(seat: Seat, filled: Filled) -> list[Offer]:
    actor = _actor(seat, filled)
    return _offers(seat, (f for f in likely_targets(seat.fight, actor) if f.status == "up"), actor)


def helpless(seat: Seat, filled: Filled) -> list[Offer]:
    return _offers(seat, (f for f in seat.fight.fighters.values() if f.status == "helpless"))


def anyone(seat: Seat, filled: Filled) -> list[Offer]:
    return _offers(seat, likely_targets(seat.fight, None))


def anyone_or_group(seat: Seat, filled: Filled) -> list[Offer]:
    sides = [(side, "the whole side") for side in seat.fight.sides]
    return _with_groups(anyone(seat, filled)) + sides + hidden(seat, filled)


def own(seat: Seat, filled: Filled) -> list[Offer]:
    likely = seat.likeliest(lambda fighter: fighter.status == "up")
    rest = [f for f in likely_targets(seat.fight, None) if seat.runs(f) and f not in likely]
    return _offers(seat, likely + rest)


def own_or_group(seat: Seat, filled: Filled) -> list[Offer]:
    return _with_groups(own(seat, filled)) + hidden(seat, filled)


def allies(seat: Seat, filled: Filled) -> list[Offer]:
    fighters = seat.fight.fighters.values()
    sides = {fighter.side for fighter in fighters if seat.runs(fighter)}
    friends = [fighter for fighter in fighters if fighter.side in sides]
    friends.sort(key=lambda f: f.status == "up" and f.harm == Harm() and not f.staggered)
    return _offers(seat, friends)


def masters(seat: Seat, filled: Filled) -> list[Offer]:
    free = _offers(seat, (f for f in seat.fight.fighters.values() if not f.master))
    return free + [("none", "no master")] * ("fighter" in filled)


def sides(seat: Seat, filled: Filled) -> list[Offer]:
    return [
        (side, "")
        for side in (*seat.fight.sides, *(it.side for it in seat.hidden), "party", "foes")
    ]


def areas(seat: Seat, filled: Filled) -> list[Offer]:
    there = Counter(f.area for f in seat.fight.fighters.values() if f.status == "up")
    actor = _actor(seat, filled)
    known = sorted(seat.fight.known_areas, key=lambda area: bool(actor and actor.area == area))
    return [(area, f"{there[area] or 'nobody'} there") for area in known]


def weapons(seat: Seat, filled: Filled) -> list[Offer]:
    actor = _actor(seat, filled)
    if actor is None:
        return []
    notes = {actor.sheet.weapon: "in hand"} | dict.fromkeys(actor.dropped, "dropped")
    notes |= dict.fromkeys(actor.harm.weapons, "broken")
    return [(name, notes.get(name) or _traits(it)) for name, it in actor.sheet.arsenal.items()]


def known_weapons() -> list[Offer]:
    return [(name, _traits(weapon)) for name, weapon in KNOWN_WEAPONS.items()]


def _traits(weapon: Weapon) -> str:
    return f"{weapon.damage}, {weapon.reach}, {weapon.size}"


def pieces(seat: Seat, filled: Filled) -> list[Offer]:
    target = _target(seat, filled)
    if target is None or Voice(seat.fight, for_gm=seat.is_gm).veils(target.name):
        return []
    return pieces_of(target)


def pieces_of(character: Character) -> list[Offer]:
    worst_first = sorted(care.pieces(character).items(), key=lambda piece: not piece[1])
    return [(name, "broken" if broken else "whole") for name, broken in worst_first]


def conditions(seat: Seat, filled: Filled) -> list[Offer]:
    target = _target(seat, filled)
    held = [(name, "has it now") for name in (target.conditions if target else ())]
    acting = [(name, effect.replace("-", " ")) for name, effect in USUAL_EFFECTS.items()]
    return held + acting + [(name, "") for name in ("hurt", "prone", "blinded", "poisoned")]


def abilities(seat: Seat, filled: Filled) -> list[Offer]:
    actor = _actor(seat, filled)
    owners = [actor] if actor and filled.get("by") else seat.likeliest(lambda it: bool(usable(it)))
    return [
        (it.name, owner.name + (f", {left} left" if (left := uses_left(owner, it)) else ""))
        for owner in owners
        for it in usable(owner)
    ]


def asking_abilities(seat: Seat, filled: Filled) -> list[Offer]:
    actor = _actor(seat, filled)
    return [(it.name, "") for it in actor.sheet.abilities if it.may] if actor else []


def hidden(seat: Seat, filled: Filled) -> list[Offer]:
    return _with_groups([(fighter.name, "hidden") for fighter in seat.hidden])


def answers(seat: Seat, filled: Filled) -> list[Offer]:
    question = seat.fight.question
    return [(choice, "") for choice in question.choices] if question else []
