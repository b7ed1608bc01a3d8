"""Several attacks in one turn, and their one exact spelling: `2 x claw (1d3), 1 x bite (1d6)`.

A size follows the bracket where it is not the one that the weapon and the damage suggest.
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


def swing(weapon: Weapon, damage: str, size: Size | None = None) -> Weapon:
    """One attack of a routine, with this weapon."""
    usual = weapon.size if damage == weapon.damage else size_by(damage)
    return replace(weapon, damage=damage, size=size or usual)


def follow(routine: Sequence[Weapon], name: str, traits: Mapping[str, Any]) -> list[Weapon]:
    """The routine once the weapon of that name has these traits."""
    return [replace(attack, **traits) if attack.name == name else attack for attack in routine]


def spell_routine(routine: Sequence[Weapon], weapons: Sequence[Weapon] = ()) -> str:
    """Sizes are spelled only if `weapons` is given. A nameless attack is the weapon in hand's."""
    by_name = {weapon.name: weapon for weapon in weapons}
    parts = []
    for attack, alike in groupby(routine):
        weapon = by_name.get(attack.name)
        size = attack.size if weapon and swing(weapon, attack.damage).size != attack.size else ""
        words = (f"{len(list(alike))} x", attack.name, f"({compact(attack.damage)})", size)
        parts.append(" ".join(filter(None, words)))
    return ", ".join(parts)


def compact(damage: str) -> str:
    """`1d4+1`, as stat lines write it."""
    dice, mark, comment = damage.partition(" # ")
    return re.sub(r" ([-+]) (?![^[]*\])", r"\1", dice) + mark + comment


def split_routine(text: str, names: Sequence[str]) -> list[tuple[str, str, Size | None]]:
    """Each attack's name, damage and size. Known `names` may hold brackets and commas."""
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
