"""The classes and their tables, which `classes.toml` holds, and the modifiers of scores."""

import re
from bisect import bisect_left
from importlib.resources import files
from itertools import pairwise
from typing import Literal, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.rules.sheets.ability import SAVES, Save
from bot.rules.sheets.names import checked, fold

Class = Literal[
    "fighter", "cleric", "thief", "magic-user", "dwarf", "elf", "halfling", "monk", "none"
]


class Level(Struct, frozen=True):
    """What a class has at one level."""

    xp: int
    attack: int
    saves: dict[Save, int]
    skills: dict[str, str]


class _Step(Struct, frozen=True):
    level: int
    attack: int
    saves: list[int]


class ClassTable(Struct, frozen=True, forbid_unknown_fields=True):
    """One class. The top of `classes.toml` explains each field."""

    hit_die: int
    ac: int
    armor: str
    weapons: dict[str, str]
    also: list[str]
    shield: bool = False
    arts: int = 0
    xp: list[int] = []
    late_hp: int = 0
    steps: list[_Step] = []
    skills: dict[str, str] = {}
    table_of: Class | None = None

    @property
    def last_level(self) -> int:
        return len(self.xp)

    def at(self, level: int) -> Level:
        """Return the figures of a level. Past the end of the table, they are those of the last."""
        place = min(level, self.last_level) - 1
        step = [step for step in self.steps if step.level <= level][-1]
        skills = {name: rolls.split()[place] for name, rolls in self.skills.items()}
        return Level(self.xp[place], step.attack, dict(zip(SAVES, step.saves, strict=True)), skills)


def _load() -> dict[Class, ClassTable]:
    text = files(__package__).joinpath("classes.toml").read_bytes()
    tables = msgspec.toml.decode(text, type=dict[Class, ClassTable])
    for name, table in tables.items():
        shared = tables[table.table_of or name]
        tables[name] = replace(table, xp=shared.xp, late_hp=shared.late_hp, steps=shared.steps)
    return tables | {"none": replace(tables["fighter"], hit_die=6, also=[])}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


CLASSES = _load()
_PEOPLES = ("dwarf", "elf", "halfling")
_BY_NAME: dict[str, Class] = {
    "".join(_words(spelling)): name
    for name, table in CLASSES.items()
    for spelling in (name, *table.also)
}


def read_class(text: str) -> str:
    """Return our spelling of one of our classes, and any other name as it was typed."""
    name = checked(text, "A class's name")
    ours = {known.replace("-", ""): known for known in get_args(Class)}
    return str(ours.get("".join(_words(name)), name))


def nearest_class(text: str) -> Class | None:
    """Return the class that a name plays as, or None. An elf wizard plays as a magic-user."""
    words = _words(text)
    spellings = [first + second for first, second in pairwise(words)] + words
    found = [_BY_NAME[spelling] for spelling in spellings if spelling in _BY_NAME]
    found.sort(key=lambda name: name in _PEOPLES)
    return found[0] if found else None


def class_remarks(text: str) -> list[str]:
    """Say which class a name plays as, unless it is one of ours."""
    plays_as = nearest_class(text) or "fighter"
    article = "an" if plays_as == "elf" else "a"
    return [] if fold(text) == plays_as else [f"{text} plays as {article} {plays_as}"]


def modifier_of(score: int) -> int:
    return bisect_left((3, 5, 8, 12, 15, 17), score) - 3
