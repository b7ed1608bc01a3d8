"""Reads a character of Foundry's Old-School Essentials system.

That system adds STR or DEX to each roll as we do, so its weapons hold no totals.
"""

import re
from typing import Any

from bot.dice import STATS
from bot.importers.characters.draft import (
    CharacterFormat,
    Draft,
    documents,
    known_skill,
    number_at,
    objects_at,
    system_of,
    text_at,
    with_bonus,
)
from bot.importers.files.nested import at
from bot.importers.files.source import Source
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.classes import modifier_of, nearest_class
from bot.rules.sheets.names import LONGEST_NAME
from bot.rules.sheets.options import read_option

_EXPLORING = {"ld": "Listen", "od": "Open doors", "sd": "Secret doors", "ft": "Room traps"}
# The system's own coins have names such as `[01.00] Gold (gp)`, which sort them by value.
_VALUE_IN_NAME = re.compile(r"^\[[\d.]+\] ")
_COIN = re.compile(r"(?:(?:gold|silver|copper)(?: pieces| coins)? )?[(\[]?([gsc]p)[)\]]?", re.I)
_UNARMORED = 10
_ASCENDING_PLUS_DESCENDING = 19


def _find(source: Source) -> list[Any]:
    actors = (each for each in documents(source) if each.get("type") == "character")
    return [actor for actor in actors if {"scores", "saves"} <= system_of(actor).keys()]


def _read(actor: dict[str, Any], draft: Draft) -> None:
    system, items = system_of(actor), objects_at(actor, "items")
    draft.name = text_at(actor, "name")
    draft.set_class(text_at(system, "details.class"), number_at(system, "details.level") or 1)
    draft.set("xp", number_at(system, "details.xp.value") or None)
    draft.set("hp", number_at(system, "hp.max") or None)
    if die := re.search(r"d\d+", text_at(system, "hp.hd")):
        draft.set("hd", die[0])
    scores = {stat: score for stat in STATS if (score := number_at(system, f"scores.{stat}.value"))}
    draft.options["scores"] = read_option("scores", scores)
    for save in SAVES:
        key = save if save == "paralysis" else save.removesuffix("s")
        draft.set(save, number_at(system, f"saves.{key}.value") or None)
    thac0 = number_at(system, "thac0.value") or _ASCENDING_PLUS_DESCENDING
    draft.set("attack", number_at(system, "thac0.bba") or _ASCENDING_PLUS_DESCENDING - thac0)
    armor = [item for item in items if item.get("type") == "armor"]
    draft.set("ac", _armor_class(system, armor, modifier_of(scores.get("dex", 10)), draft))
    is_thief = nearest_class(draft.options.get("class", "")) == "thief"
    for key, name in _EXPLORING.items():
        if (chance := number_at(system, f"exploration.{key}")) and not (is_thief and key == "ld"):
            draft.add_skill(name, f"{chance}-in-6")
    # Equipped items come first, so that the weapon in hand is an equipped one.
    for item in sorted(items, key=lambda item: not system_of(item).get("equipped")):
        name, details = text_at(item, "name"), system_of(item)
        if item.get("type") == "spell":
            draft.leave_out("spells", name)
        elif item.get("type") == "ability":
            if roll := _roll_of(details):
                draft.add_skill(name, roll)
            elif not (is_thief and known_skill(name)):
                draft.leave_out("abilities", name)
        else:
            _carry(name, details, draft)
            if item.get("type") == "weapon":
                _arm(name, details, system, draft)
    draft.leave_out("alignment", text_at(system, "details.alignment"))
    if isinstance(languages := at(system, "languages.value"), list):
        draft.leave_out("languages", *map(str, languages))
    if text_at(system, "details.biography") or text_at(system, "details.notes"):
        draft.remarks.append("the biography and notes are left out")


def _armor_class(system: object, armor: list[dict[str, Any]], dex: int, draft: Draft) -> int:
    """Work the armor class out as Foundry does, because a file's own number may be out of date."""
    stored, descending = number_at(system, "aac.value"), number_at(system, "ac.value")
    if not armor and (stored or descending):
        return stored or _ASCENDING_PLUS_DESCENDING - (descending or 0)
    body, shield = _UNARMORED, 0
    for item in armor:
        details = system_of(item)
        ascending, descending = number_at(details, "aac.value"), number_at(details, "ac.value")
        if not details.get("equipped"):
            draft.doubts.append(f"{text_at(item, 'name')[:LONGEST_NAME]} is not equipped")
        elif details.get("type") == "shield":
            # A table fills in only the kind of armor class that it uses. The other stays 9 or 10.
            shield = min(filter(None, (ascending, descending)), default=1)
            draft.options["shield"] = True
        else:
            descending = 9 if descending is None else descending
            body = max(body, ascending or 0, _ASCENDING_PLUS_DESCENDING - descending)
            if details.get("type") in ("light", "heavy"):
                draft.options["armor"] = details["type"]
    return body + shield + dex + (number_at(system, "aac.mod") or number_at(system, "ac.mod") or 0)


def _arm(name: str, weapon: dict[str, Any], system: object, draft: Draft) -> None:
    ranged = bool(weapon.get("missile")) and not weapon.get("melee")
    bonus = number_at(weapon, "bonus") or 0
    tweak = number_at(system, f"thac0.mod.{'missile' if ranged else 'melee'}") or 0
    dice = str(weapon.get("damage") or "1d6").replace(" ", "")
    # Some of the system's magic weapons have their bonus in the dice already, and others do not.
    is_counted = dice.endswith(f"{bonus:+}") or at(system, "config.ignoreBonusDamage")
    damage = with_bonus(dice, (0 if is_counted else bonus) + (0 if ranged else tweak))
    reach = "ranged" if ranged else "melee"
    draft.arm(name, {"damage": damage, "bonus": bonus + tweak, "reach": reach})


def _carry(name: str, item: dict[str, Any], draft: Draft) -> None:
    count, (name, is_coin) = number_at(item, "quantity.value"), _VALUE_IN_NAME.subn("", name)
    if (coin := _COIN.fullmatch(name)) or is_coin:
        draft.carry(coin[1] if coin else name, count or 0)
    else:
        # An item that nobody counts has a quantity of 0 out of 0.
        draft.carry(name, count if count or number_at(item, "quantity.max") else None)


def _roll_of(ability: dict[str, Any]) -> str:
    """Return an ability's roll in our notation, if it is plain dice against a target."""
    dice, target = text_at(ability, "roll").lower(), number_at(ability, "rollTarget")
    if not target or not re.fullmatch(r"[1-9]?d[1-9]\d{0,2}", dice):
        return ""
    if ability.get("rollType") == "above":
        return f"{dice} vs {target}"
    short = {"d100": f"{target}%", "d6": f"{target}-in-6"}
    return short.get(dice.removeprefix("1"), f"{dice} under {target}")


FORMAT = CharacterFormat("a Foundry actor of Old-School Essentials", _find, _read)
