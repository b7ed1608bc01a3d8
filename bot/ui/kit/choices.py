"""Lays out any number of choices as pages of buttons and selects."""

import zlib
from collections.abc import Sequence

from msgspec import Struct

from bot.ui.kit.message import Button, Control, Row, Select, rows_of

BUTTONS, SELECT = 10, 25


class Choice(Struct):
    label: str
    key: str
    about: str | None = None


def key_of(name: str) -> str:
    """Shorten a name for use in an address, which is short and cannot hold a name's colons."""
    return f"{zlib.crc32(name.encode()):x}"


def page_of(choices: Sequence[Choice], page: int, size: int) -> tuple[Sequence[Choice], int, int]:
    """Return the choices on a page, the number of that page, and the number of pages."""
    pages = max(1, -(-len(choices) // size))
    page = min(page, pages)
    return choices[(page - 1) * size : page * size], page, pages


def select(placeholder: str, address: str, choices: Sequence[Choice]) -> Select:
    return Select(
        placeholder, address, [(choice.label, choice.key, choice.about) for choice in choices]
    )


def rows(
    choices: Sequence[Choice],
    address: str,
    page: int,
    pager: tuple[Control, *tuple[object, ...]],
    placeholder: str,
    extra: Sequence[Button] = (),
) -> list[Row]:
    """Lay out one page of choices in at most four rows: buttons first, and the rest in a select.

    Each choice adds its key to `address`. `pager` is the control that turns the page, followed by
    its arguments. The `extra` buttons share the last row with the page buttons.
    """
    shown, page, pages = page_of(choices, page, BUTTONS + SELECT)
    pressed, listed = shown[:BUTTONS], shown[BUTTONS:]
    result = rows_of([Button(each.label, f"{address}:{each.key}", "primary") for each in pressed])
    if listed:
        result.append(select(placeholder, address, listed))
    control, *arguments = pager
    return result + rows_of([*control.page_buttons(page, pages, *arguments), *extra])[:1]
