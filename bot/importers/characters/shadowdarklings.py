"""Reads the JSON that shadowdarklings.net exports."""

import re
from typing import Any

from bot.dice import STATS
from bot.importers.characters import shadowdark
from bot.importers.characters.draft import (
    CharacterFormat,
    Draft,
    documents,
    number_at,
    objects_at,
    text_at,
)
from bot.importers.files.nested import at
from bot.importers.files.source import Source
from bot.importers.stat_lines.fields import plain_signs
from bot.rules.sheets.names import fold
from bot.rules.sheets.weapons import weapon_called

# An attack looks like `DAGGER: +3 (N), 1d4+1 (FIN)`.
_ATTACK = re.compile(r"([^:]+): *([-+]\d+)(.*?)\b(\d*d\d+(?: ?[-+] ?\d+(?!\d*d))?)(.*)", re.I)
_OTHER_NUMBERS = re.compile(r"[-+]\d|\dd\d|/d\d")
# Older exports list no attacks, so their weapons take the damage of the rulebook.
_DAMAGE = {
    "d4": "club, dagger, javelin, shortbow, staff",
    "d6": "crossbow, mace, shortsword, spear",
    "d8": "bastard sword, greataxe, longbow, longsword",
    "d10": "warhammer",
    "d12": "greatsword",
}
_DIE_OF = {name: die for die, names in _DAMAGE.items() for name in names.split(", ")}


def _find(source: Source) -> list[Any]:
    return [each for each in documents(source) if {"stats", "maxHitPoints"} <= each.keys()]


def _read(export: dict[str, Any], draft: Draft) -> None:
    draft.name, class_name = text_at(export, "name"), text_at(export, "class")
    draft.set_class("none" if class_name == "Level 0" else class_name, number_at(export, "level"))
    scores = {stat: number_at(export, f"stats.{stat.upper()}") for stat in STATS}
    shadowdark.set_up(draft, {stat: score for stat, score in scores.items() if score})
    draft.set("hp", export["maxHitPoints"])
    draft.set("ac", export.get("armorClass"))
    for coin in ("gold", "silver", "copper"):
        draft.carry(coin, number_at(export, coin) or 0)
    for part in ("gear", "magicItems", "treasures"):
        for item in objects_at(export, part):
            count = number_at(item, "totalUnits") or number_at(item, "quantity")
            draft.carry(text_at(item, "name"), count)
            if "armor" in fold(text_at(item, "type") + text_at(item, "magicItemType")):
                draft.wear(text_at(item, "name"))
    if isinstance(attacks := at(export, "attacks"), list) and attacks:
        for attack in attacks:
            _read_attack(plain_signs(str(attack)[:300]), draft)
    else:
        _arm_from_gear(export, draft)
    for kind in ("ancestry", "background", "alignment", "deity", "languages"):
        draft.leave_out(kind, text_at(export, kind))
    draft.leave_out("spells", *text_at(export, "spellsKnown").removeprefix("None").split(","))
    for bonus in objects_at(export, "bonuses"):
        name = text_at(bonus, "name")
        if not re.search("^Spell:|Language|StatBonus", name + text_at(bonus, "bonusName")):
            draft.leave_out("talents", re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", name))
    if xp := number_at(export, "XP"):
        draft.leave_out("Shadowdark XP", str(xp))


def _read_attack(text: str, draft: Draft) -> None:
    if not (attack := _ATTACK.match(text)):
        draft.leave_out("other attacks", text.partition(":")[0].lower())
        return
    name = attack[1].lower()
    shadowdark.arm(draft, name, int(attack[2]), attack[4], 0, ranged=False)
    if _OTHER_NUMBERS.search(attack[3] + attack[5]):
        draft.doubts.append(f"{name} has several numbers, and takes the first")


def _arm_from_gear(export: dict[str, Any], draft: Draft) -> None:
    bonuses = objects_at(export, "bonuses")
    mastered = [text_at(each, "bonusTo") for each in bonuses if each.get("name") == "WeaponMastery"]
    for item in objects_at(export, "gear"):
        if item.get("type") == "weapon":
            name = text_at(item, "name").lower()
            usual, more = weapon_called(name), 0
            ranged = usual.reach == "ranged"
            if name in map(str.lower, mastered):
                more += shadowdark.mastery(draft)
            if text_at(export, "ancestry") == "Half-Orc" and not ranged:
                more += 1
            to_hit = shadowdark.stat_bonus(draft, ranged=ranged, finesse="dagger" in name) + more
            dice = _DIE_OF.get(name, usual.damage)
            shadowdark.arm(draft, name, to_hit, dice, more, ranged=ranged)
    if draft.weapons:
        draft.doubts.append("the file lists no attacks, so they are worked out from its gear")


FORMAT = CharacterFormat("a Shadowdarklings export", _find, _read)
