"""Applies the difference between two versions of a character to a third version.

This is how an edit is taken back without losing the edits that were made after it.
"""

from typing import Any

import msgspec
from msgspec.structs import replace

from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.fields import Number
from bot.rules.sheets.sheet import FIELDS, Character, Sheet
from bot.rules.sheets.weapons import FISTS

Values = dict[str, Any]

# Levels add to these numbers, so a difference in them is added to whatever they are now.
_COUNTED = ("level", "hp", "attack", *SAVES)
_LISTED_BY_NAME = ("weapons", "abilities")


def merged(now: Character, before: Character, after: Character) -> tuple[Character, list[str]]:
    """Return `now` with the name and sheet changed as they did from `before` to `after`.

    A value that is no longer as it was in `before` is kept. Also return the names of such values.
    """
    kept: list[str] = []
    values = _merged(_values(now), _values(before), _values(after), kept, counted=True)
    name, saves = values.pop("name"), {save: values.pop(save) for save in SAVES}
    values["save"] = saves["breath"]
    values["saves"] = {save: number for save, number in saves.items() if number != saves["breath"]}
    values |= {key: list(values[key].values()) for key in _LISTED_BY_NAME}
    sheet = msgspec.convert(values, Sheet)
    sheet.routine = [attack for attack in sheet.routine if attack.name in sheet.arsenal]
    if sheet.weapon not in sheet.arsenal:
        sheet.weapon = (sheet.weapons or [FISTS])[0].name
    return replace(now, name=name, sheet=sheet), kept


def _values(character: Character) -> Values:
    """Return every value of a sheet, arranged so that each can be compared by itself."""
    sheet = character.sheet
    names = zip(sheet.__struct_fields__, sheet.__struct_encode_fields__, strict=True)
    values = {key: msgspec.to_builtins(getattr(sheet, attribute)) for attribute, key in names}
    del values["save"], values["saves"]
    for key in _LISTED_BY_NAME:
        values[key] = {entry["name"]: entry for entry in values[key]}
    return values | {save: sheet.save_against(save) for save in SAVES} | {"name": character.name}


def _merged(now: Values, before: Values, after: Values, kept: list[str], counted: bool) -> Values:
    if now == before:
        return dict(after)
    result = dict(now)
    for key in {**before, **after}:
        current, old, new = now.get(key), before.get(key), after.get(key)
        if old == new:
            continue
        if current == old:
            result[key] = new
        elif counted and isinstance(current, dict):
            result[key] = _merged(current, before[key], after[key], kept, counted=False)
        elif counted and key in _COUNTED and None not in (current, old, new):
            result[key] = _within_limits(key, now[key] + after[key] - before[key])
        elif current != new:
            kept.append(key)
    return {key: value for key, value in result.items() if value is not None}


def _within_limits(key: str, number: int) -> int:
    kind = FIELDS[key].kind
    assert isinstance(kind, Number)
    return max(kind.low, min(number, kind.high))
