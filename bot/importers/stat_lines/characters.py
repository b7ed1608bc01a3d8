"""Reads what only a PC's line has: a class, a level, scores, and weapons with no label.

The rest of the line is read in the same way as a monster's stat line.
"""

import re
from collections.abc import Mapping

from msgspec import Struct

from bot.dice import STATS
from bot.importers.stat_lines.fields import Fields, plain_signs
from bot.importers.stat_lines.labels import field_called
from bot.importers.stat_lines.monsters import Reading, traits_of
from bot.importers.stat_lines.numbers import armor_by
from bot.refusal import Refusal
from bot.rules.attacks.totals import stat_of
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.classes import CLASSES, modifier_of, nearest_class, read_class
from bot.rules.sheets.names import fold
from bot.rules.sheets.options import MOST_WEAPONS, SUFFIXES, read_option
from bot.rules.sheets.sheet import WEAPON_FIELDS, Options, Sheet
from bot.rules.sheets.weapons import Weapon, kind_of, weapon_called

HIGHEST_DESCENDING_AC = 9

_UNTRUE_OF_A_MONK = ("no attack is given", "for the other systems")
_LEVEL = r"\b(?:level|lvl)\b\.?"
_WORD = r"[^\W\d_]+(?:['’/-][^\W\d_]+)*"
_OPENS_LABEL = ("armour", "hit", "to", "ascending", "descending", "saving", "no", "s", "d")
_SEPARATOR = re.compile(r"([;|\n·•]|,(?!\d{3}\b))(?![^()]*\))")
_NUMBERS_IN_BRACKETS = re.compile(r"^([^(),]*\d[^(),]*)\(((?:AC|hp)\b.*)\)[. ]*$", re.I)
_NOTES = re.compile(r"(?:^|(?<=[,;|\n])) *notes?\b", re.I)
_HAS_LEVEL = re.compile(
    rf"\b(\d+)(?:st|nd|rd|th)[- ]{_LEVEL}|{_LEVEL} ?[:=]? ?(none|[^\s,;()]*\d[^\s,;()]*)|"
    r"\blevel ?(\d+)",
    re.I,
)
_COUNT = r"-?\d+(?:[,.]\d{3}\b)*"
_COUNTED = "xp|exp|experience|gp|sp|cp"
_AMOUNT = re.compile(
    rf"^ *(?:(?:gold|coins|money):? )?({_COUNT}) ?({_COUNTED})\b(?! ?[:=]? ?\d+ *$)|"
    rf"\b({_COUNTED})\b ?[:=]? ?({_COUNT})(?: ?/ ?[\d,]+)?",
    re.I,
)
_GEAR = re.compile(r"(?:^|(?<=[,;|\n])) *(?:gear|equipment|inventory)\b:? ?([^;|\n]+)", re.I)
_SPELLS = re.compile(r"(?:^|(?<=[,;|\n])) *(spells?\b:? [a-z][^;|\n]*)", re.I)
_STAT_VALUE = re.compile(
    r"(\d\d? ?[(\[/]? ?(?:[-+]\d|(?<=[(\[])0)[)\]]?(?=$|[,;])|[-+]?\d\d?)((?:[ ,;/(].*)?)"
)
_CLASS_LABEL = re.compile(r"^ *class\b ?[:=]? ?", re.I)
_ALIGNMENT = re.compile(r"^(?:(?:lawful|neutral|chaotic|good|evil) )+", re.I)
_CLASS_AND_LEVEL = re.compile(rf" *((?:{_WORD} +){{1,3}})(\d\d?)\b(?![-+/]| ?d\d)")
_WEAPON = re.compile(
    rf"(?:and |or )?(?:an? |\d (?=[a-z ]+$))?(?P<name>{_WORD}(?: {_WORD}){{0,3}}) ?"
    r"(?P<bonus>[-+]\d\d?(?!\d*d))? ?"
    r"\(?(?:(?P<inner>[-+]\d\d?)(?: to hit)?[,;] ?)?(?P<damage>\d*d\d+(?: ?[-+] ?\d+)?)?"
    r"(?: damage| dmg)?\)?\.?",
    re.I,
)
_AND = re.compile(r" (?:and|or|&) (?![^()]*\))", re.I)
_ARMORS = {
    "heavy": "heavy|plate|chain|mail|scale|splint|banded",
    "light": "light|leather|hide|padded",
}
_WORN = re.compile(
    rf"(?:and )?(?:a )?(?:shield|leather|plate|(?:{'|'.join(_ARMORS.values())}) ?(?:mail|armou?r))",
    re.I,
)
# In `hp 7/9`, the sheet's hit points are the second number.
_HP_LEFT = re.compile(r"\b(?:hp|hit points):? ?\d+ ?(?:/|of) ?(?=\d)", re.I)


class CharacterLine(Struct):
    rest: str = ""
    """The part of the line that is left for the reader of monsters."""
    options: Options = {}
    weapons: list[re.Match[str]] = []


def split_character(text: str) -> CharacterLine:
    """Take the class, level, XP, coins, gear and weapons out of a line."""
    if spells := _SPELLS.search(text):
        # A list of spells is a note, and not the save against spells.
        text = _SPELLS.sub("", text, 1)
        text += f"; {'' if _NOTES.search(text) else 'notes: '}{spells[1]}"
    end = notes.start() if (notes := _NOTES.search(text)) else len(text)
    stats, line = plain_signs(text[:end]).replace("**", ""), CharacterLine()
    stats = _NUMBERS_IN_BRACKETS.sub(r"\1, \2", stats)
    if gear := _GEAR.search(stats):
        line.options["gear"] = read_option("gear", gear[1].strip(" ,."))
    pieces = _SEPARATOR.split(_GEAR.sub("", stats, 1))
    items = [
        _take_class_and_level(_take_amounts(item, line), line, place == 0 and len(pieces) > 1)
        for place, item in enumerate(pieces[::2])
    ]
    if line.options.keys() & {"class", "level"}:
        items = _take_equipment(items, line)
    marks = [*pieces[1::2], ""]
    kept = (item + mark for item, mark in zip(items, marks, strict=True) if item.strip(" .:()-"))
    line.rest = ("".join(kept) + text[end:]).strip(" ,;")
    return line


def _take_amounts(item: str, line: CharacterLine) -> str:
    while found := _AMOUNT.search(item):
        word = (found[2] or found[3]).lower()
        name = "xp" if word.startswith("e") else word
        line.options[name] = read_option(name, found[1] or found[4])
        item = item[: found.start()] + item[found.end() :]
    return item


def _take_class_and_level(item: str, line: CharacterLine, opens_line: bool) -> str:
    options = line.options
    labelled = _CLASS_LABEL.match(item)
    item = item[labelled.end() :] if labelled else item
    before = ""
    if "level" not in options and (level := _HAS_LEVEL.search(item)):
        options["level"] = read_option("level", (level[1] or level[2] or level[3]).rstrip(".:"))
        before, item = item[: level.start()], item[level.end() :].lstrip(" )")
        # A word before the level may be a name, so it is a class only if we know it.
        if not _leading_words(item) and (labelled or nearest_class(before)):
            before, item = "", f"{before.strip(' (')} {item}"
    elif not options.keys() & {"class", "level"} and (pair := _CLASS_AND_LEVEL.match(item)):
        is_class = labelled or opens_line or nearest_class(pair[1])
        if _leading_words(item) != pair[1].strip() or not is_class:
            return item
        options["level"], item = read_option("level", pair[2]), pair[1] + item[pair.end() :]
    elif not labelled and not _is_only_a_class(item):
        return item
    if "class" not in options and (words := _leading_words(item)):
        options["class"] = read_class(_ALIGNMENT.sub("", words))
        item = item.lstrip()[len(words) :]
    return before + item


def _leading_words(item: str) -> str:
    """Return the words that an item begins with, up to the first label or number."""
    words: list[str] = []
    for word in item.strip().rstrip(".").split(" "):
        name = word.rstrip(":")
        if not re.fullmatch(_WORD, name) or field_called(name) or fold(name) in _OPENS_LABEL:
            break
        words.append(name)
    return " ".join(words)


def _is_only_a_class(item: str) -> bool:
    words = _leading_words(item)
    is_short = words == item.strip(" .") and 0 < len(words.split()) <= 2
    return is_short and nearest_class(words.split()[-1]) not in (None, "none")


def _take_equipment(items: list[str], line: CharacterLine) -> list[str]:
    """Take out items such as `dagger (1d4)` or `chain mail`, except in a label's own list."""
    left, in_list = [], False
    for item in items:
        label = field_called(re.split(r"[ :]", item.strip())[0])
        if label:
            in_list = label in ("attacks", "attack", "routine", "damage", "immune", "resists")
            in_list &= not re.fullmatch(r" *\w+:? ?[-+]?\d+ *", item)
        parts = _AND.split(item.strip())
        weapons = [] if label or in_list else list(filter(None, map(_as_weapon, parts)))
        if all(_WORN.fullmatch(part) for part in parts):
            line.options |= options_of_armor(item)
            item = ""
        elif weapons:
            line.weapons += weapons
            item = " and ".join(part for part in parts if not _as_weapon(part))
        left.append(_HP_LEFT.sub("hp ", item))
    return left


def _as_weapon(text: str) -> re.Match[str] | None:
    found = _WEAPON.fullmatch(text)
    return found if found and (found["damage"] or kind_of(found["name"])) else None


def options_of_armor(name: str) -> Options:
    """Return the shield and the armor dice that the name of some armor suggests."""
    options: Options = {"shield": True} if re.search(r"\b(?:shield|buckler)\b", name, re.I) else {}
    for armor, words in _ARMORS.items():
        if re.search(rf"\b(?:{words})", name, re.I):
            options.setdefault("armor", armor)
    return options


def take_stats(fields: Fields) -> dict[str, object]:
    """Take out each stat that begins with a number. Any words after it are kept as notes."""
    taken: dict[str, object] = {}
    for stat in STATS:
        if found := _STAT_VALUE.fullmatch(fields.known.get(stat, "")):
            del fields.known[stat]
            taken[stat] = found[1]
            if rest := found[2].strip(" ,;"):
                fields.rest.append(rest if found[2][0] in ",;" else f"{stat.upper()} {found[0]}")
    return taken


def read_scores(typed: Mapping[str, object]) -> Reading:
    """Read a PC's stats. One of 6 or more is a score, and then so is each other from 3 up.

    A number with a sign is a modifier, and `16 (+3)` gives both.
    """
    reading, plain, scores = Reading(), {}, {}
    for stat, value in typed.items():
        text = plain_signs(str(value)).strip()
        if both := re.fullmatch(r"([1-9]\d?) ?[(\[/]? ?([-+]\d|(?<=[(\[])0)[)\]]?", text):
            scores[stat], reading.options[stat] = int(both[1]), int(both[2])
        else:
            reading.options[stat] = read_option(stat, value)
            plain[stat] = 0 if text.startswith("+") else reading.options[stat]
    if scores or any(number >= 6 for number in plain.values()):
        scores |= {stat: number for stat, number in plain.items() if number >= 3}
        reading.options |= {stat: modifier_of(scores[stat]) for stat in plain if stat in scores}
        reading.options["scores"] = scores
        shown = [f"{key.upper()} {scores[key]} is {reading.options[key]:+}" for key in scores]
        reading.notes.append(f"scores: {', '.join(shown)}")
    return reading


def add_character(
    reading: Reading, line: CharacterLine, sheet: Sheet | None, typed: Options
) -> None:
    """Add a line's class, level and weapons to the reading of its other fields.

    `sheet` is the sheet that will change, if there is one, and `typed` has the command's options.
    """
    options = reading.options
    if line.options.get("level"):
        for name in reading.filled & {*SAVES, "attack"}:
            del options[name]
        if "ac" in options and not sheet and ("armor" not in options or "armor" in reading.filled):
            # A monster with such an armor class has trollskin, but a PC has plate and a shield.
            options["armor"] = armor_by(options["ac"]).replace("trollskin", "heavy")
            reading.filled.add("armor")
            reading.notes = [note.replace("trollskin", "heavy") for note in reading.notes]
    options |= line.options
    reading.filled -= line.options.keys()
    mark_totals(options, reading.filled)
    if not line.weapons:
        return
    taken = sum(f"weapon{suffix}" in options for suffix in SUFFIXES)
    if taken + len(line.weapons) > MOST_WEAPONS:
        raise Refusal(f"Nobody has more than {MOST_WEAPONS} weapons. Give fewer.")
    options["arsenal"] = "replaced"
    reading.notes = [note for note in reading.notes if not note.startswith("no attack is given")]
    for suffix, found in zip(SUFFIXES[taken:], line.weapons, strict=False):
        weapon = weapon_called(read_option("weapon", found["name"]))
        traits: Options = {"weapon": weapon.name}
        if found["damage"]:
            traits |= {"damage": read_option("damage", found["damage"]), "total damage": True}
        if stated := found["inner"] or found["bonus"]:
            attack, modifier = _to_hit(weapon, options | typed, sheet or Sheet())
            # A plus with no dice cannot be the total if they would do better without it.
            if not found["damage"] and 0 < int(stated) < attack + modifier:
                traits |= {"bonus": int(stated), "damage": f"{weapon.damage} + {int(stated)}"}
                reading.notes.append(f"{weapon.name} {stated} is magic: {stated} to hit and damage")
            else:
                traits |= {"bonus": read_option("bonus", int(stated) - attack), "total bonus": True}
                reading.notes.append(f"the {stated} of {weapon.name} is its whole bonus to hit")
        if not kind_of(weapon.name):
            reading.notes.append(traits_of(weapon, ("reach", "size")))
        options |= {name + suffix: traits[name] for name in WEAPON_FIELDS if name in traits}


def _to_hit(weapon: Weapon, options: Options, sheet: Sheet) -> tuple[int, int]:
    """Return the attack bonus after these options, and the modifier that is added to it."""
    level, stat = options.get("level", sheet.level), stat_of(weapon)
    if "attack" in options or not level:
        return options.get("attack", sheet.attack), 0
    name = nearest_class(options.get("class", sheet.class_)) or "fighter"
    return CLASSES[name].at(level).attack, options.get(stat, sheet.stats.get(stat, 0))


def train_monk(reading: Reading) -> None:
    """Give a new monk what a rolled one has, unless the line or the options say otherwise."""
    options, monk = reading.options, CLASSES["monk"]
    options.setdefault("arts", monk.arts)
    if "damage" not in options:
        options.setdefault("weapon", "fists")
    for suffix in SUFFIXES:
        if weapon_called(options.get(f"weapon{suffix}", "sword")).reach == "unarmed":
            traits = {"damage": monk.weapons["fists"], "size": "serious", "proficient": True}
            for name, value in traits.items():
                options.setdefault(name + suffix, value)
    if "armor" in reading.filled:
        options["armor"] = monk.armor
    reading.notes = [note for note in reading.notes if not note.startswith(_UNTRUE_OF_A_MONK)]


def judge_thac0(reading: Reading) -> None:
    """A THAC0 that is just the class table's has no STR or DEX in it, so it is not a total."""
    options = reading.options
    if options.get("level") and options.get("total attack"):
        table = CLASSES[nearest_class(options.get("class", "")) or "fighter"]
        options["total attack"] = options["attack"] != table.at(options["level"]).attack
        if options["total attack"]:
            reading.notes.append("the THAC0 is not the class's own, so STR and DEX are not added")


def mark_totals(options: Options, filled: set[str] | None = None) -> None:
    """Mark each bonus and damage that a line or a file states as the total, with STR in it."""
    stated = options.keys() - (filled or set())
    for suffix in SUFFIXES:
        if f"damage{suffix}" in stated:
            options.setdefault(f"total damage{suffix}", True)
        if f"bonus{suffix}" in stated:
            options.setdefault(f"total bonus{suffix}", True)
    if "attack" in stated:
        options["total attack"] = True


def read_as_character(options: Options, stats: Mapping[str, object], own_ac: bool) -> list[str]:
    """Add the stats of a PC's row to its options, and return remarks on how the row was read.

    `own_ac` is true if the armor class is still as the row wrote it.
    """
    scores = read_scores(stats)
    options |= scores.options
    mark_totals(options)
    if own_ac and options.get("level") and (ac := options["ac"]) <= HIGHEST_DESCENDING_AC:
        options["ac"] = 19 - ac
        return [*scores.notes, f"AC {ac} descending is {19 - ac}"]
    return scores.notes
