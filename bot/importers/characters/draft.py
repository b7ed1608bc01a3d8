"""What every reader of other people's characters fills in, and how that becomes a sheet."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from bot.importers.files.nested import at
from bot.importers.files.source import Source
from bot.importers.stat_lines.characters import options_of_armor
from bot.refusal import Refusal
from bot.rules.sheets.classes import class_remarks, read_class
from bot.rules.sheets.goods import Pack, add
from bot.rules.sheets.goods_text import LONGEST_ITEM, goods_of
from bot.rules.sheets.names import LONGEST_NAME, fighters_name, fold, listed, tidy
from bot.rules.sheets.options import MOST_WEAPONS, SUFFIXES, new_character, read_option, set_skills
from bot.rules.sheets.sheet import LONGEST_NOTES, Character, Options

# A skill whose name has these words is one that we already have under a shorter name.
_SKILLS = {
    "climb sheer": "Climb",
    "treasure traps": "Traps",
    "hear noise": "Listen",
    "listen": "Listen",
    "hide in shadows": "Hide",
    "move silently": "Sneak",
    "open locks": "Locks",
    "pick pockets": "Pockets",
    "secret doors": "Secret doors",
    "room traps": "Room traps",
}


class Draft(Struct):
    name: str = ""
    options: Options = {}
    weapons: dict[str, Options] = {}
    """The options of each weapon by its folded name. The first weapon is in hand."""
    gear: list[tuple[str, int]] = []
    """Names and counts. The name of a coin counts as that coin."""
    skills: dict[str, str] = {}
    """These are added to the skills that the class gives, or replace those of the same name."""
    left_out: dict[str, list[str]] = {}
    """What no rule here uses, by its kind. It is listed in the reply and kept in the notes."""
    remarks: list[str] = []
    doubts: list[str] = []
    """The guesses that the player should look at first."""

    def set(self, field: str, value: object) -> None:
        """Set a field, and refuse a value that it cannot hold. None leaves the field unset."""
        if value is not None:
            self.options[field] = read_option(field, value)

    def set_class(self, name: str, level: int | None) -> None:
        if name:
            self.options["class"] = read_class(name[:LONGEST_NAME])
            self.remarks += class_remarks(self.options["class"])
        self.set("level", level or None)

    def arm(self, name: str, traits: Options) -> None:
        """Add a weapon. `traits` are fields of a weapon, such as `damage` and `bonus`."""
        name = tidy(name)[:LONGEST_NAME]
        if len(self.weapons) == MOST_WEAPONS and fold(name) not in self.weapons:
            self.leave_out(f"weapons beyond {MOST_WEAPONS}", name)
            return
        try:
            read = {field: read_option(field, value) for field, value in traits.items()}
            self.weapons.setdefault(fold(name), {"weapon": read_option("weapon", name)} | read)
        except Refusal:
            self.doubts.append(f"the weapon “{name}” cannot be read, and is left out")

    def wear(self, name: str) -> None:
        """Put on a shield or a piece of armor. Heavy armor wins over light."""
        is_heavy = self.options.get("armor") == "heavy"
        self.options |= options_of_armor(name) | ({"armor": "heavy"} if is_heavy else {})

    def carry(self, name: str, count: int | None = None) -> None:
        if (name := tidy(name)[:LONGEST_ITEM]) and (count is None or count > 0):
            self.gear.append((name, count or 1))

    def add_skill(self, name: str, roll: str) -> None:
        self.skills |= read_option("skills", {known_skill(name) or name[:LONGEST_NAME]: roll})

    def leave_out(self, kind: str, *texts: str) -> None:
        for text in filter(None, map(tidy, texts)):
            self.left_out.setdefault(kind, []).append(text[:LONGEST_ITEM])

    def finish(self) -> Character:
        """Make the character, and add remarks on what was missing or left out."""
        options = self.options
        for suffix, traits in zip(SUFFIXES, self.weapons.values(), strict=False):
            options |= {field + suffix: value for field, value in traits.items()}
        if "weapon" not in options:
            options["weapon"] = "fists"
            self.doubts.append("no weapon is given, so they have their fists")
        add(pack := Pack(), goods_of(self.gear), self.name)
        for field in ("gp", "sp", "cp", "gear"):
            options[field] = getattr(pack, field) or options.get(field, getattr(pack, field))
        kinds = [(kind, list(dict.fromkeys(texts))) for kind, texts in self.left_out.items()]
        notes = [f"{kind}: {', '.join(texts)}" for kind, texts in kinds]
        options["notes"] = "; ".join(filter(None, [options.get("notes"), *notes]))[:LONGEST_NOTES]
        character = new_character(fighters_name(tidy(self.name)[:LONGEST_NAME]), options, pc=True)
        set_skills(character.sheet, self.skills)
        if "ac" not in options:
            self.doubts.append(f"no armor class is given, so it is {character.sheet.ac}")
        if "hp" not in options and "max" not in options:
            self.doubts.append(f"no hit points are given, so they have {character.sheet.hp}")
        if kinds:
            shown = "; ".join(f"{kind} ({listed(texts, most=12)})" for kind, texts in kinds)
            self.remarks.append(f"left out of the rules, and kept as notes: {shown}")
        return character


class CharacterFormat(Struct, frozen=True):
    name: str
    find: Callable[[Source], list[Any]]
    """Returns the part of the file for each character, or nothing if it is of another format."""
    read: Callable[[Any, Draft], None]


def known_skill(name: str) -> str | None:
    return next((skill for words, skill in _SKILLS.items() if words in name.lower()), None)


def documents(source: Source) -> Iterator[dict[str, Any]]:
    """Yield the file's JSON object, or each object of its list."""
    found = source.json if isinstance(source.json, list) else [source.json]
    return (document for document in found if isinstance(document, dict))


def text_at(data: object, path: str) -> str:
    return tidy(value) if isinstance(value := at(data, path), str) else ""


def number_at(data: object, path: str) -> int | None:
    """Return a whole number, which forms often store as text. Refuse any other value."""
    value = at(data, path)
    if value is None:
        return None
    if number := re.fullmatch(r"([-+]?[0-9]{1,9})(?:\.0+)?", str(value).strip()):
        return int(number[1])
    raise Refusal(f"“{str(value)[:40]}” will not do for {path}. Give a whole number.")


def objects_at(data: object, path: str) -> list[dict[str, Any]]:
    found = at(data, path)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def with_bonus(dice: str, bonus: int) -> str:
    return f"{dice}{bonus:+}" if bonus else dice


def system_of(document: dict[str, Any]) -> dict[str, Any]:
    """Return the game's own part of a Foundry actor or item. Old versions call it `data`."""
    found = document.get("system") or document.get("data")
    return found if isinstance(found, dict) else {}
