"""A fighter's numbers, and the harm that lasts after a fight.

To add a field, add one attribute to `Sheet` and annotate it with a `Field`. Options, stat lines,
files, a fighter's JSON and the card all follow that declaration.

Stored documents leave out each value that equals its default, so a default must never change.
"""

from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import Struct, field
from msgspec.structs import fields

from bot.dice import STATS
from bot.rules.personal import BELONGING
from bot.rules.sheets.ability import SAVES, TECHNIQUES, Ability, Condition, Save
from bot.rules.sheets.amounts import read_amount, read_hit_dice
from bot.rules.sheets.classes import Class, read_class
from bot.rules.sheets.fields import (
    Choice,
    Die,
    Field,
    NamedNumbers,
    NamedRolls,
    Number,
    Parsed,
    Text,
    Words,
    YesNo,
)
from bot.rules.sheets.goods import MOST_OF_ONE
from bot.rules.sheets.goods_text import GearList
from bot.rules.sheets.weapons import FISTS, LONGEST_RIDER, NO_DAMAGE, Reach, Size, Weapon

Armor = Literal["none", "light", "heavy", "trollskin"]
SystemName = Literal["stagger", "hp", "armor"]

Options: TypeAlias = dict[str, Any]
"""The values of sheet fields by name. Each has already been read and checked."""

ARMOR_DICE: dict[Armor, int] = {"none": 0, "light": 1, "heavy": 2, "trollskin": 3}
LONGEST_NOTES = 1000
MOST_SKILLS = 25
MOST_XP = 99_999_999

# Each of these tables declares several fields that share one attribute of the sheet.
WEAPON_FIELDS = {
    "weapon": Field(Text("A weapon's name"), "The weapon in hand; any name will do (sword)"),
    "damage": Field(
        Parsed(lambda text: read_amount(text).text),
        "That weapon's damage dice, such as 1d8+1",
        none=NO_DAMAGE,
    ),
    "reach": Field(Choice(get_args(Reach)), "That weapon's reach"),
    "size": Field(Choice(get_args(Size)), "That weapon's wounds: raw none, serious 1, big 2"),
    "proficient": Field(YesNo(), "+1 with that weapon in an armor fight"),
    "bonus": Field(Number()),
    "rider": Field(Text("A rider", LONGEST_RIDER), none=""),
    "total bonus": Field(YesNo()),
    "total damage": Field(YesNo()),
}
_STAT_WORDS = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_STAT_FIELDS = {
    stat: Field(Number(), f"{stat.upper()} modifier (0)", aliases=(word,))
    for stat, word in zip(STATS, _STAT_WORDS, strict=True)
}
_SAVE_FIELDS = {save: Field(Number(0, 99)) for save in SAVES}


class Sheet(Struct, omit_defaults=True, forbid_unknown_fields=True):
    class_: Annotated[
        Class, Field(Parsed(read_class), "Any name will do; sets the Hit Die and the saves")
    ] = field(default="none", name="class")
    hd: Annotated[
        int,
        Field(
            Die(),
            "Hit Die, such as d8; from the class, else d6",
            aliases=("hit die",),
            in_json=True,
        ),
    ] = 6
    hp: Annotated[
        int,
        Field(
            Number(1, 9999),
            "Hit points; by default the Hit Die's top face",
            aliases=("hit points",),
        ),
    ] = 6
    ac: Annotated[
        int,
        Field(
            Number(),
            "Armor class, shield included; higher is better (12)",
            aliases=("armor class",),
        ),
    ] = 12
    attack: Annotated[int, Field(Number(), "Added to d20 attack rolls (0)")] = 0
    save: Annotated[
        int, Field(Number(0, 99), "All five saves: the d20 face needed; by default from the class")
    ] = 16
    """The save against breath, and against everything that `saves` leaves out."""
    arts: Annotated[
        int,
        Field(Number(0, len(TECHNIQUES)), "How many Sword-Breaker King techniques they know (0)"),
    ] = 0
    weapon: str = "fists"
    """The name of the weapon in hand."""
    weapons: Annotated[list[Weapon], WEAPON_FIELDS] = []
    shield: Annotated[bool, Field(YesNo(), "Carries a shield, which can break")] = False
    armor: Annotated[
        Armor, Field(Choice(get_args(Armor)), "Armor dice: light 1, heavy 2, trollskin 3")
    ] = "none"
    resilience: Annotated[
        int, Field(Number(0, 10), "Extra armor dice for great prowess or resilience (0)")
    ] = 0
    wounds: Annotated[
        int, Field(Number(1, 99), "Wounds they can take: 2 for a boss, 3 or 4 for a monster (1)")
    ] = 1
    stats: Annotated[dict[str, int], _STAT_FIELDS] = {}
    system: Annotated[
        SystemName | None, Field(Choice((*get_args(SystemName), "none")), none="none")
    ] = None
    """The system by which they are harmed. None means the fight's own system."""
    saves: Annotated[dict[Save, int], _SAVE_FIELDS] = {}
    """The saves that differ from `save`. The key `breath` never appears."""
    morale: Annotated[int | None, Field(Number(2, 12), none=0, in_json=True)] = None
    """They fail a morale check when 2d6 is higher than this."""
    hit_dice: Annotated[str | None, Field(Parsed(read_hit_dice), none="")] = None
    """The dice that roll their hit points, such as `4d8+1`."""
    routine: Annotated[list[Weapon], {"routine": Field(Parsed(str))}] = []
    """Their attacks in one turn, in order. Each has the name of one of `weapons`."""
    abilities: list[Ability] = []
    notes: Annotated[str, Field(Text("A note", LONGEST_NOTES), label="Notes", personal=True)] = ""
    """Text for whoever runs the fighter. No rule reads it."""
    class_name: Annotated[str, BELONGING] = ""
    """The class as it was typed, if that is not `class_`. A ranger plays as a fighter."""
    level: Annotated[int | None, Field(Number(1, 36), none=0, in_json=True)] = None
    """Without a level, modifiers do not count in a d20 attack."""
    xp: Annotated[int, Field(Number(0, MOST_XP), in_json=True)] = 0
    """A PC's experience, or what a monster is worth. A monster with 0 is worth its hit dice."""
    scores: Annotated[dict[str, int], Field(NamedNumbers(6, Number(1, 99)), in_json=True)] = {}
    """The scores of the stats that have one. Their modifiers are in `stats`."""
    skills: Annotated[dict[str, str], Field(NamedRolls(MOST_SKILLS)), BELONGING] = {}
    """Saved rolls by their names, such as `2-in-6` for Listen."""
    dead: Annotated[bool, Field(YesNo(), in_json=True)] = False
    immune: Annotated[list[str], Field(Words(20), label="Immune", in_json=True)] = []
    resists: Annotated[list[str], Field(Words(20), label="Resists", in_json=True)] = []
    gp: Annotated[int, Field(Number(0, MOST_OF_ONE), in_json=True)] = 0
    sp: Annotated[int, Field(Number(0, MOST_OF_ONE), in_json=True)] = 0
    cp: Annotated[int, Field(Number(0, MOST_OF_ONE), in_json=True)] = 0
    gear: Annotated[str, Field(GearList(), in_json=True), BELONGING] = ""
    """One line for each kind of gear. It is one text, because that is quick to copy."""

    def save_against(self, save: Save) -> int:
        return self.saves.get(save, self.save)

    @property
    def class_shown(self) -> str:
        return self.class_name or self.class_

    @property
    def in_hand(self) -> Weapon:
        for weapon in self.weapons:
            if weapon.name == self.weapon:
                return weapon
        return FISTS

    @property
    def arsenal(self) -> dict[str, Weapon]:
        """Return every weapon by its name. Everyone has fists."""
        weapons = {weapon.name: weapon for weapon in self.weapons}
        weapons.setdefault(FISTS.name, FISTS)
        return weapons


FIELDS: dict[str, Field] = {}
"""Every declared field by its name, in the order of the sheet."""
ATTRIBUTES: dict[str, str] = {}
"""The attribute of each field that has a whole attribute of `Sheet` to itself."""

for _attribute in fields(Sheet):
    for _declared in getattr(_attribute.type, "__metadata__", ()):
        if isinstance(_declared, Field):
            FIELDS[_attribute.encode_name] = _declared
            ATTRIBUTES[_attribute.encode_name] = _attribute.name
        elif isinstance(_declared, dict):
            FIELDS |= _declared

PERSONAL_FIELDS = tuple(name for name in FIELDS if FIELDS[name].personal)


def field_values(sheet: Sheet) -> list[tuple[str, Field, Any]]:
    """Return the name, declaration and value of each field in `ATTRIBUTES`."""
    return [(name, FIELDS[name], getattr(sheet, ATTRIBUTES[name])) for name in ATTRIBUTES]


class Harm(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What a fighter has lost, and which of their things are broken."""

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
    """A named sheet together with its harm. The properties give what is left after that harm."""

    name: str
    sheet: Sheet
    harm: Harm = field(default_factory=Harm)
    conditions: dict[str, Condition] = {}
    """Between fights, this holds only the lasting conditions."""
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
        """Set the character's harm, but to no more than the sheet has to lose."""
        sheet = self.sheet
        abilities = [ability.name for ability in sheet.abilities]
        self.harm = Harm(
            min(harm.hp, sheet.hp),
            min(harm.wounds, sheet.wounds),
            dict(harm.debilities),
            harm.shield and sheet.shield,
            min(harm.armor, ARMOR_DICE[sheet.armor]),
            min(harm.resilience, sheet.resilience),
            [name for name in harm.weapons if name in sheet.arsenal],
            {name: harm.used[name] for name in abilities if name in harm.used},
        )
