"""The options of an ability: one reader behind `/ability save`, spreadsheets and exports."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from msgspec.structs import asdict

from bot.dice import STATS
from bot.refusal import Refusal
from bot.rules.effects.arts import TECHNIQUES
from bot.rules.sheets.ability import SAVES, Ability, Deed, Effect, When, Who
from bot.rules.sheets.names import LONGEST_COMMENT, checked, fold, listed, same_as, tidy
from bot.rules.sheets.options import read_amount, read_option
from bot.rules.sheets.sheet import Options, Value

ABILITY_OPTIONS = Ability.__struct_fields__
CHOICES: dict[str, tuple[str, ...]] = {
    "when": get_args(When),
    "who": get_args(Who),
    "save": SAVES,
    "saved": ("half", "none"),
    "effect": get_args(Effect),
    "do": get_args(Deed),
}
KINDS_OF_ATTACK = ("weapon", "unarmed", "melee", "ranged")
AFTER_AN_ATTACK = ("hit", "struck", "missed")
LARGEST_AMOUNT = 10_000
ARTS = tuple(Ability(name, when="art") for name in TECHNIQUES)

_AMOUNTS = ("damage", "heal", "ongoing")
_READ_LIKE = {
    "attack": "attack",
    "ac": "ac",
    "turns": "wounds",
    "reduce": "wounds",
    "uses": "wounds",
    "may": "shield",
}
"""The sheet option that takes the same values."""
_OTHER_NAMES = {
    "save": {
        "poison": "death",
        "deathray": "death",
        "wand": "wands",
        "dragonbreath": "breath",
        "spell": "spells",
    }
}
_EMPTY_CELLS = ("", "-", "–", "—")


def read_ability(typed: Mapping[str, object]) -> Ability:
    """Values as Discord sends them, or as someone types them in a cell."""
    if unknown := [tidy(key)[:40] for key in typed if key not in ABILITY_OPTIONS]:
        raise Refusal(
            f"An ability has no option “{unknown[0]}”. "
            f"It has {listed(ABILITY_OPTIONS, most=len(ABILITY_OPTIONS))}."
        )
    name = checked(_text(typed.get("name")), "An ability's name")
    given = {
        option: text
        for option, value in typed.items()
        if option != "name" and not _is_empty(option, text := _text(value))
    }
    if art := art_called(name):
        if {option: fold(text) for option, text in given.items()} == {"when": "art"}:
            return art
        raise _taken_by(art)
    options: dict[str, Any] = {option: _read(option, text) for option, text in given.items()}
    if "saved" in options and "save" not in options:
        raise Refusal("saved says what a successful save does, and there is no save. Add save.")
    if options.get("effect") == "none" and "condition" not in options:
        del options["effect"]
    ability = Ability(name, **options)
    if fault := next(_faults(ability), None):
        raise Refusal(fault)
    return ability


def read_own_ability(typed: Mapping[str, object]) -> Ability:
    """One for a member to save. A sheet may also carry an Art."""
    ability = read_ability(typed)
    if ability.when == "art":
        raise _taken_by(ability)
    return ability


def as_options(ability: Ability) -> Options:
    """The name and whatever is not at its default. `read_ability` reads it back."""
    defaults = asdict(Ability(""))
    return {name: value for name, value in asdict(ability).items() if value != defaults[name]}


def art_called(name: str) -> Ability | None:
    art = same_as(name, TECHNIQUES)
    return Ability(art, when="art") if art else None


def _taken_by(art: Ability) -> Refusal:
    return Refusal(
        f"{art.name} is one of the five Arts, which /ability give hands out as they are. "
        "Give your own ability another name."
    )


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else tidy(str(value))


def _is_empty(option: str, text: str) -> bool:
    if option in ("do", "save", "only", "condition", *_AMOUNTS) and fold(text) == "none":
        return True
    return text in _EMPTY_CELLS or (option, text) == ("reduce", "0")


def _read(option: str, text: str) -> Value:
    if option in _READ_LIKE:
        return read_option(_READ_LIKE[option], text, called=option)
    if option in CHOICES:
        return _choice(option, text)
    if option in _AMOUNTS:
        return _amount(option, text)
    if option == "only":
        return same_as(text, KINDS_OF_ATTACK) or checked(text, "A weapon's name")
    if option == "condition":
        return checked(text, "A condition's name")
    return checked(text, "An ability's text", LONGEST_COMMENT)


def _choice(option: str, text: str) -> str:
    spellings = {choice.replace("-", ""): choice for choice in CHOICES[option]}
    if choice := (spellings | _OTHER_NAMES.get(option, {})).get(re.sub(r"[\W_]", "", fold(text))):
        return choice
    raise Refusal(f"“{text[:40]}” will not do for {option}. Give {listed(CHOICES[option], 'or')}.")


def _amount(option: str, text: str) -> str:
    amount = read_amount(text)
    if amount.may_divide_by_zero:
        # It would refuse whichever command set the ability off, even the turn's passing.
        raise Refusal(f"{option}:{amount.text} could divide by 0. Use another divisor.")
    if amount.highest <= 0:
        raise Refusal(f"{option}:{amount.text} never comes to more than 0. Raise it or drop it.")
    if amount.with_stats(dict.fromkeys(STATS, 1)).highest > LARGEST_AMOUNT:
        raise Refusal(
            f"{option}:{amount.text} is too large: an ability's amounts come to at most "
            f"{LARGEST_AMOUNT:,}. Lower it."
        )
    return amount.text


def _faults(it: Ability) -> Iterator[str]:
    """Whatever the engine would ignore, since its author would go on believing in it."""
    harms = it.damage or it.condition or it.do
    if not it.condition:
        for option in ("turns", "attack", "ac", "effect", "ongoing"):
            if getattr(it, option):
                yield f"{option} describes a condition, and there is none. Name it with condition."
    if not (harms or it.heal or it.reduce or it.text):
        yield f"{it.name} could do nothing. Give it damage, heal, condition, do, reduce or text."
    if it.only and it.when not in AFTER_AN_ATTACK:
        yield f"only narrows an attack, and when:{it.when} has none. Use hit, struck or missed."
    if it.reduce and it.when != "struck":
        yield "reduce softens an attack that hits its owner, so it needs when:struck."
    if it.may and it.when == "use":
        yield "may asks before an ability sets itself off, and when:use never does. Leave it out."
    if it.save and not harms:
        yield "There is nothing to save against. Add damage, condition or do, or leave save out."
    if it.damage and it.heal:
        yield (
            "damage and heal would fall on the same fighters. To harm one and heal another, save "
            "two abilities, each with its own who."
        )
    if it.who == "other" and it.when == "turn":
        yield "As a turn begins there is no other party. Use who:self, engaged, foes or allies."
    if it.whom != Ability(it.name, it.when).whom and not (harms or it.heal):
        yield "who says whom damage, heal, condition or do falls on, and there is none of them."
    if it.do == "attack" and it.whom == "self":
        yield "do:attack would have its owner attack themselves. Say whom, as in who:engaged."
    if it.do == "attack" and it.when == "fall":
        yield "One who has fallen makes no attack. For a parting blow, give damage instead."
    if it.when == "fall" and it.whom == "self" and harms:
        yield "Only heal reaches one who has fallen. Leave the rest out, or change who."
