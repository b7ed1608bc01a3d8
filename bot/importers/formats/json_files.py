"""Monsters in JSON: our own export, or someone's list, map or nest of them."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from bot.importers.own_files.sheet_rows import SIGNATURE, column_called
from bot.importers.records import MOST_SHEETS, Found, Record, as_typed, one_line
from bot.importers.stat_lines.labels import ESSENTIAL, NO_RULE, field_called, letters
from bot.refusal import Refusal

FORMAT = 1

_OPENING = re.compile(r'\s*(?:\{\s*["}]|\{\s*\w+\s*:|\[\s*[{\]])')
_STRAY_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*+[\]},])')
_COMMENT = re.compile(r"(?m)^[ \t]*//.*")
_DEEPEST = 4
_MOST_KEYS = 200
_VALUES = ("raw", "text", "formula", "notation", "dice", "value", "average", "base", "score")
_HOLDERS = ("stats", "attributes", "abilities", "abilityscores", "scores", "combat", "defenses")
_COUNTS = ("count", "number", "num", "times", "quantity", "qty")


def is_json(text: str) -> bool:
    return _OPENING.match(_COMMENT.sub("", text[:5000])) is not None


def read_json(found: Found, text: str) -> None:
    document = _decoded(text)
    if isinstance(document, dict) and "format" in document and "sheets" in document:
        sheets = document["sheets"]
        if str(document["format"]) != str(FORMAT) or not isinstance(sheets, list):
            raise _unreadable("it is of a format that this version does not know")
        found.export = True
        monsters = [("", sheet) for sheet in sheets]
    else:
        monsters = list(islice(_monsters(document, "", 0), 2 * MOST_SHEETS + 1))
    for number, (key, monster) in enumerate(found.in_time(monsters), 1):
        where = f"Sheet {number}"
        if not isinstance(monster, dict) or len(monster) > _MOST_KEYS:
            found.add(Record(where, [], f"{where} is not an object of up to {_MOST_KEYS} keys."))
            continue
        if found.export or monster.keys() >= SIGNATURE:
            cells = [(one_line(name[:40]), _scalar(cell)) for name, cell in monster.items()]
        else:
            cells = list(_cells(monster, 0))[:_MOST_KEYS]
        if key and not any(field_called(heading) == "name" for heading, _ in cells):
            cells.insert(0, ("name", one_line(key.replace("_", " "))))
        found.headings += [heading for heading, _ in cells]
        found.add(Record(where, [(name, cell) for name, cell in cells if cell not in (None, "")]))


def _decoded(text: str) -> Any:
    lines = f"[{','.join(filter(str.strip, text.splitlines()))}]"

    def mended() -> str:
        return _STRAY_COMMA.sub(r"\1", _COMMENT.sub("", text))

    problems = []
    for attempt in (text, lines, None):
        try:
            return json.loads(attempt or mended(), strict=False)
        except (ValueError, RecursionError) as error:
            problems.append(str(error)[:100])
    raise _unreadable(problems[0])


def _unreadable(cause: str) -> Refusal:
    return Refusal(
        f"That JSON cannot be read: {cause}. It should look like "
        '[{"name": "Ogre", "hp": 20}]. Nothing was saved.'
    )


def _monsters(node: Any, key: str, depth: int) -> Iterator[tuple[str, Any]]:
    """Each, with the key that it stands under."""
    if isinstance(node, dict) and _is_monster(node, depth):
        yield key, node
    elif depth < _DEEPEST and isinstance(node, dict) and isinstance(node.get("name"), str):
        for item in node.values():
            for kind, variant in _monsters(item, "", depth + 1):
                kind = kind or _words(_first(variant, ("type", "variant")))
                yield f"{node['name']}, {kind}".strip(", "), variant
    elif depth < _DEEPEST and isinstance(node, list):
        objects = [item for item in node if isinstance(item, dict)]
        # Among monsters, one that lacks its numbers is still to be accounted for.
        if any(_is_monster(item, depth) for item in objects[:50]):
            for item in objects:
                yield from list(islice(_monsters(item, "", depth + 1), 50)) or [("", item)]
        else:
            for item in objects[:200]:
                yield from _monsters(item, "", depth + 1)
    elif depth < _DEEPEST and isinstance(node, dict):
        for name, item in node.items():
            if isinstance(item, list | dict):
                yield from _monsters(item, name, depth + 1)


def _is_monster(node: dict[str, Any], depth: int) -> bool:
    keys = list(node)[:_MOST_KEYS]
    fields = {field_called(key) for key in keys}
    if fields & ESSENTIAL:
        return True
    if "name" not in fields:
        return False
    within = (it for key in keys if isinstance(it := node[key], dict))
    if any({field_called(key) for key in list(it)[:_MOST_KEYS]} & ESSENTIAL for it in within):
        return True
    flat = not any(isinstance(node[key], list | dict) for key in keys)
    return flat and (depth == 0 or all(map(column_called, keys)))


def _scalar(cell: object) -> object:
    return one_line(cell) if isinstance(cell, str) else as_typed(cell)


def _cells(node: dict[str, Any], depth: int) -> Iterator[tuple[str, object]]:
    """Shallow keys first, since the first of two that mean the same is read."""
    nests = []
    bare = not {field_called(key) for key in list(node)[:_MOST_KEYS]} & ESSENTIAL
    for key, value in list(node.items())[:_MOST_KEYS]:
        heading, field = one_line(key[:40]), field_called(key)
        if field == "name" and depth:
            continue
        if not isinstance(value, list | dict):
            yield heading, _scalar(value)
        elif field in ("attacks", "attack", "routine"):
            yield "attacks", _attacks(value) or "None"
        elif isinstance(value, list):
            yield heading, _list(field, value)
        elif field not in (None, "stats", NO_RULE) and (parts := _parts(field, value)):
            yield from ((name or heading, cell) for name, cell in parts)
        elif depth < 2 and (bare or letters(key) in _HOLDERS) and _has_fields(value):
            nests.append(value)
        else:
            yield heading, _words(value)
    for nest in nests:
        yield from _cells(nest, depth + 1)


def _has_fields(node: dict[str, Any]) -> bool:
    return bool({field_called(key) for key in list(node)[:_MOST_KEYS]} - {None, "name", NO_RULE})


def _parts(field: str | None, node: dict[str, Any]) -> list[tuple[str, object]]:
    """A field that is an object, as the cells that it stands for."""
    keys = {letters(key): value for key, value in list(node.items())[:_MOST_KEYS]}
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
    return " ".join(_words(_value(it) if isinstance(it, dict) else it) for it in five)


def _first(node: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((node[key] for key in keys if node.get(key) not in (None, "")), None)


def _value(node: dict[str, Any]) -> Any:
    return _first(node, _VALUES)


def _list(field: str | None, items: list[Any]) -> str:
    if field in ("hd", "hit dice") and len(items) == 3 and all(type(it) is int for it in items):
        return "{}d{}{:+}".format(*items).removesuffix("+0")
    if field in ESSENTIAL:
        items = [_value(it) or it if isinstance(it, dict) else it for it in items[:40]]
    return one_line(("/" if field == "damage" else ", ").join(map(_words, items[:40])))


def _attacks(node: Any, depth: int = 0) -> str:
    """As a stat line would give them."""
    if isinstance(node, list) and depth < _DEEPEST:
        routines = all(
            isinstance(it, list) or (isinstance(it, dict) and "attacks" in it) for it in node
        )
        return (" or " if routines else ", ").join(_attacks(it, depth + 1) for it in node[:40])
    if not isinstance(node, dict):
        return _words(node)
    keys = {letters(key): value for key, value in list(node.items())[:_MOST_KEYS]}
    if "attacks" in keys and depth < _DEEPEST:
        return _attacks(keys["attacks"], depth + 1)
    name = _first(keys, ("name", "weapon", "attack", "type"))
    damage = _first(keys, ("damage", "dmg", "damagedice", "dice", "fixeddamage"))
    if name is None and damage is None:
        return ", ".join(f"{one_line(key)} ({_words(it)})" for key, it in list(node.items())[:40])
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
    if isinstance(node, list | dict) and depth >= _DEEPEST:
        return "…"
    if isinstance(node, dict):
        pairs = ((key, _words(it, depth + 1)) for key, it in list(node.items())[:40])
        prose = ("name", "description", "desc", "text")
        return " ".join(it if key in prose else f"{one_line(key)} {it}" for key, it in pairs if it)
    if isinstance(node, list):
        return ", ".join(filter(None, (_words(it, depth + 1) for it in node[:40])))
    return "" if node is None or node is False else str(_scalar(node))
