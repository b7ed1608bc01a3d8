"""Reads the monsters that Foundry VTT exports from its Shadowdark system."""

import re
from typing import Any

from bot.dice import STATS
from bot.importers.files.nested import at, objects, plain_text, whole_number
from bot.importers.files.source import Source
from bot.importers.records import Format, Found, Record
from bot.importers.stat_lines.attacks import Attack

_ATTACK_TYPES = ("NPC Attack", "NPC Special Attack")
_STAT_LINE = re.compile(r"\bATK (.{1,400}?),? MV\b")


def _is_monster(node: dict[str, Any]) -> bool:
    return node.get("type") == "NPC" and at(node, "system.attributes.ac") is not None


def _read(source: Source) -> Found:
    found = Found()
    # A pack may hold the items beside their actors, which then list only their ids.
    by_id = {str(item["_id"]): item for item in objects(source.json, lambda node: "_id" in node)}
    for number, actor in enumerate(objects(source.json, _is_monster), 1):
        system, listed = actor["system"], actor.get("items")
        listed = listed if isinstance(listed, list) else []
        items = [item if isinstance(item, dict) else by_id.get(str(item), {}) for item in listed]
        modifiers = {stat: whole_number(at(system, f"abilities.{stat}.mod")) for stat in STATS}
        record = Record(f"Sheet {number}", [("name", plain_text(actor.get("name")))])
        record.cells += [
            ("aac", plain_text(at(system, "attributes.ac.value"))),
            (
                "hp",
                plain_text(at(system, "attributes.hp.max") or at(system, "attributes.hp.value")),
            ),
            ("level", plain_text(at(system, "level.value"))),
            *((stat, f"{modifier:+}") for stat, modifier in modifiers.items() if modifier),
        ]
        notes = plain_text(at(system, "notes"))
        written = line[1] if (line := _STAT_LINE.search(notes)) else ""
        attacks = [_attack(item) for item in items if at(item, "type") in _ATTACK_TYPES]
        if attacks or not written:
            record.attacks = _with_routine(attacks, written.lower(), record.doubts)
        else:
            record.cells.append(("attacks", written))
        record.add_notes(
            f"{plain_text(item.get('name'))}: {plain_text(at(item, 'system.description'))}"
            for item in items
            if at(item, "type") == "NPC Feature"
        )
        record.add_notes([notes])
        found.add(record)
    return found


def _attack(item: dict[str, Any]) -> Attack:
    system = item.get("system")
    damage = plain_text(at(system, "damage.value"))
    if damage and (more := whole_number(at(system, "bonuses.damageBonus"))):
        damage += f"{more:+}"
    return Attack(
        plain_text(item.get("name")),
        whole_number(at(system, "attack.num")),
        damage or "none",
        whole_number(at(system, "bonuses.attackBonus")) if damage else None,
        ranged=at(system, "ranges") == ["far"],
        rider=plain_text(at(system, "damage.special")).lower(),
    )


def _with_routine(attacks: list[Attack], written: str, doubts: list[str]) -> list[Attack]:
    """Items do not say which attacks go together, but the stat line in the notes often does."""
    first_choice = re.split(r" or (?=\d+ [a-z+])", written)[0]
    named = [attack for attack in attacks if attack.name.lower() in first_choice]
    named.sort(key=lambda attack: first_choice.find(attack.name.lower()))
    routine = named or [attack for attack in attacks if attack.damage != "none"][:1]
    if routine and not named and len(attacks) > 1:
        doubts.append(f"of its attacks, only {routine[0].name.lower()} is made each round")
    for attack in attacks:
        attack.in_routine = attack in routine
    return routine + [attack for attack in attacks if not attack.in_routine]


FORMAT = Format(
    "Foundry actors (Shadowdark)", lambda source: any(objects(source.json, _is_monster)), _read
)
