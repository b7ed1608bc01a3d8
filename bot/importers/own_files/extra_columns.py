"""Reads and writes the columns for abilities, spent uses, conditions and standing answers.

In a JSON file each is a list or an object. A spreadsheet's cell holds the same JSON as text.
"""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from bot.importers.stat_lines.monsters import Unreadable
from bot.refusal import Refusal
from bot.rules.sheets.ability import MOST_ABILITIES, MOST_CONDITIONS, Condition
from bot.rules.sheets.ability_options import as_options, read_ability
from bot.rules.sheets.amounts import read_amount
from bot.rules.sheets.names import checked, fold
from bot.rules.sheets.options import read_option
from bot.rules.sheets.sheet import Character

T = TypeVar("T")

_Word = Annotated[str, Meta(min_length=1, max_length=100)]
_Abilities = Annotated[list[dict[str, Any]], Meta(max_length=MOST_ABILITIES)]
_Used = dict[str, Annotated[int, Meta(ge=0, le=9999)]]
_Conditions = Annotated[dict[str, Condition], Meta(max_length=MOST_CONDITIONS)]
_Answers = Annotated[dict[_Word, _Word], Meta(max_length=100)]


def to_cells(character: Character) -> dict[str, object]:
    cells = {
        "abilities": [as_options(ability) for ability in character.sheet.abilities],
        "uses spent": dict(character.harm.used),
        "conditions": msgspec.to_builtins(character.conditions),
        "standing answers": dict(character.standing_answers),
    }
    return {column: cell for column, cell in cells.items() if cell}


def from_cells(character: Character, cells: Mapping[str, object]) -> None:
    for column, read in _READERS.items():
        try:
            if column in cells:
                read(character, cells[column])
        except Refusal as refusal:
            raise Unreadable([(column, str(refusal).splitlines()[0])]) from None


def _decoded(cell: object, kind: type[T]) -> T:
    try:
        if isinstance(cell, str):
            return msgspec.json.decode(cell, type=kind)
        return msgspec.convert(cell, kind)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise Refusal(f"it is not as an export writes it: {str(error)[:100]}.") from None


def _abilities(character: Character, cell: object) -> None:
    abilities = [read_ability(options) for options in _decoded(cell, _Abilities)]
    if len({fold(ability.name) for ability in abilities}) < len(abilities):
        raise Refusal("two abilities have one name. Rename one.")
    character.sheet.abilities = abilities


def _used(character: Character, cell: object) -> None:
    used = _decoded(cell, _Used)
    character.bear(replace(character.harm, used={name: n for name, n in used.items() if n}))


def _conditions(character: Character, cell: object) -> None:
    for name, condition in _decoded(cell, _Conditions).items():
        read_option("attack", condition.attack)
        read_option("ac", condition.ac)
        if not all(0 <= (n or 0) <= 9999 for n in (condition.turns, condition.rounds)):
            raise Refusal("a condition lasts from 0 to 9,999 turns or rounds.")
        damage = read_amount(condition.damage) if condition.damage else None
        if damage and damage.uses_stats:
            raise Refusal("a condition's damage takes no stat. Write the number instead.")
        name = checked(name, "A condition's name")
        character.conditions[name] = replace(condition, damage=damage and damage.text)


def _answers(character: Character, cell: object) -> None:
    answers = _decoded(cell, _Answers)
    character.standing_answers = {
        checked(question, "A question", 100): checked(answer, "An answer", 100)
        for question, answer in answers.items()
    }


_READERS: dict[str, Callable[[Character, object], None]] = {
    "abilities": _abilities,
    "uses spent": _used,
    "conditions": _conditions,
    "standing answers": _answers,
}
COLUMNS = tuple(_READERS)
