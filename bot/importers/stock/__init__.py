"""The stock bestiary, which is the TOML files in this folder. docs/stock.md describes them.

The files are read when they are first needed, and a stat line only when its monster is.
"""

import re
import tomllib
from copy import deepcopy
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.importers.stat_lines.command_options import read_sheet
from bot.refusal import Refusal
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.ability_options import read_ability
from bot.rules.sheets.amounts import extremes
from bot.rules.sheets.names import find, same_as, tidy
from bot.rules.sheets.options import new_character
from bot.rules.sheets.sheet import Character

_LABEL = re.compile(r"(.*?) ?\(stock\)", re.I)
_MOST_FOR_ONE_WOUND = 12
_REGENERATIONS = 2


class Entry(Struct, forbid_unknown_fields=True):
    """One monster, as its file has it."""

    about: str
    stats: str
    immune: list[str] = []
    resists: list[str] = []
    abilities: list[dict[str, str | int]] = []
    also: list[str] = []
    """Other names that modules use for it."""
    common: bool = False
    """Whether it is offered before the others."""


@cache
def entries() -> dict[str, Entry]:
    """Return every entry by its name: first the common ones, and then the rest in order."""
    found: dict[str, Entry] = {}
    for path in Path(__file__).parent.glob("*.toml"):
        try:
            in_file = msgspec.convert(tomllib.loads(path.read_text("utf-8")), dict[str, Entry])
        except ValueError as error:
            raise ValueError(f"{path.name}: {error}") from error
        if twice := found.keys() & in_file.keys():
            raise ValueError(f"{path.name}: another file also has {', '.join(twice)}.")
        found |= in_file
    return dict(sorted(found.items(), key=lambda pair: (not pair[1].common, pair[0])))


def label(name: str) -> str:
    return f"{name} (stock)"


def labels() -> list[str]:
    return [label(name) for name in entries()]


def unlabelled(typed: str) -> str | None:
    """Return `Ogre` for `Ogre (stock)`, and None for a name that has no such ending."""
    labelled = _LABEL.fullmatch(tidy(typed))
    return labelled[1] if labelled else None


def called(typed: str, system: str = "hp") -> Character | None:
    """Return the monster for a name such as `Ogre (stock)`, or None if it has no such ending."""
    if (name := unlabelled(typed)) is None:
        return None
    by_other_name = (key for key, entry in entries().items() if same_as(name, entry.also))
    meant = same_as(name, entries()) or next(by_other_name, None)
    return monster(meant or find(name, list(entries()), "stock monster"), system)


def monster(name: str, system: str = "hp") -> Character:
    """Return a new copy of a stock monster, with its abilities fitted to a fight's system."""
    character = deepcopy(_read(name))
    character.sheet.abilities = [_fitted(ability, system) for ability in character.sheet.abilities]
    return character


@cache
def _read(name: str) -> Character:
    entry = entries()[name]
    try:
        options = read_sheet({"stats": entry.stats}).options
        options |= {"notes": entry.about, "immune": entry.immune, "resists": entry.resists}
        character = new_character(name, options, pc=False)
        character.sheet.abilities = [read_ability(ability) for ability in entry.abilities]
    except Refusal as refusal:
        raise ValueError(f"The stock monster {name} cannot be read. {refusal}") from refusal
    return character


def _fitted(ability: Ability, system: str) -> Ability:
    """Change an ability that was written for hit points, so that it suits another system."""
    if system != "hp" and ability.heal and not ability.uses:
        # Any healing undoes a whole stagger or wound, so without a limit nobody could win.
        ability = replace(ability, uses=_REGENERATIONS)
    if system != "armor":
        return ability
    return replace(
        ability,
        damage=ability.damage and _in_wounds(ability.damage),
        heal=ability.heal and "1",
        ongoing=ability.ongoing and _in_wounds(ability.ongoing),
        turns=1 if ability.ongoing else ability.turns,
    )


def _in_wounds(damage: str) -> str:
    """Turn `6d8 # fire` into `2 # fire`, because an amount counts wounds in an armor fight."""
    _, mark, kind = damage.partition(" # ")
    return f"{2 if extremes(damage)[1] > _MOST_FOR_ONE_WOUND else 1}{mark}{kind}"
