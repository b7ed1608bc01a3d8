"""A message as plain data, so that a worker process can make one without importing discord."""

from typing import Literal

from msgspec import Struct

PREFIX = "sb"

_ROW = 5


def address(verb: str, *arguments: object) -> str:
    """A control's `custom_id`. It says all that a click needs, so it outlives any restart."""
    return ":".join(map(str, (PREFIX, verb, *arguments)))


class Button(Struct):
    label: str
    address: str
    style: Literal["primary", "secondary", "success", "danger"] = "secondary"


class Select(Struct):
    placeholder: str
    address: str
    options: list[tuple[str, str, str | None]]
    """Label, value and description."""


class Field(Struct):
    key: str
    label: str
    placeholder: str
    default: str | None = None
    required: bool = False
    longest: int = 60
    """Discord allows 4,000."""
    paragraph: bool = False


class Form(Struct):
    title: str
    address: str
    fields: list[Field]


class Panel(Struct):
    """An embed."""

    title: str
    description: str
    footer: str = ""
    fields: list[tuple[str, str]] = []


class File(Struct):
    name: str
    data: bytes
    description: str | None = None


class Message(Struct):
    content: str = ""
    panel: Panel | None = None
    rows: list[list[Button] | Select] = []
    files: list[File] = []
    private: bool = False
    pings: list[int] = []


def rows_of(buttons: list[Button]) -> list[list[Button] | Select]:
    return [buttons[start : start + _ROW] for start in range(0, len(buttons), _ROW)]


def page_buttons(page: int, pages: int, verb: str, *arguments: object) -> list[Button]:
    """Pages count from 1."""
    others = dict.fromkeys(n for n in (1, page - 1, page + 1, pages) if 1 <= n <= pages)
    return [Button(f"Page {n}", address(verb, *arguments, n)) for n in others if n != page]
