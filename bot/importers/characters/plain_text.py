"""Reads a character that someone typed or copied: one line, a list of labels, or Markdown.

The text is tidied into a PC's stat line, and then read in the same way as the option `stats`.
"""

import re
from itertools import pairwise
from typing import Any

from bot.dice import STATS
from bot.importers.characters import shadowdark
from bot.importers.characters.draft import CharacterFormat, Draft
from bot.importers.characters.text_layout import STAT, plain_lines
from bot.importers.files.source import Source
from bot.importers.stat_lines.characters import split_character
from bot.importers.stat_lines.command_options import read_character
from bot.importers.stat_lines.fields import opening_label
from bot.importers.stat_lines.labels import NO_RULE, field_called
from bot.refusal import Refusal
from bot.rules.sheets.classes import nearest_class
from bot.rules.sheets.goods_text import read_goods
from bot.rules.sheets.options import MOST_WEAPONS, SUFFIXES
from bot.rules.sheets.weapons import kind_of

_HAS_AC = re.compile(r"\b(?:a?ac|armou?r class)\b\W{0,9}\d", re.I)
_HAS_HP = re.compile(r"\b(?:hp|hit points)\b\W{0,9}\d|\d ?hp\b", re.I)
_HAS_LEVEL = re.compile(
    r"\b(?:level|lvl)\W{0,9}\d|\d(?:st|nd|rd|th)[- ]level"
    r"|\b(?:fighter|cleric|thief|magic.user|dwarf|elf|halfling|monk|wizard|priest|ranger) \d",
    re.I,
)
_SCORE = re.compile(rf"\b{STAT}\W{{1,9}}(?<![-+])\d", re.I)
_OF_A_MONSTER = re.compile(r"\b(?:hd|lv|hit dice|challenge|cr)\b", re.I)
_OF_SHADOWDARK = re.compile(r"shadowdark|\bancestry\b|\bgear slots\b", re.I)
_BETWEEN_CHARACTERS = [rf"(?m)^(?=#{{{depth}}} )" for depth in (1, 2, 3)] + [r"\n\s*\n", r"\n"]
_SECTIONS = {
    "gear": r"gear|equipment|inventory|items|possessions|stuff|treasure|money|coins?|currency"
    r"|wealth|backpack(?=:)",
    "weapons": r"weapons?|attacks?|melee|missile|ranged",
    "armor": r"armou?r",
    "spells": r"spells(?: known| memori[sz]ed| prepared)?|spell ?book",
    "other": r"talents|(?:class|special) (?:abilities|features)|languages|notes",
    "": r"abilities|ability scores|attributes|stats|combat|saves|saving throws",
}
_SECTION = re.compile(rf"({'|'.join(_SECTIONS.values())}) ?(?::|$)(.*)", re.I)
_NUMBER = re.compile(r"(?<!thac)\d", re.I)
_SKILL = re.compile(r"(?!.*\b(?:xp|exp|bonus))([a-z][a-z /]+?):? (\d\d? ?%|\d[- ]in[- ]6)", re.I)
_COINS = re.compile(r"(?:[\d,]+ ?(?:[gsc]p|gold|silver|copper)(?: pieces)?[, ]*)+", re.I)
_WEAPON = re.compile(r"(?:\d+ )?((?:[a-z-]+ ){0,2}([a-z]+)(?: \+\d)?)( \(.*\))?", re.I)
_NOT_WEAPONS = ("arrow", "bolt", "quarrel", "rock", "pick", "hammer")
_NAME = re.compile(r"(?:(?:character )?name:? )?([^,:;(]+?)(?:(?:[,:;(]| [-–—] |\. )(.*))?", re.I)
_NAME_AND_LEVEL = re.compile(r"(.+?) (?:the )?((?:level|lvl) \d+ .+|[\w-]+ (?:level )?\d\d?)", re.I)


def _find(source: Source) -> list[Any]:
    text = source.text
    if source.json is not None or _is_a_table(text):
        return []
    parts = _split_characters(text)
    # A list of monsters may speak of a level here and there.
    return parts if 2 * sum(map(_is_a_pc, parts)) >= len(parts) else []


def _is_a_pc(text: str) -> bool:
    return bool(_HAS_LEVEL.search(text) or (_has_only_scores(text) and nearest_class(text[:200])))


def _has_only_scores(text: str) -> bool:
    """Return whether the text has six scores, and not the hit dice that a monster would have."""
    return len(_SCORE.findall(text)) >= len(STATS) and not _OF_A_MONSTER.search(text)


def _split_characters(text: str) -> list[str]:
    for boundary in _BETWEEN_CHARACTERS:
        parts = [part for part in re.split(boundary, text) if part.strip()]
        starts = [
            n for n, part in enumerate(parts) if _HAS_AC.search(part) and _HAS_HP.search(part)
        ]
        if len(starts) > 1:
            # A name may stand apart, before the numbers. It then does so for each character.
            if all(later - earlier > starts[0] for earlier, later in pairwise(starts)):
                starts = [start - starts[0] for start in starts]
            ends = [*starts[1:], len(parts)]
            return ["\n".join(parts[start:end]) for start, end in zip(starts, ends, strict=True)]
    return [text]


def _is_a_table(text: str) -> bool:
    """Return whether some line is a row of headings, with `name` and no number among them."""
    rows = (re.split(r"[,;|\t]", line) for line in text.splitlines()[:20] if ":" not in line)
    fields = ([field_called(cell) for cell in row] for row in rows if len(row) > 2)
    return any("name" in row and len(set(row) - {None}) > 2 for row in fields)


def _read(text: str, draft: Draft) -> None:
    stats, section, is_list, given = list[str](), "", False, set[str]()
    for line in plain_lines(text):
        heading = _SECTION.fullmatch(line)
        if heading and not re.fullmatch(r" ?[-+]?\d+", heading[2]):
            kinds = (kind for kind in _SECTIONS if re.fullmatch(_SECTIONS[kind], heading[1], re.I))
            section, is_list = next(kinds), not heading[2]
            line = heading[0] if heading[2] and heading[1].lower().startswith("sav") else heading[2]
        elif not is_list or (re.match(r"[a-z ]+:", line, re.I) and _is_labelled(line)):
            section, is_list = "", False
        if not (line := line.strip()):
            continue
        if section != "gear" and (skill := _SKILL.fullmatch(line)):
            draft.add_skill(skill[1], skill[2].replace(" %", "%").replace(" ", "-"))
        elif section == "gear" or _COINS.fullmatch(line):
            _carry(line, draft)
        elif section == "armor":
            draft.wear(line)
            stats += [line] if _HAS_AC.search(line) else []
        elif section in ("spells", "other"):
            draft.leave_out(section, line)
        elif "level" in given and re.match(r"level \d", line, re.I):
            draft.leave_out("other", line)
        elif not (section or draft.name) and (named := _split_name(line, is_first=not stats)):
            draft.name, rest = named
            stats.append(rest)
            given |= _unlabelled(rest)
        elif section == "weapons" or _is_labelled(line) or _unlabelled(line) - given:
            stats.append(line.replace(":", "") if section else line)
            given |= _unlabelled(line)
        elif "," in line and "(" not in line[:20] and any(map(_as_weapon, line.split(", "))):
            _carry(line, draft)
        elif _unlabelled(f"Level 1; {line}") == {"level", "weapons"}:
            stats.append(line)
        else:
            draft.leave_out("other", line)
    if not draft.name:
        raise Refusal("it has no name. Put the name on its first line.")
    _read_stats("; ".join(filter(None, stats)), bool(_OF_SHADOWDARK.search(text)), draft)


def _is_labelled(line: str) -> bool:
    """Return whether the line begins with a label that a rule uses, and has a number."""
    field = field_called(opening_label(line) or "")
    return field not in (None, NO_RULE, "notes", "name") and bool(_NUMBER.search(line))


def _unlabelled(line: str) -> set[str]:
    """Return which of class, level, XP, coins and weapons the line gives."""
    try:
        found = split_character(line)
    except Refusal:
        return set()
    return {*found.options, "weapons"} if found.weapons else {*found.options}


def _split_name(line: str, is_first: bool) -> tuple[str, str] | None:
    """Return the name in a labelled line or in the first one, and the rest of that line."""
    if not (found := _NAME.fullmatch(line)):
        return None
    name, rest = found[1], (found[2] or "").strip()
    if (titled := _NAME_AND_LEVEL.fullmatch(name)) and nearest_class(titled[2]):
        name, rest = titled[1], f"{titled[2]}, {rest}"
    may_be_name = (
        is_first and not field_called(name) and not (_is_labelled(name) or _unlabelled(name))
    )
    if not may_be_name and not re.match(r"(?:character )?name\b", line, re.I):
        return None
    return name, rest.replace(")", ",", 1) if line[found.end(1) :].startswith("(") else rest


def _carry(line: str, draft: Draft) -> None:
    try:
        goods = read_goods(line)
    except Refusal:
        draft.leave_out("gear that cannot be read", line)
        return
    for name, count in (goods.coins | goods.items).items():
        draft.carry(name, count)
        if re.search(r"(?:armou?r|mail|shield|^leather|^plate)(?: \+\d)?(?:$| \()", name, re.I):
            draft.wear(name)


def _as_weapon(item: str) -> str | None:
    """Return a piece of gear as a stat line names a weapon, or None if it is no weapon."""
    found = _WEAPON.fullmatch(item)
    kind = found and kind_of(found[2])
    if not (found and kind) or kind.reach == "unarmed" or found[2].lower().startswith(_NOT_WEAPONS):
        return None
    dice = re.match(r" \((\d*d[-+\d]+)", found[3] or "")
    return f"{found[1]} ({dice[1]})" if dice else found[1]


def _read_stats(line: str, is_shadowdark: bool, draft: Draft) -> None:
    if is_shadowdark:
        # Its armor class always ascends, even at 9 or less.
        line = re.sub(r"\b(?:ac|armou?r class)\b", "AAC", line, flags=re.I)
    if "level" not in _unlabelled(line) and _has_only_scores(line):
        line = f"{line}; level 1"
        draft.doubts.append("no level is given, so it is 1")
    reading = read_character({"stats": line})
    carried = list(filter(None, (_as_weapon(name) for name, _ in draft.gear)))[:MOST_WEAPONS]
    if carried and not reading.options.keys() & {"weapon", "damage"}:
        reading = read_character({"stats": "; ".join([line, *carried])})
        draft.remarks.append("the weapons are taken from the gear")
    if "class" not in reading.options:
        draft.doubts.append("no class is given, so they play as a fighter")
    # The draft says what is missing in its own words, and knows the armor from the gear.
    untrue = [
        "no attack is given",
        *(["for the other systems"] if "armor" in draft.options else []),
    ]
    reading.notes = [note for note in reading.notes if not note.startswith(tuple(untrue))]
    draft.options = reading.options | draft.options
    if is_shadowdark:
        reading.notes = [note for note in reading.notes if not note.startswith("scores:")]
        scores = draft.options.get("scores", {})
        shadowdark.set_up(draft, {stat: scores[stat] for stat in STATS if stat in scores})
        for suffix in SUFFIXES:
            if f"weapon{suffix}" in draft.options:
                draft.options[f"total damage{suffix}"] = True
    draft.remarks += reading.notes


FORMAT = CharacterFormat("plain text", _find, _read)
