"""Reads monsters from JSON of no known format. They may be in a list, in a map, or nested."""

from collections.abc import Iterator
from typing import Any

from bot.importers.files.source import Source
from bot.importers.files.text import clean_cell, one_line
from bot.importers.formats.export_json import exported_cells
from bot.importers.own_files.sheet_rows import SIGNATURE, column_called
from bot.importers.records import Format, Found, Record
from bot.importers.stat_lines.labels import ESSENTIAL, NO_RULE, field_called, letters

_DEEPEST = 4
"""Objects below this depth are taken as details of something else, and not as monsters."""
_VALUES = ("raw", "text", "formula", "notation", "dice", "value", "average", "base", "score")
_HOLDERS = ("stats", "attributes", "abilities", "abilityscores", "scores", "combat", "defenses")
_NO_STATS = {None, "name", NO_RULE}
_COUNTS = ("count", "number", "num", "times", "quantity", "qty")


def _read(source: Source) -> Found:
    found = Found()
    for number, (key, monster) in enumerate(_monsters(source.json, "", 0), 1):
        cells = exported_cells(monster) if monster.keys() >= SIGNATURE else list(_cells(monster, 0))
        if key and not any(field_called(heading) == "name" for heading, _ in cells):
            cells.insert(0, ("name", one_line(key.replace("_", " "))))
        found.headings += [heading for heading, _ in cells]
        found.add(Record(f"Sheet {number}", [pair for pair in cells if pair[1] not in (None, "")]))
    return found


def _monsters(node: Any, key: str, depth: int) -> Iterator[tuple[str, Any]]:
    """Yield each monster in `node`, with the name to use if it has none of its own."""
    if isinstance(node, dict) and _is_monster(node, depth):
        yield key, node
    elif depth < _DEEPEST and isinstance(node, dict) and isinstance(node.get("name"), str):
        for item in node.values():
            for kind, variant in _monsters(item, "", depth + 1):
                kind = kind or _words(_first(variant, ("type", "variant")))
                yield f"{node['name']}, {kind}".strip(", "), variant
    elif depth < _DEEPEST and isinstance(node, list):
        objects = [item for item in node if isinstance(item, dict)]
        # In a list of monsters, an object without numbers is kept, so that the reply can name it.
        if any(_is_monster(item, depth) for item in objects):
            for item in objects:
                yield from list(_monsters(item, "", depth + 1)) or [("", item)]
        else:
            for item in objects:
                yield from _monsters(item, "", depth + 1)
    elif depth < _DEEPEST and isinstance(node, dict):
        for name, item in node.items():
            if isinstance(item, list | dict):
                yield from _monsters(item, name, depth + 1)


def _fields(node: dict[str, Any]) -> set[str | None]:
    return set(map(field_called, node))


def _is_monster(node: dict[str, Any], depth: int) -> bool:
    if _fields(node) & ESSENTIAL:
        return True
    if "name" not in _fields(node):
        return False
    if any(_fields(value) & ESSENTIAL for value in node.values() if isinstance(value, dict)):
        return True
    flat = not any(isinstance(value, list | dict) for value in node.values())
    return flat and (depth == 0 or all(map(column_called, node)))


def _cells(node: dict[str, Any], depth: int) -> Iterator[tuple[str, object]]:
    """Yield headings and values. Outer keys come first, so that they win over nested ones."""
    nests = []
    bare = not _fields(node) & ESSENTIAL
    for key, value in node.items():
        heading, field = one_line(key[:40]), field_called(key)
        if field == "name" and depth:
            continue
        if not isinstance(value, list | dict):
            yield heading, clean_cell(value)
        elif field in ("attacks", "attack", "routine"):
            yield "attacks", _attacks(value) or "None"
        elif isinstance(value, list):
            yield heading, _list(field, value)
        elif field not in (None, "stats", NO_RULE) and (parts := _parts(field, value)):
            yield from ((name or heading, cell) for name, cell in parts)
        elif depth < 2 and (bare or letters(key) in _HOLDERS) and _fields(value) - _NO_STATS:
            nests.append(value)
        else:
            yield heading, _words(value)
    for nest in nests:
        yield from _cells(nest, depth + 1)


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
    if damage is None:
        damage = "by weapon" if keys.get("byweapon") else _first(keys, ("effect", "effects"))
    words = [
        f"{_words(_first(keys, _COUNTS) or 1)} x {_words(name)}",
        f"{bonus:+}" if isinstance(bonus, int) else _words(bonus),
        f"({_words(_value(damage) if isinstance(damage, dict) else damage)})" if damage else "",
    ]
    return " ".join(filter(None, words))


def _words(node: Any, depth: int = 0) -> str:
    """Write any JSON value as plain text. Deep details are shortened to "…"."""
    if isinstance(node, list | dict) and depth >= _DEEPEST:
        return "…"
    if isinstance(node, dict):
        pairs = ((key, _words(value, depth + 1)) for key, value in node.items())
        prose = ("name", "description", "desc", "text")
        parts = (text if key in prose else f"{one_line(key)} {text}" for key, text in pairs if text)
        return " ".join(parts)
    if isinstance(node, list):
        return ", ".join(filter(None, (_words(item, depth + 1) for item in node)))
    return "" if node is None or node is False else str(clean_cell(node))


FORMAT = Format("JSON", lambda source: source.json is not None, _read)
