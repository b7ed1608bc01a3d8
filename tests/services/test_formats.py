"""Released documents stay readable. Run this file at a release to rewrite released_fields.txt."""

import json
from pathlib import Path

import msgspec
import pytest
from msgspec import inspect

from bot.services.formats.documents import (
    DamagedDocument,
    Entry,
    Record,
    SavedAbility,
    SavedSheet,
    decode,
)
from bot.services.formats.upgrades import FORMAT

RELEASED = Path(__file__).with_name("released_fields.txt")


def default_of(field):
    if field.required:
        return "required"
    default = field.default_factory() if field.default is msgspec.NODEFAULT else field.default
    return json.dumps(msgspec.to_builtins(default))


def facts_of(kind, place, seen):
    """Yield a line for each tag, field and allowed word that can be stored under a type."""
    if isinstance(kind, inspect.LiteralType):
        yield from (f"{place} may be {json.dumps(value)}" for value in kind.values)
    elif isinstance(kind, inspect.StructType):
        name = kind.cls.__name__
        if kind.tag_field == "type":
            yield f"{kind.tag} is a tag"
        if kind.cls not in seen:
            seen.add(kind.cls)
            assert kind.forbid_unknown_fields or kind.array_like, name
            for index, field in enumerate(kind.fields):
                key = f"{name}.{index if kind.array_like else field.encode_name}"
                if field.name != "format":
                    yield f"{key} = {default_of(field)}"
                    yield from facts_of(field.type, key, seen)
    else:
        inner = [getattr(kind, part, None) for part in ("type", "item_type", "value_type")]
        for part in filter(None, [*inner, *getattr(kind, "types", ())]):
            yield from facts_of(part, place, seen)


def stored_facts():
    kinds, seen = inspect.multi_type_info([Record, Entry, SavedSheet, SavedAbility]), set()
    return {fact for kind in kinds for fact in facts_of(kind, "", seen)}


def test_no_released_field_or_tag_disappears_or_changes_its_default():
    now = stored_facts()
    # A field that was required is in every stored document, so it may gain a default.
    now |= {f"{fact.split(' = ')[0]} = required" for fact in now if " = " in fact}
    lost = set(RELEASED.read_text(encoding="utf-8").splitlines()) - now
    assert not lost, "Restore these, or write an upgrader and take them off the list."


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_saved_ability_of_any_format_is_read(number):
    body = json.dumps({"format": number, "ability": {"name": "Zap"}}, separators=(",", ":"))
    assert decode(body, SavedAbility).ability.name == "Zap"


@pytest.mark.parametrize("number", [0, FORMAT + 1, "2", None])
def test_an_unknown_format_is_refused(number):
    with pytest.raises(DamagedDocument, match="stored ability is damaged"):
        decode(json.dumps({"format": number, "ability": {"name": "Zap"}}), SavedAbility)


if __name__ == "__main__":
    RELEASED.write_text("\n".join(sorted(stored_facts())) + "\n", encoding="utf-8")
