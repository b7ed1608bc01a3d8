"""Reads a player of Foundry's Shadowdark system, in its versions 3 and 4.

Such a file holds base numbers. Talents and magic items change them through effects.
"""

import re
from collections import Counter
from typing import Any

from bot.dice import STATS
from bot.importers.characters import shadowdark
from bot.importers.characters.draft import (
    CharacterFormat,
    Draft,
    documents,
    number_at,
    objects_at,
    system_of,
    text_at,
)
from bot.importers.files.nested import at
from bot.importers.files.source import Source

# A file names its class and a weapon's properties only by their ids in the system's compendium.
_CLASSES = {
    "hO7KrvqDRH6kvftJ": "Fighter",
    "oZWzXx1WRLg286zD": "Priest",
    "C6wkCa2w5dlgSq7f": "Thief",
    "035nuVkU9q2wtMPs": "Wizard",
    "SIEizdu3Jv9DHY1m": "Ranger",
    "112M28Tvi2ju06BE": "Bard",
    "KGnBAFiTiLHZJUND": "Witch",
    "waXnHdAHSHSo0dQI": "Warlock",
    "xdjod5gPhNPIkLth": "Seer",
    "6LEKsG1HEw3dbo27": "none",
}
_FINESSE = re.compile("rqQwpoeWEqi0ZcYK|finesse", re.I)
_CARRIED = ("Armor", "Basic", "Gem", "Potion", "Scroll", "Wand", "Weapon")
_ADDS = (2, "add")
_MASTERY = "1+floor(@level.value/2)"
# Version 4's names for the effects of version 3.
_RENAMED = {
    "bonuses.meleeAttackBonus": "roll.melee.bonus.all",
    "bonuses.meleeDamageBonus": "roll.melee.damage.all",
    "bonuses.rangedAttackBonus": "roll.ranged.bonus.all",
    "bonuses.rangedDamageBonus": "roll.ranged.damage.all",
    "bonuses.attackBonus": "roll.attack.bonus.this",
    "bonuses.damageBonus": "roll.attack.damage.this",
    "bonuses.acBonus": "attributes.ac.value",
    "attributes.hp.bonus": "attributes.hp.max",
    **{f"abilities.{stat}.bonus": f"abilities.{stat}.value" for stat in STATS},
}
_COUNTED = re.compile(
    r"abilities\.\w+\.value|attributes\.(?:hp\.max|ac\..+)|roll\.\w+\.(?:bonus|damage)\..+"
)


def _find(source: Source) -> list[Any]:
    actors = (each for each in documents(source) if each.get("type") == "Player")
    return [actor for actor in actors if "abilities" in system_of(actor)]


def _read(actor: dict[str, Any], draft: Draft) -> None:
    system = system_of(actor)
    items = [item for item in objects_at(actor, "items") if not system_of(item).get("stashed")]
    draft.name = text_at(actor, "name")
    draft.set_class(_class_name(system, items, draft), _value(system, "level"))
    added = _effects([actor, *items], draft)
    scores = {stat: _value(system, f"abilities.{stat}") for stat in STATS}
    shadowdark.set_up(
        draft,
        {stat: score + added[f"abilities.{stat}.value"] for stat, score in scores.items() if score},
    )
    base, most = (number_at(system, f"attributes.hp.{key}") or 0 for key in ("base", "max"))
    hit_points = (base or most) + added["attributes.hp.max"]
    # Version 3 also stores the total, which some files have without the effect that explains it.
    draft.set("hp", max(hit_points, most) or None)
    draft.set("ac", _armor_class(system, items, added, draft))
    for coin in ("gp", "sp", "cp"):
        draft.carry(coin, number_at(system, f"coins.{coin}") or 0)
    for item in sorted(items, key=lambda item: not system_of(item).get("equipped")):
        name = text_at(item, "name")
        if item.get("type") in _CARRIED:
            draft.carry(name, number_at(system_of(item), "quantity"))
        elif item.get("type") != "Class" and not _effects([item], draft):
            draft.leave_out("spells" if item.get("type") == "Spell" else "talents", name)
        if item.get("type") == "Weapon":
            _arm(item, added, draft)
    stashed = (item for item in objects_at(actor, "items") if system_of(item).get("stashed"))
    draft.leave_out("stashed", *(text_at(item, "name") for item in stashed))
    draft.leave_out("alignment", text_at(system, "alignment"))
    if xp := number_at(system, "level.xp"):
        draft.leave_out("Shadowdark XP", str(xp))


def _value(system: object, path: str) -> int | None:
    """Return a number that is stored alone, as `value`, or as `base` with a `bonus`."""
    if not isinstance(at(system, path), dict):
        return number_at(system, path)
    if base := number_at(system, f"{path}.base"):
        return base + (number_at(system, f"{path}.bonus") or 0)
    return number_at(system, f"{path}.value")


def _class_name(system: object, items: list[dict[str, Any]], draft: Draft) -> str:
    link = text_at(system, "class")
    named = (text_at(item, "name") for item in items if item.get("type") == "Class")
    name = _CLASSES.get(link.rpartition(".")[2]) or next(named, "" if "." in link else link)
    if not name:
        draft.doubts.append("the file does not name its class, so they play as a fighter")
    return name


def _effects(holders: list[dict[str, Any]], draft: Draft) -> Counter[str]:
    """Add up how much the effects listed in `holders` change each number that we use.

    The keys of the result are the names that version 4 has for those numbers.
    """
    added = Counter[str]()
    for holder in holders:
        if holder.get("type") in ("Armor", "Weapon") and not system_of(holder).get("equipped"):
            holder = {"effects": [each for each in objects_at(holder, "effects") if _is_own(each)]}
        for effect in objects_at(holder, "effects"):
            for change in [] if effect.get("disabled") else _changes(effect):
                key, value = (
                    text_at(change, "key").removeprefix("system."),
                    str(at(change, "value")),
                )
                if key == "bonuses.weaponMastery":
                    for part in ("bonus", "damage"):
                        added[f"roll.attack.{part}.{value}"] += shadowdark.mastery(draft)
                elif key == "bonuses.armorMastery":
                    added[f"attributes.ac.{value}"] += 1
                elif _COUNTED.fullmatch(key := _RENAMED.get(key, key)):
                    if value.replace(" ", "") == _MASTERY:
                        added[key] += shadowdark.mastery(draft)
                    elif _adds(change) and re.fullmatch(r"[-+]?\d{1,2}", value):
                        added[key] += int(value)
                    else:
                        draft.leave_out("effects", text_at(effect, "name") or key)
    return added


def _changes(effect: dict[str, Any]) -> list[dict[str, Any]]:
    return objects_at(effect, "changes") or objects_at(effect, "system.changes")


def _adds(change: dict[str, Any]) -> bool:
    return change.get("mode", change.get("type")) in _ADDS


def _is_own(effect: dict[str, Any]) -> bool:
    """Return whether the effect changes only its own weapon, which need not be equipped."""
    keys = (text_at(change, "key").removeprefix("system.") for change in _changes(effect))
    return all(_RENAMED.get(key, key).endswith(".this") for key in keys)


def _slugs(item: dict[str, Any]) -> set[str]:
    """Return the names by which an effect can mean this weapon or armor."""
    bases = (text_at(system_of(item), key) for key in ("baseWeapon", "baseArmor"))
    return {name.lower().replace(" ", "-") for name in (text_at(item, "name"), *bases) if name}


def _armor_class(
    system: object, items: list[dict[str, Any]], added: Counter[str], draft: Draft
) -> int:
    """Work the armor class out as Foundry does, because a file's own number may be out of date."""
    armor = [item for item in items if item.get("type") == "Armor"]
    stored = number_at(system, "attributes.ac.override")
    worn = [item for item in armor if system_of(item).get("equipped")]
    body, extra = 10 + int(draft.options.get("dex", 0)), added["attributes.ac.value"]
    for item in worn:
        details = system_of(item)
        draft.wear(f"{text_at(item, 'name')} {text_at(details, 'baseArmor')}")
        more = number_at(details, "ac.modifier") or 0
        more += sum(added[f"attributes.ac.{slug}"] for slug in _slugs(item))
        if base := number_at(details, "ac.base"):
            stat = text_at(details, "ac.attribute")
            body = max(body, base + more + (draft.options.get(stat, 0) if stat in STATS else 0))
        else:
            extra += more
    # A file without any armor may be a short one that gives only the result. Foundry's own default
    # of 10 says nothing.
    if not armor and number_at(system, "attributes.ac.value") != 10:
        stored = stored or number_at(system, "attributes.ac.value")
    return stored or body + extra + (0 if worn else added["attributes.ac.unarmored"])


def _arm(item: dict[str, Any], added: Counter[str], draft: Draft) -> None:
    weapon, own = system_of(item), _effects([item], draft)
    ranged = weapon.get("type") == "ranged"
    kinds, slugs = ("attack", "ranged" if ranged else "melee"), {"all", *_slugs(item)}
    to_hit, more = (
        sum(added[f"roll.{kind}.{part}.{slug}"] for kind in kinds for slug in slugs)
        + sum(own[f"roll.{kind}.{part}.this"] for kind in kinds)
        for part in ("bonus", "damage")
    )
    finesse = bool(_FINESSE.search(str(weapon.get("properties"))))
    to_hit += shadowdark.stat_bonus(draft, ranged=ranged, finesse=finesse)
    dice = text_at(weapon, "damage.oneHanded") or text_at(weapon, "damage.twoHanded")
    if dice.startswith("d"):
        dice = f"{number_at(weapon, 'damage.numDice') or 1}{dice}"
    shadowdark.arm(draft, text_at(item, "name"), to_hit, dice, more, ranged=ranged)


FORMAT = CharacterFormat("a Foundry actor of Shadowdark", _find, _read)
