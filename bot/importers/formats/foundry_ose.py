"""Reads the monsters that Foundry VTT exports from its Old-School Essentials system."""

from typing import Any

from bot.importers.files.nested import at, objects, plain_text, whole_number
from bot.importers.files.source import Source
from bot.importers.records import Format, Found, Record
from bot.importers.stat_lines.attacks import Attack
from bot.rules.sheets.weapons import weapon_called

_SAVES = ("death", "wand", "paralysis", "breath", "spell")
_NO_PATTERN = "transparent"


def _is_monster(node: dict[str, Any]) -> bool:
    numbers = at(node, "system.hp.hd", "data.hp.hd", "system.thac0", "data.thac0")
    return node.get("type") == "monster" and numbers is not None


def _read(source: Source) -> Found:
    found = Found()
    for number, actor in enumerate(objects(source.json, _is_monster), 1):
        system = at(actor, "system", "data")
        record = Record(f"Sheet {number}", [("name", plain_text(actor.get("name")))])
        saves = [whole_number(at(system, f"saves.{save}.value")) for save in _SAVES]
        record.cells += [
            _armor_class(system, record.doubts),
            ("hit dice", plain_text(at(system, "hp.hd"))),
            ("hp", whole_number(at(system, "hp.max", "hp.value")) or ""),
            ("to hit", f"{_to_hit(system):+}" if at(system, "thac0") else ""),
            ("save", " ".join(map(str, saves)) if all(saves) else ""),
            ("morale", whole_number(at(system, "details.morale")) or ""),
            ("xp", plain_text(at(system, "details.xp"))),
        ]
        weapons = objects(actor.get("items"), lambda item: item.get("type") == "weapon")
        record.attacks = _attacks(list(weapons), _to_hit(system), record.doubts)
        for item in objects(actor.get("items"), lambda item: item.get("type") == "ability"):
            text = plain_text(at(item, "system.description", "data.description"))
            record.add_notes([f"{plain_text(item.get('name'))}: {text}"])
        record.add_notes([plain_text(at(system, "details.biography"))])
        found.add(record)
    return found


def _armor_class(system: Any, doubts: list[str]) -> tuple[str, object]:
    """Choose between the two scales. The one that a world does not use may be left at its start."""
    down, up = whole_number(at(system, "ac.value")), whole_number(at(system, "aac.value"))
    if up and (not down or down == 9 or down + up == 19):
        return "aac", up
    if up and up != 10:
        doubts.append(f"AC {down} and AAC {up} disagree, so the first is taken")
    return "dac", "" if down is None else down


def _to_hit(system: Any) -> int:
    thac0 = whole_number(at(system, "thac0.value")) or 19
    return 19 - thac0 or whole_number(at(system, "thac0.bba")) or 0


def _attacks(weapons: list[dict[str, Any]], to_hit: int, doubts: list[str]) -> list[Attack]:
    """Weapons of one colour, which Foundry calls a pattern, are used together in a round."""
    attacks, patterns = [], []
    for weapon in weapons:
        system = at(weapon, "system", "data")
        patterns.append(plain_text(at(system, "pattern")) or _NO_PATTERN)
        attack = Attack(plain_text(weapon.get("name")), whole_number(at(system, "counter.max")))
        attack.damage = plain_text(at(system, "damage")) or "none"
        attack.bonus = to_hit + (whole_number(at(system, "bonus")) or 0)
        attack.ranged = bool(at(system, "missile")) and not at(system, "melee")
        attacks.append(attack)
    first = next((pattern for pattern in patterns if pattern != _NO_PATTERN), _NO_PATTERN)
    for attack, pattern in zip(attacks, patterns, strict=True):
        attack.in_routine = pattern == first
    if first == _NO_PATTERN and len(attacks) > 1:
        natural = all(weapon_called(attack.name).reach == "unarmed" for attack in attacks)
        for attack in attacks[1:]:
            attack.in_routine = natural
        taken = "all are" if natural else "only the first is"
        doubts.append(f"its attacks have no pattern, so {taken} made each round")
    return attacks


FORMAT = Format(
    "Foundry actors (OSE)", lambda source: any(objects(source.json, _is_monster)), _read
)
