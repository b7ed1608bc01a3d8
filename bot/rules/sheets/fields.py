"""How a field of a sheet is declared, and the kinds of value that a field can hold."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

from msgspec import MsgspecError, Struct
from msgspec.json import decode

from bot.refusal import Refusal
from bot.rules.sheets.names import LONGEST_NAME, checked, fold, listed, tidy

_YES = ("yes", "y", "true", "on", "1", "1.0", "x", "✓", "✔")
_NO = ("no", "n", "false", "off", "0", "0.0", "none", "-")


class Kind(Struct, frozen=True):
    """Says how one kind of value is read, written to a file and shown on a card."""

    option_type: ClassVar[type] = str
    """The type of a slash command's option of this kind."""
    opening: ClassVar[str] = r"\S"
    """A pattern for how a value begins. It tells a stat line's label from a word of prose."""
    has_items: ClassVar[bool] = False
    """Whether a value is a list or a map, and so may hold commas."""

    def read(self, text: str, name: str) -> Any:
        """Return the value that `text` spells. A refusal calls the field `name`."""
        raise NotImplementedError

    def write(self, value: Any) -> object:
        """Return the value as JSON data that `read` understands."""
        return value

    def show(self, value: Any) -> str:
        return str(value)


def wrong_value(text: str, name: str, wanted: str) -> Refusal:
    return Refusal(f"“{text[:40]}” will not do for {name}. Give {wanted}.")


class Number(Kind, frozen=True):
    option_type = int
    opening = r"[-+]? ?\.?\d"

    low: int = -99
    high: int = 99

    def read(self, text: str, name: str) -> int:
        digits = re.sub("[−–]", "-", fold(text))
        if self.high > 9999:
            digits = re.sub(r"(?<=\d)[,. ](?=\d{3}\b)", "", digits)
        number = re.fullmatch(r"([+-]?) ?([0-9]{1,9})(?:[.,]0{1,2})?", digits)
        if number and self.low <= (value := int(number[1] + number[2])) <= self.high:
            return value
        raise wrong_value(text, name, f"a whole number from {self.low} to {self.high}")


class Die(Kind, frozen=True):
    """One die, such as d8. The sheet stores its number of sides."""

    def read(self, text: str, name: str) -> int:
        with suppress(Refusal):
            return Number(2, 100).read(re.sub(r"^1?d", "", fold(text)), name)
        raise wrong_value(text, name, "one die from d2 to d100, such as d8")

    def write(self, value: int) -> str:
        return f"d{value}"


class YesNo(Kind, frozen=True):
    option_type = bool
    opening = r"(?:yes|no|true|false)\b"

    def read(self, text: str, name: str) -> bool:
        if fold(text) not in _YES + _NO:
            raise wrong_value(text, name, "yes or no")
        return fold(text) in _YES

    def show(self, value: bool) -> str:
        return "yes" if value else "no"


class Choice(Kind, frozen=True):
    choices: tuple[str, ...]
    synonyms: dict[str, str] = {}
    """Other words for a choice, written with letters only."""

    def read(self, text: str, name: str) -> str:
        spellings = {choice.replace("-", ""): choice for choice in self.choices} | self.synonyms
        if choice := spellings.get(re.sub(r"[\W_]", "", fold(text))):
            return choice
        raise wrong_value(text, name, listed(self.choices, "or"))


class Text(Kind, frozen=True):
    what: str
    """How a refusal begins, such as "A note"."""
    longest: int = LONGEST_NAME

    def read(self, text: str, name: str) -> str:
        return checked(text, self.what, self.longest)


class Parsed(Kind, frozen=True):
    """Text that a function checks, and returns in its standard spelling."""

    parse: Callable[[str], str]

    def read(self, text: str, name: str) -> str:
        return self.parse(text)


class Words(Kind, frozen=True):
    """A list of short texts, such as `fire, cold and sleep`."""

    has_items = True

    most: int

    def read(self, text: str, name: str) -> list[str]:
        words = {fold(word): checked(word, f"A word in {name}") for word in _items(text)}
        if len(words) > self.most:
            raise wrong_value(text, name, f"at most {self.most} words")
        return list(words.values())

    def show(self, value: list[str]) -> str:
        return ", ".join(value)


class NamedNumbers(Kind, frozen=True):
    """A map from names to numbers, such as `climb 87, listen 2`."""

    has_items = True

    most: int
    number: Number

    def read(self, text: str, name: str) -> dict[str, int]:
        pairs = [item.rpartition(" ") for item in _items(text)]
        keys = {fold(key) for key, _, _ in pairs}
        if "" in keys or not len(keys) == len(pairs) <= self.most:
            raise wrong_value(text, name, f"up to {self.most} different names, each with a number")
        return {checked(key): self.number.read(number, key) for key, _, number in pairs}

    def show(self, value: dict[str, int]) -> str:
        return ", ".join(f"{key} {number}" for key, number in value.items())


class NamedRolls(Kind, frozen=True):
    """A map from names to rolls, as an export holds it."""

    has_items = True

    most: int

    def read(self, text: str, name: str) -> dict[str, str]:
        with suppress(MsgspecError, RecursionError):
            rolls = decode(text, type=dict[str, str])
            if len({fold(key) for key in rolls}) == len(rolls) <= self.most:
                return {checked(key): checked(rolls[key], "A roll", 200) for key in rolls}
        wanted = f'up to {self.most} different names with their rolls, as {{"Listen": "2-in-6"}}'
        raise wrong_value(text, name, wanted)


def _items(text: str) -> list[str]:
    """Split a typed list into items. An export holds JSON instead, which is also understood."""
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case dict(pairs):
                return [f"{key} {value}" for key, value in pairs.items()]
            case list(items):
                return [str(item) for item in items]
    items = re.split(r"[,;]|\band\b", "" if fold(text) == "none" else text)
    return [item.strip() for item in items if item.strip()]


class Field(Struct, frozen=True):
    """Declares a field of a sheet.

    The field's name is also its option, its label in a stat line and its column in a file.
    """

    kind: Kind
    option: str = ""
    """The description of its slash command option. Without one, commands have no such option."""
    aliases: tuple[str, ...] = ()
    """Other labels and headings that mean this field."""
    label: str = ""
    """If this is given, the card shows the value under this heading."""
    in_json: bool = False
    """Whether a fighter's JSON has it."""
    personal: bool = False
    """Whether it is a member's free text, which a card shows only in private."""
    none: int | str | None = None
    """The value that the word "none" is read as. A sheet stores that value as None."""

    def read(self, value: object, name: str) -> Any:
        """Read a value as Discord sends it, as someone types it, or as an export holds it."""
        is_data = isinstance(value, list | dict)
        text = tidy(json.dumps(value, default=str) if is_data else str(value))
        if self.none is not None and fold(text) == "none":
            return self.none
        return self.kind.read(text, name)
