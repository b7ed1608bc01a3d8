"""A fighter's numbers, and the harm that outlasts a fight.

Stored documents leave out whatever is at its default, here and in `fight`. To change a default
is therefore to change the format.
"""

from typing import Literal, TypeAlias

from msgspec import Struct, field

from bot.dice import STATS
from bot.rules.sheets.ability import Ability, Condition, Save
from bot.rules.sheets.weapons import FISTS, Weapon

Class = Literal["fighter", "cleric", "thief", "magic-user", "none"]
Armor = Literal["none", "light", "heavy", "trollskin"]
SystemName = Literal["stagger", "hp", "armor"]

Value: TypeAlias = bool | int | str
Options: TypeAlias = dict[str, Value]
"""Sheet options by name, each already read and checked."""

ARMOR_DICE: dict[Armor, int] = {"none": 0, "light": 1, "heavy": 2, "trollskin": 3}


class Sheet(Struct, omit_defaults=True, forbid_unknown_fields=True):
    class_: Class = field(default="none", name="class")
    hd: int = 6
    hp: int = 6
    ac: int = 12
    attack: int = 0
    save: int = 16
    """Against breath, and against all that `saves` leaves out."""
    arts: int = 0
    weapon: str = "fists"
    """The name of the one in hand."""
    weapons: list[Weapon] = []
    shield: bool = False
    armor: Armor = "none"
    resilience: int = 0
    wounds: int = 1
    stats: dict[str, int] = {}
    system: SystemName | None = None
    """How they are harmed, where that differs from the fight's way."""
    saves: dict[Save, int] = {}
    """Never has `breath`."""
    morale: int | None = None
    hit_dice: str | None = None
    """What rolls their hit points, such as `4d8+1`."""
    routine: list[Weapon] = []
    """One entry for each attack, in order. Each has the name of one of `weapons`."""
    abilities: list[Ability] = []
    notes: str = ""
    """For whoever runs them. No rule reads these."""

    def save_against(self, save: Save) -> int:
        return self.saves.get(save, self.save)

    @property
    def in_hand(self) -> Weapon:
        for weapon in self.weapons:
            if weapon.name == self.weapon:
                return weapon
        return FISTS

    @property
    def arsenal(self) -> dict[str, Weapon]:
        """Every weapon by name. Everyone has fists."""
        weapons = {weapon.name: weapon for weapon in self.weapons}
        weapons.setdefault(FISTS.name, FISTS)
        return weapons


class Harm(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What is lost or broken."""

    hp: int = 0
    wounds: int = 0
    debilities: dict[str, int] = {}
    shield: bool = False
    armor: int = 0
    resilience: int = 0
    weapons: list[str] = []
    used: dict[str, int] = {}
    """How often each ability with `uses` has been used since the last rest."""


class Character(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A sheet as its harm leaves it, in a fight or between two."""

    name: str
    sheet: Sheet
    harm: Harm = field(default_factory=Harm)
    conditions: dict[str, Condition] = {}
    """Between fights, only the lasting ones."""
    standing_answers: dict[str, str] = {}

    @property
    def hp(self) -> int:
        return self.sheet.hp - self.harm.hp

    @property
    def wounds(self) -> int:
        return self.sheet.wounds - self.harm.wounds

    @property
    def ac(self) -> int:
        return self.sheet.ac - self.harm.shield

    @property
    def shield_dice(self) -> int:
        return self.sheet.shield - self.harm.shield

    @property
    def armor_dice(self) -> int:
        return ARMOR_DICE[self.sheet.armor] - self.harm.armor

    @property
    def resilience_dice(self) -> int:
        return self.sheet.resilience - self.harm.resilience

    @property
    def unbroken_dice(self) -> int:
        sheet, harm = self.sheet, self.harm
        whole = sheet.shield + ARMOR_DICE[sheet.armor] + sheet.resilience
        return whole - harm.shield - harm.armor - harm.resilience

    @property
    def stats(self) -> dict[str, int]:
        return {name: self.stat(name) for name in STATS}

    def stat(self, name: str) -> int:
        return self.sheet.stats.get(name, 0) - self.harm.debilities.get(name, 0)

    def bear(self, harm: Harm) -> None:
        """Take on as much of this harm as the sheet has to lose."""
        sheet = self.sheet
        self.harm = Harm(
            min(harm.hp, sheet.hp),
            min(harm.wounds, sheet.wounds),
            dict(harm.debilities),
            harm.shield and sheet.shield,
            min(harm.armor, ARMOR_DICE[sheet.armor]),
            min(harm.resilience, sheet.resilience),
            [name for name in harm.weapons if name in sheet.arsenal],
            {it.name: harm.used[it.name] for it in sheet.abilities if it.name in harm.used},
        )
