"""Any number of things to choose from, as buttons and selects, in pages."""

import zlib
from collections.abc import Sequence

from msgspec import Struct

from bot.ui.kit.message import Button, Select, page_buttons, rows_of

BUTTONS, SELECT = 10, 25


class Choice(Struct):
    label: str
    key: str
    about: str | None = None


def key_of(name: str) -> str:
    """A name in an address, which has room for 100 characters and none for a colon."""
    return f"{zlib.crc32(name.encode()):x}"


def page_of(choices: Sequence[Choice], page: int, size: int) -> tuple[Sequence[Choice], int, int]:
    """Those on that page, its number, and how many pages there are."""
    pages = max(1, -(-len(choices) // size))
    page = min(page, pages)
    return choices[(page - 1) * size : page * size], page, pages


def select(placeholder: str, address: str, choices: Sequence[Choice]) -> Select:
    return Select(placeholder, address, [(it.label, it.key, it.about) for it in choices])


def controls(
    choices: Sequence[Choice],
    address: str,
    page: int,
    turner: tuple[object, ...],
    others: str,
    extra: Sequence[Button] = (),
) -> list[list[Button] | Select]:
    """At most four rows. A choice adds its key to `address`, and a page its number to `turner`."""
    shown, page, pages = page_of(choices, page, BUTTONS + SELECT)
    rows = rows_of([Button(it.label, f"{address}:{it.key}", "primary") for it in shown[:BUTTONS]])
    if listed := shown[BUTTONS:]:
        rows.append(select(others, address, listed))
    return rows + rows_of([*page_buttons(page, pages, str(turner[0]), *turner[1:]), *extra])[:1]
