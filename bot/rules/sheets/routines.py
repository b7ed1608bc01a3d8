"""Reads and writes a routine, which is several attacks in one turn.

A routine has one exact spelling: `2 x claw (1d3), 1 x bite (1d6)`. An attack's size follows its
bracket only if it differs from the size that the weapon and the damage suggest.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, cast

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules.sheets.amounts import read_amount, size_by
from bot.rules.sheets.names import checked
from bot.rules.sheets.weapons import NO_DAMAGE, Size, Weapon

MOST_ATTACKS = 20

_COUNT = re.compile(r"([0-9]{1,3}) x ")
_DAMAGE = re.compile(r" ?\((.+?)\)(?: (raw|serious|big))?(?:, (?=[0-9]{1,3} x )|$)")


def routine_attack(weapon: Weapon, damage: str, size: Size | None = None) -> Weapon:
    """Return one attack of a routine, made with this weapon."""
    usual = weapon.size if damage == weapon.damage else size_by(damage)
    return replace(weapon, damage=damage, size=size or usual)


def with_traits(routine: Sequence[Weapon], name: str, traits: Mapping[str, Any]) -> list[Weapon]:
    """Return the routine with these traits set on each attack by the weapon `name`."""
    return [replace(attack, **traits) if attack.name == name else attack for attack in routine]


def spell_routine(routine: Sequence[Weapon], weapons: Sequence[Weapon] = ()) -> str:
    """Write a routine as text, with sizes only if `weapons` is given.

    An attack that has no name is made with the weapon in hand.
    """
    by_name = {weapon.name: weapon for weapon in weapons}
    parts = []
    for attack, alike in groupby(routine):
        weapon = by_name.get(attack.name)
        size = (
            attack.size
            if weapon and routine_attack(weapon, attack.damage).size != attack.size
            else ""
        )
        words = (f"{len(list(alike))} x", attack.name, f"({compact(attack.damage)})", size)
        parts.append(" ".join(filter(None, words)))
    return ", ".join(parts)


def compact(damage: str) -> str:
    """Remove the spaces around + and -, so that `1d4 + 1` becomes `1d4+1`."""
    dice, mark, comment = damage.partition(" # ")
    return re.sub(r" ([-+]) (?![^[]*\])", r"\1", dice) + mark + comment


def split_routine(text: str, names: Sequence[str]) -> list[tuple[str, str, Size | None]]:
    """Return each attack's name, damage and size.

    `names` are the weapons that the sheet has. Only those names may hold brackets or commas.
    """
    attacks: list[tuple[str, str, Size | None]] = []
    at = 0
    while at < len(text):
        count = _COUNT.match(text, at)
        at = count.end() if count else at
        known = (name for name in names if text.startswith(f"{name} (", at))
        name = max(known, key=len, default=text[at:].partition("(")[0].rstrip())
        rest = _DAMAGE.match(text, at + len(name))
        if not count or not rest:
            raise Refusal(
                f"“{text[:60]}” is not a routine. Write it as 2 x claw (1d3), 1 x bite (1d6)."
            )
        damage = NO_DAMAGE if rest[1] == NO_DAMAGE else read_amount(rest[1]).text
        attack = name and checked(name, "A weapon's name"), damage, cast(Size | None, rest[2])
        attacks += [attack] * int(count[1])
        require_short(len(attacks))
        at = rest.end()
    return attacks


def require_short(attacks: int) -> None:
    if attacks > MOST_ATTACKS:
        raise Refusal(f"A routine has at most {MOST_ATTACKS} attacks. Give fewer.")
