"""Reads monsters from JSON of no known format, key by key and at any depth."""

from collections.abc import Iterator
from typing import Any

from bot.importers.files.nested import require_shallow
from bot.importers.files.source import Source
from bot.importers.files.text import clean_cell, one_line
from bot.importers.formats.export_json import exported_cells
from bot.importers.own_files.sheet_rows import SIGNATURE, column_called
from bot.importers.records import Format, Found, Record
from bot.importers.stat_lines.labels import ESSENTIAL, NO_RULE, field_called, letters

_VALUES = ("raw", "text", "formula", "notation", "dice", "value", "average", "base", "score")
_HOLDERS = ("stats", "attributes", "abilities", "abilityscores", "scores", "combat", "defenses")
_GROUPS = dict.fromkeys(("ac", "aac", "dac"), "ac") | dict.fromkeys(("hd", "hit dice"), "hd")
_GROUPS |= dict.fromkeys(("attacks", "attack", "damage"), "attacks")
_GROUPS |= {field: field for field in ("hp", "thac0", "to hit", "morale", "stats", "save as")}
"""The fields that show where a monster's numbers are. Those of a group stand for each other."""
_NUMBERS = {"ac", "hd", "hp", "stats"}
_COUNTS = ("count", "number", "num", "times", "quantity", "qty")


def _read(source: Source) -> Found:
    require_shallow(source.json)
    found = Found()
    for number, (key, monster) in enumerate(_monsters(source.json, "", top=True), 1):
        record = record_of(monster, f"Sheet {number}")
        if key and not any(field_called(heading) == "name" for heading, _ in record.cells):
            record.cells.insert(0, ("name", one_line(key.replace("_", " "))))
        found.headings += [heading for heading, _ in record.cells] + list(monster)
        found.add(record)
    return found


def record_of(monster: dict[str, Any], where: str) -> Record:
    cells = exported_cells(monster) if monster.keys() >= SIGNATURE else _cells(monster, set())
    return Record(where, [pair for pair in cells if pair[1] not in (None, "")])


def _monsters(node: Any, key: str, *, top: bool = False) -> Iterator[tuple[str, Any]]:
    """Yield each monster in `node`, with the name to use if it has none of its own."""
    if isinstance(node, list):
        found = [(item, list(_monsters(item, "", top=top))) for item in node]
        # In a list of monsters, an object without numbers is kept, so that the reply can name it.
        is_bestiary = any(inside for _, inside in found)
        for item, inside in found:
            yield from inside or ([("", item)] if is_bestiary and isinstance(item, dict) else [])
    elif isinstance(node, dict) and _is_monster(node, top=top):
        yield key, node
    elif isinstance(node, dict):
        family = node.get("name")
        for name, item in node.items():
            for kind, monster in _monsters(item, "" if isinstance(family, str) else name):
                if isinstance(family, str):
                    kind = kind or _words(_first(monster, ("type", "variant")))
                    kind = f"{family}, {kind}".strip(", ")
                yield kind, monster


def _groups(node: dict[str, Any], *, deep: bool = True) -> set[str]:
    """Return the groups of fields that have a value here, or in the nameless objects within."""
    groups = set()
    for key, value in node.items():
        field = field_called(key)
        if field in _GROUPS and (value or field in ("ac", "dac")):
            groups.add(_GROUPS[field])
        elif deep and field in (None, "system") and isinstance(value, dict) and "name" not in value:
            groups |= _groups(value)
    return groups


def _is_monster(node: dict[str, Any], *, top: bool) -> bool:
    fields = set(map(field_called, node))
    if fields & ESSENTIAL or "name" not in fields:
        return bool(fields & ESSENTIAL)
    nests = [value for value in node.values() if isinstance(value, dict)]
    if any(_groups(nest, deep=False) & _NUMBERS for nest in nests):
        return True
    # Several nameless objects with the same numbers are kinds of one monster, and not its parts.
    kinds = (_groups(inner) for nest in nests for inner in nest.values() if isinstance(inner, dict))
    if _groups(node) & _NUMBERS and sum("ac" in groups for groups in kinds) < 2:
        return True
    flat = not any(isinstance(value, list | dict) for value in node.values())
    return flat and (top or all(map(column_called, node)))


def _cells(node: dict[str, Any], outer: set[str]) -> Iterator[tuple[str, object]]:
    """Yield a heading and a value for each key. `outer` holds the groups that are already read."""
    nests = []
    given = outer | {"name"} | _groups(node, deep=False)
    for key, value in node.items():
        heading, field = one_line(key[:40]), field_called(key)
        if field == "name" and outer:
            continue
        if not isinstance(value, list | dict):
            yield heading, clean_cell(value)
        elif field in ("attacks", "attack", "routine"):
            yield "attacks", _attacks(value) or "None"
        elif letters(key) in ("actions", "weapons") and "attacks" not in given:
            armed = [item for item in value if isinstance(item, dict) and _groups(item)]
            yield (
                ("attacks", " or ".join(map(_attacks, armed)))
                if armed
                else (heading, _words(value))
            )
        elif isinstance(value, list):
            yield ("" if field == "stats" else heading), _list(field, value)
        elif _is_nest(key, value, given):
            nests.append(value)
        elif field not in (None, NO_RULE):
            yield from ((name or heading, cell) for name, cell in _parts(field, value))
        else:
            yield heading, _words(value)
    for nest in nests:
        yield from _cells(nest, given)
        given |= _groups(nest)


def _is_nest(key: str, node: dict[str, Any], given: set[str]) -> bool:
    """Tell whether an object holds more of a monster's fields, and is not the value of one."""
    field, groups = field_called(key), _groups(node)
    if field == "stats" or (letters(key) in _HOLDERS and any(map(field_called, node))):
        return True
    return bool(groups - given) and (field in (None, "system") or len(groups) > 1)


def _parts(field: str | None, node: dict[str, Any]) -> list[tuple[str, object]]:
    """Return the cells for a field that is an object. An empty heading means the field's key."""
    keys = {letters(key): value for key, value in node.items()}
    if field in ("ac", "aac", "dac"):
        for name, heading in (("ascending", "aac"), ("aac", "aac"), ("descending", "dac")):
            if keys.get(name) is not None:
                return [(heading, _words(keys[name]))]
    if field in ("save", "save as"):
        numbers = keys["values"] if isinstance(keys.get("values"), dict) else keys
        return [("", _five_saves(numbers) or _words(_value(keys) or node))]
    if field in ("hd", "hit dice") and (count := _first(keys, _COUNTS)) is not None:
        sides, plus = _first(keys, ("die", "sides")), _first(keys, ("modifier", "bonus", "mod"))
        dice = _words(count) + (f"d{_words(sides).lstrip('d')}" if sides else "")
        return [("", dice + (f"{plus:+}" if isinstance(plus, int) and plus else ""))]
    parts: list[tuple[str, object]] = []
    if (value := _value(keys)) is not None:
        parts.append(("", _words(value)))
    within = ("hd", "hitdice") if field == "hp" else ()
    parts += [(name, _words(keys[name])) for name in within if keys.get(name)]
    return parts or [("", _words(node))]


def _five_saves(numbers: dict[str, Any]) -> str:
    by_initial = {key[:1].lower(): value for key, value in numbers.items()}
    if len(numbers) != 5 or by_initial.keys() != set("dwpbs"):
        return ""
    five = (by_initial[letter] for letter in "dwpbs")
    return " ".join(_words(_value(save) if isinstance(save, dict) else save) for save in five)


def _first(node: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((node[key] for key in keys if node.get(key) not in (None, "")), None)


def _value(node: dict[str, Any]) -> Any:
    return _first(node, _VALUES)


def _list(field: str | None, items: list[Any]) -> str:
    if field in ("hd", "hit dice") and len(items) == 3 and all(type(item) is int for item in items):
        return "{}d{}{:+}".format(*items).removesuffix("+0")
    if field in ESSENTIAL:
        items = [_value(item) or item if isinstance(item, dict) else item for item in items]
    return one_line(("/" if field == "damage" else ", ").join(map(_words, items)))


def _attacks(node: Any) -> str:
    """Write a list or an object of attacks as a stat line would give them."""
    if isinstance(node, list):
        routines = all(
            isinstance(item, list) or (isinstance(item, dict) and "attacks" in item)
            for item in node
        )
        return (" or " if routines else ", ").join(map(_attacks, node))
    if not isinstance(node, dict):
        return _words(node)
    keys = {letters(key): value for key, value in node.items()}
    if "attacks" in keys:
        return _attacks(keys["attacks"])
    name = _first(keys, ("name", "weapon", "attack", "type"))
    damage = _first(keys, ("damage", "dmg", "damagedice", "dice", "fixeddamage"))
    if name is None and damage is None:
        return ", ".join(f"{one_line(key)} ({_words(value)})" for key, value in node.items())
    bonus = _first(keys, ("bonus", "tohit", "attackbonus"))
    dice = _words(_value(damage) if isinstance(damage, dict) else damage)
    dice = dice or ("by weapon" if keys.get("byweapon") else "")
    rider = _words(_first(keys, ("effect", "effects", "rider", "special")))
    words = [
        f"{_words(_first(keys, _COUNTS) or 1)} x {_words(name)}",
        f"{bonus:+}" if isinstance(bonus, int) else _words(bonus),
        f"({dice} + {rider})" if dice and rider else f"({dice or rider})" if dice or rider else "",
    ]
    return " ".join(filter(None, words))


def _words(node: Any, depth: int = 0) -> str:
    """Write any JSON value as plain text. Deep details are shortened to "…"."""
    if isinstance(node, list | dict) and depth >= 4:
        return "…"
    if isinstance(node, dict):
        pairs = ((key, _words(value, depth + 1)) for key, value in node.items())
        prose = ("name", "description", "desc", "text")
        parts = (text if key in prose else f"{one_line(key)} {text}" for key, text in pairs if text)
        return " ".join(parts)
    if isinstance(node, list):
        return ", ".join(filter(None, (_words(item, depth + 1) for item in node)))
    return "" if node is None or node is False else str(clean_cell(node))


FORMAT = Format("JSON", lambda source: source.json is not None, _read, named=False)
