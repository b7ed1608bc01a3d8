"""A message as plain data, so that a worker process can make one without importing discord."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from msgspec import Struct

PREFIX = "sb"

ButtonStyle = Literal["primary", "secondary", "success", "danger"]

_BUTTONS_IN_A_ROW = 5


class Button(Struct):
    label: str
    address: str
    style: ButtonStyle = "secondary"


class Control:
    """One kind of button, select or form. Both its messages and its `@click` handler use this.

    Declare it once, at the top of the module that builds its message. Messages that are already
    posted hold the verb and the arguments, so neither may change after a release.
    """

    declared: ClassVar[dict[str, "Control"]] = {}

    def __init__(self, verb: str) -> None:
        if verb in self.declared:
            raise ValueError(f"Two controls have the verb {verb!r}.")
        self.verb = verb
        self.declared[verb] = self

    def address(self, *arguments: object) -> str:
        """Make a `custom_id`. It holds all that the handler needs, so it works after a restart.

        Discord allows 100 characters. A colon separates the arguments, so put a name through
        `choices.key_of` first.
        """
        return ":".join(map(str, (PREFIX, self.verb, *arguments)))

    def button(self, label: str, *arguments: object, style: ButtonStyle = "secondary") -> Button:
        return Button(label, self.address(*arguments), style)

    def page_buttons(self, page: int, pages: int, *arguments: object) -> list[Button]:
        """Make buttons for the first, previous, next and last page.

        Pages count from 1. The page's number follows the other arguments in each address.
        """
        others = sorted({1, max(page - 1, 1), min(page + 1, pages), pages} - {page})
        return [self.button(f"Page {number}", *arguments, number) for number in others]


class Select(Struct):
    placeholder: str
    address: str
    options: list[tuple[str, str, str | None]]
    """The label, the value and the description of each option."""


Row = list[Button] | Select


class Field(Struct):
    """A text box in a form."""

    key: str
    label: str
    placeholder: str
    default: str | None = None
    required: bool = False
    longest: int = 60
    """The most characters that can be typed. Discord allows up to 4,000."""
    paragraph: bool = False


class Menu(Struct):
    """A select in a form, from which one option can be chosen."""

    key: str
    label: str
    options: dict[str, str]
    """The label of each option, by its value. Discord allows up to 25."""
    default: str | None = None
    required: bool = False


class Upload(Struct):
    """A place for one file in a form."""

    key: str
    label: str
    required: bool = False


class Form(Struct):
    title: str
    address: str
    fields: Sequence[Field | Menu | Upload]


class Panel(Struct):
    """The box under a message's text, which Discord calls an embed."""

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
    rows: list[Row] = []
    files: list[File] = []
    private: bool = False
    pings: list[int] = []
    """The members whom a mention notifies. No other mention notifies anyone."""


def rows_of(buttons: list[Button]) -> list[Row]:
    starts = range(0, len(buttons), _BUTTONS_IN_A_ROW)
    return [buttons[start : start + _BUTTONS_IN_A_ROW] for start in starts]
