"""What people fight with."""

from typing import Literal

from msgspec import Struct

from bot.rules.sheets.names import fold

Reach = Literal["melee", "ranged", "unarmed"]
Size = Literal["raw", "serious", "big"]

NO_DAMAGE = "none"
"""The damage of a gaze or the like, which rolls to hit and deals nothing."""


class Weapon(Struct, frozen=True, omit_defaults=True):
    name: str
    reach: Reach = "melee"
    damage: str = "1d6"
    size: Size = "serious"
    proficient: bool = False
    bonus: int = 0
    """Added to the sheet's `attack`, for a monster whose attacks differ in it."""


FISTS = Weapon("fists", "unarmed", "1d2", "raw")

KNOWN_WEAPONS = {
    weapon.name: weapon
    for weapon in (
        Weapon("sword"),
        Weapon("axe"),
        Weapon("spear"),
        Weapon("mace"),
        Weapon("dagger", damage="1d4"),
        Weapon("bow", "ranged"),
        Weapon("sling", "ranged", "1d4", "raw"),
        Weapon("greatsword", damage="1d10", size="big"),
        Weapon("greataxe", damage="1d10", size="big"),
        Weapon("polearm", damage="1d10", size="big"),
        Weapon("whip", damage="1d2", size="raw"),
        FISTS,
        Weapon("fangs", "unarmed"),
        Weapon("troll punch", "unarmed", "1d10", "big"),
    )
}


def weapon_called(name: str) -> Weapon:
    return KNOWN_WEAPONS.get(fold(name)) or Weapon(name)
