"""The replies that every library shares: its list, its export and a deletion."""

from typing import Any

from bot.importers.files.source import LARGEST_FILE, LARGEST_JSON
from bot.services.library.library import Contents, Library
from bot.ui.kit.message import Control, File, Message, Panel
from bot.ui.kit.text import bold, counted, names, paginate


def library_page(
    library: Library[Any],
    title: str,
    lines: list[str],
    damaged: list[str],
    page: int,
    control: Control,
    *arguments: str,
    spaced: bool = False,
) -> Message:
    """Show one page of `lines`, which are followed by a line for each damaged item.

    The page buttons call `control` with `arguments`. Use `spaced` for lines that are paragraphs.
    """
    lines = [*lines, *(f"{bold(name)} is damaged. {library.if_damaged}" for name in damaged)]
    pages = paginate(lines, 3500, 10 if spaced else 25)
    page = min(page, len(pages))
    footer = f"{counted(len(lines), library.noun, library.plural)} · page {page} of {len(pages)}"
    panel = Panel(title, ("\n\n" if spaced else "\n").join(pages[page - 1]), footer)
    buttons = control.page_buttons(page, len(pages), *arguments)
    return Message(panel=panel, rows=[buttons] if buttons else [], private=True)


def exported(library: Library[Any], contents: Contents[Any], format: str, data: bytes) -> Message:
    count = counted(len(contents.items), library.noun, library.plural)
    text = f"{count}. /{library.kind} import reads this file back"
    limit = LARGEST_JSON if format == "json" else LARGEST_FILE
    text += f", once it is split into parts of {limit >> 20} MB." if len(data) > limit else "."
    if contents.damaged:
        text += f" Left out, as damaged: {names(contents.damaged)}."
    return Message(text, files=[File(f"{library.file_name}.{format}", data)], private=True)


def deleted(library: Library[Any], item: Any, remark: str = "") -> Message:
    """Confirm a deletion, with a file that restores the item. `item` is None if it was damaged."""
    if item is None:
        return Message(f"Deleted the damaged {library.noun}.", private=True)
    advice = f"If that was a slip, /{library.kind} import takes this file."
    text = " ".join(filter(None, [f"Deleted {bold(item.name)}.", remark, advice]))
    file = File("deleted.json", library.write_file([item], "json"))
    return Message(text, files=[file], private=True)
