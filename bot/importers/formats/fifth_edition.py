"""Reads fifth edition monsters in JSON, in the shapes that copies of its SRD have."""

import json
import re
from contextlib import suppress
from typing import Any

from bot.dice import STATS
from bot.importers.files.nested import at, objects, plain_text, whole_number
from bot.importers.files.source import Source
from bot.importers.records import Format, Found, Record
from bot.importers.stat_lines import actions
from bot.importers.stat_lines.labels import field_called, letters

_ACTIONS = ("actions", "action", "actionsjson")
_TRAITS = ("specialabilities", "traits", "trait", "specialabilitiesjson")
_RATINGS = ("challengerating", "challenge", "cr")
_LISTS = {
    "immune": (
        "damageimmunities",
        "immune",
        "immunities",
        "conditionimmunities",
        "conditionimmune",
    ),
    "resists": ("damageresistances", "resist", "resistances"),
}
_NUMBERS = ("value", "average", "ac", "max", "special")
# Some files write a roll or a link as a tag, such as {@damage 1d6} or {@condition prone}.
_TAGS = {
    r"\{@atkr? r[^{}]{0,9}\}": "Ranged Attack:",
    r"\{@atkr? [^{}]{0,9}\}": "Melee Attack:",
    r"\{@hit (\d+)\}": r"+\1",
    r"\{@h\}": "Hit: ",
    r"\{@dc (\d+)\}": r"DC \1",
    r"\{@\w+ ?([^{}|]*)(?:\|[^{}]*)?\}": r"\1",
}


def _by_letters(node: Any) -> dict[str, Any]:
    return {letters(key): value for key, value in node.items()} if isinstance(node, dict) else {}


def _has_numbers(node: dict[str, Any]) -> bool:
    return set(map(field_called, node)) >= {"name", "ac", "hp"}


def is_monster(node: dict[str, Any]) -> bool:
    """Tell whether an object has an attack in this edition's words, or its rating and no other."""
    keys, fields = _by_letters(node), set(map(field_called, node))
    if not _has_numbers(node) or fields & {"attacks", "attack", "damage", "thac0", "weapon"}:
        return False
    described = (text for _, text in _named_texts(at(keys, *_ACTIONS)))
    is_rated = at(keys, *_RATINGS) is not None and "melee" not in keys
    return is_rated or any("Hit:" in text and actions.ATTACK.search(text) for text in described)


def _read(source: Source) -> Found:
    found = Found()
    # An entry that only changes another one has a `_copy` key. It is kept, so that it is named.
    entries = objects(source.json, lambda node: _has_numbers(node) or "_copy" in node)
    for number, monster in enumerate(entries, 1):
        found.add(record_of(monster, f"Sheet {number}"))
    return found


def record_of(monster: dict[str, Any], where: str) -> Record:
    keys = _by_letters(monster)
    fields = {field_called(key): value for key, value in monster.items()}
    record = Record(where, [("name", plain_text(fields.get("name")))])
    if not _has_numbers(monster):
        return record
    modifiers = _modifiers(monster)
    rated = re.search(r"([\d,]+) XP", plain_text(at(keys, *_RATINGS))[:100])
    record.cells += [
        ("aac", _number(fields["ac"])),
        ("hp", _number(fields["hp"])),
        ("hit dice", _hit_dice(keys, fields["hp"], modifiers.get("con", 0))),
        ("xp", plain_text(fields.get("xp")) or (rated[1] if rated else "")),
        *((stat, f"{modifier:+}") for stat, modifier in modifiers.items()),
        *((field, _listed(keys.get(key))) for field, names in _LISTS.items() for key in names),
    ]
    described = _named_texts(at(keys, *_ACTIONS))
    record.attacks = actions.attacks_of(described, record.doubts)
    # An attack that is read in full needs no note.
    whole = {attack.name for attack in record.attacks if not attack.rider}
    described = [pair for pair in described if pair[0].lower() not in whole]
    record.add_notes(
        f"{name}: {text}" for name, text in described + _named_texts(at(keys, *_TRAITS))
    )
    return record


def _number(value: Any) -> str:
    """Return the first number of `15`, `"15 (hide)"`, `{"value": 15}` or a list of those."""
    value = value[0] if isinstance(value, list) and value else value
    return plain_text(at(_by_letters(value), *_NUMBERS) or value).partition(" (")[0]


def _hit_dice(keys: dict[str, Any], hp: Any, constitution: int) -> str:
    within = at(_by_letters(hp), "formula", "notes", "dice")
    text = plain_text(at(keys, "hitpointsroll", "hitdice") or within or hp)
    dice = re.search(r"(?<!\d)([1-9]\d?)d\d\d?( ?[-+] ?\d{1,3})?", text)
    if dice is None:
        # Wounds and saves then follow from the hit points.
        return f"{points} hp" if (points := whole_number(_number(hp))) else ""
    # Many files leave out what Constitution adds to each die.
    return dice[0] if dice[2] or not constitution else f"{dice[0]}{int(dice[1]) * constitution:+}"


def _modifiers(monster: dict[str, Any]) -> dict[str, int]:
    holder = at(_by_letters(monster), "stats", "abilityscores", "abilities")
    named = monster | holder if isinstance(holder, dict) else monster
    scores: dict[Any, Any] = {field_called(key): value for key, value in named.items()}
    if isinstance(holder, list) and len(holder) == len(STATS):
        scores = dict(zip(("str", "dex", "con", "int", "wis", "cha"), holder, strict=True))
    numbers = {stat: whole_number(scores.get(stat)) for stat in STATS}
    return {stat: (score - 10) // 2 for stat, score in numbers.items() if score and score < 100}


def _listed(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(filter(None, map(_listed, value)))
    if isinstance(value, dict):
        kinds = _listed(at(value, "name", "immune", "resist", "special")).replace(";", ",")
        return f"{kinds} {plain_text(value.get('note'))}".strip()
    return plain_text(value)


def _named_texts(value: Any) -> list[tuple[str, str]]:
    """Return the name and the description of each action or trait."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value)
    if isinstance(value, dict):
        value = value.get("list") or [{"name": key, "desc": text} for key, text in value.items()]
    if not isinstance(value, list):
        return actions.in_text(_text(value))
    pairs = []
    for entry in value:
        keys = _by_letters(entry)
        text = _text(at(keys, "desc", "description", "content", "text", "entries"))
        if (bonus := whole_number(keys.get("attackbonus"))) and not actions.ATTACK.search(text):
            text = f"Attack: {bonus:+}. Hit: {_damage(keys)}. {text}"
        pairs += [(_text(keys.get("name")), text)] if keys else actions.in_text(_text(entry))
    return pairs


def _damage(action: dict[str, Any]) -> str:
    """Word the damage of an action that has keys for it, but no sentence."""
    parts = []
    for part in objects(action.get("damage") or action, lambda node: bool(_dice(node))):
        more = whole_number(_by_letters(part).get("damagebonus"))
        kind = plain_text(at(part, "damage_type.name", "damage_type"))
        parts.append(f"{_dice(part)}{f'{more:+}' if more else ''} {kind} damage".replace("  ", " "))
    return " plus ".join(parts) or f"{plain_text(action.get('damage'))} damage"


def _dice(node: dict[str, Any]) -> str:
    return plain_text(_by_letters(node).get("damagedice"))


def _text(value: Any) -> str:
    text = " ".join(map(plain_text, value if isinstance(value, list) else [value]))
    for tag, words in _TAGS.items() if "{@" in text else ():
        text = re.sub(tag, words, text)
    return text


FORMAT = Format("5e SRD JSON", lambda source: any(objects(source.json, is_monster)), _read)
