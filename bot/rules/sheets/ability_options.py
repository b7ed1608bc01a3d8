"""Reads the options of an ability, whether they come from `/ability save` or from a file."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, get_args

from msgspec.structs import asdict

from bot.dice import STATS
from bot.refusal import Refusal
from bot.rules.sheets.ability import SAVES, TECHNIQUES, Ability, Effect, Maneuver, Until, When, Who
from bot.rules.sheets.amounts import extremes, read_amount
from bot.rules.sheets.fields import Choice, Kind, Number, Parsed, Text, YesNo, wrong_value
from bot.rules.sheets.names import LONGEST_COMMENT, checked, fold, listed, same_as, tidy
from bot.rules.sheets.sheet import Options

ABILITY_OPTIONS = Ability.__struct_fields__
KINDS_OF_ATTACK = ("weapon", "unarmed", "melee", "ranged")
AFTER_AN_ATTACK = ("hit", "struck", "missed")
LARGEST_AMOUNT = 10_000
MOST_TURNS = 999
ARTS = tuple(Ability(name, when="art") for name in TECHNIQUES)

_AMOUNTS = ("damage", "heal", "ongoing")
_EMPTY_CELLS = ("", "-", "--", "–", "—", "n/a", "n.a.", "#n/a")
_SAVE_SYNONYMS = {
    "poison": "death",
    "deathray": "death",
    "wand": "wands",
    "dragonbreath": "breath",
    "spell": "spells",
}
CHOICES = {
    "when": Choice(get_args(When)),
    "who": Choice(get_args(Who)),
    "save": Choice(SAVES, _SAVE_SYNONYMS),
    "saved": Choice(("half", "none")),
    "effect": Choice(get_args(Effect)),
    "do": Choice(get_args(Maneuver)),
    "until": Choice(get_args(Until), {"damage": "hurt", "damaged": "hurt", "saved": "save"}),
}
_KINDS: dict[str, Kind] = {
    **CHOICES,
    **dict.fromkeys(("attack", "ac"), Number()),
    **dict.fromkeys(("reduce", "uses"), Number(1, 99)),
    "may": YesNo(),
    "only": Parsed(lambda text: same_as(text, KINDS_OF_ATTACK) or checked(text, "A weapon's name")),
    "condition": Text("A condition's name"),
    "text": Text("An ability's text", LONGEST_COMMENT),
}


def read_ability(typed: Mapping[str, object]) -> Ability:
    """Make an ability from values as Discord sends them, or as someone types them in cells."""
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
        raise _name_is_taken(art)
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
    """Read an ability that a member wants to save. Unlike `read_ability`, refuse an Art."""
    ability = read_ability(typed)
    if ability.when == "art":
        raise _name_is_taken(ability)
    return ability


def as_options(ability: Ability) -> Options:
    """Return the name and each option that differs from its default, for `read_ability`."""
    defaults = asdict(Ability(""))
    return {name: value for name, value in asdict(ability).items() if value != defaults[name]}


def art_called(name: str) -> Ability | None:
    art = same_as(name, TECHNIQUES)
    return Ability(art, when="art") if art else None


def _name_is_taken(art: Ability) -> Refusal:
    return Refusal(
        f"{art.name} is one of the five Arts, which /ability give hands out as they are. "
        "Give your own ability another name."
    )


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else tidy(str(value))


def _is_empty(option: str, text: str) -> bool:
    if option != "text" and fold(text).rstrip(".") in ("none", "nil", "na"):
        # For these two, `none` is one of the choices.
        return option not in ("saved", "effect") or fold(text).rstrip(".") != "none"
    return fold(text) in _EMPTY_CELLS or (option, text) == ("reduce", "0")


def read_turns(text: str, most: int = MOST_TURNS) -> int | str:
    """Read how many turns a condition lasts, as a number or as dice."""
    with suppress(Refusal):
        return Number(1, most).read(text, "turns")
    with suppress(Refusal):
        dice = read_amount(text)
        (roll,) = dice.command.rolls
        is_plain = roll.dice and not (roll.comment or dice.uses_stats or dice.may_divide_by_zero)
        if is_plain and 0 < extremes(dice.text)[1] <= most:
            return dice.text
    raise wrong_value(text, "turns", f"a whole number from 1 to {most}, or dice such as 2d4")


def _targets(text: str) -> int | str:
    with suppress(Refusal):
        return "all" if fold(text) == "all" else Number(1, 99).read(text, "targets")
    raise wrong_value(text, "targets", "a whole number from 1 to 99, or all")


def _read(option: str, text: str) -> object:
    if option != "text":
        # People end a cell as they end a sentence.
        text = text.rstrip(".,; ") or text
    if option == "turns":
        return read_turns(text, 99)
    if option == "targets":
        return _targets(text)
    return _amount(option, text) if option in _AMOUNTS else _KINDS[option].read(text, option)


def _amount(option: str, text: str) -> str:
    amount = read_amount(text)
    if amount.may_divide_by_zero:
        # Otherwise any command that triggers the ability could fail later, even /next.
        raise Refusal(f"{option}:{amount.text} could divide by 0. Use another divisor.")
    if amount.highest <= 0:
        raise Refusal(f"{option}:{amount.text} never comes to more than 0. Raise it or drop it.")
    if amount.with_stats(dict.fromkeys(STATS, 1)).highest > LARGEST_AMOUNT:
        raise Refusal(
            f"{option}:{amount.text} is too large: an ability's amounts come to at most "
            f"{LARGEST_AMOUNT:,}. Lower it."
        )
    return amount.text


def _faults(ability: Ability) -> Iterator[str]:
    """Describe each option that the rules would ignore, so that its author is not misled."""
    name, when = ability.name, ability.when
    harms = ability.damage or ability.condition or ability.do
    if not ability.condition:
        for option in ("turns", "until", "attack", "ac", "effect", "ongoing"):
            if getattr(ability, option):
                yield f"{option} describes a condition, and there is none. Name it with condition."
    if not (harms or ability.heal or ability.reduce or ability.text):
        yield f"{name} could do nothing. Give it damage, heal, condition, do, reduce or text."
    if ability.only and when not in AFTER_AN_ATTACK:
        yield f"only narrows an attack, and when:{when} has none. Use hit, struck or missed."
    if ability.reduce and when != "struck":
        yield "reduce softens an attack that hits its owner, so it needs when:struck."
    if ability.may and when == "use":
        yield "may asks before an ability sets itself off, and when:use never does. Leave it out."
    if ability.save and not harms:
        yield "There is nothing to save against. Add damage, condition or do, or leave save out."
    if ability.targets and (when, ability.whom) != ("use", "other"):
        yield "targets counts those whom /use names, so it needs when:use and who:other."
    if ability.damage and ability.heal:
        yield (
            "damage and heal would fall on the same fighters. To harm one and heal another, save "
            "two abilities, each with its own who."
        )
    if ability.who == "other" and when == "turn":
        yield "As a turn begins there is no other party. Use who:self, engaged, foes or allies."
    if ability.whom != Ability(name, when).whom and not (harms or ability.heal):
        yield "who says whom damage, heal, condition or do falls on, and there is none of them."
    if ability.do == "attack" and ability.whom == "self":
        yield "do:attack would have its owner attack themselves. Say whom, as in who:engaged."
    if ability.do == "attack" and when == "fall":
        yield "One who has fallen makes no attack. For a parting blow, give damage instead."
    if when == "fall" and ability.whom == "self" and harms:
        yield "Only heal reaches one who has fallen. Leave the rest out, or change who."
