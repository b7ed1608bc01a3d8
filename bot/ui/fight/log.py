"""Shows the log in pages, and writes it as a file."""

from bot.services.session.log import Stretch
from bot.ui.kit.message import Button, Control, File, Message, Panel
from bot.ui.kit.text import escape, mentioned, mentions, paginate
from bot.ui.narration import Voice, narrate

FIGHT_LOG = Control("log")

FILE = "file"
"""A button's address has this in place of a page number to ask for the file."""
LAST = 0
"""This page number stands for the last page."""
LARGEST_FILE = 10_000_000
"""The limit in bytes, which is just under Discord's. A longer log loses its oldest commands."""
_PAGE = 3000
_CUT = "The start of this log is left out, since a file holds 10 MB."


def told(stretch: Stretch) -> list[str]:
    """Word a stretch of the log as lines, with a blank line after each command."""
    voice, lines = Voice(stretch.view.fight, for_gm=stretch.for_gm), []
    for command in stretch.commands:
        story = list(filter(None, narrate(command.events, voice.at(command.known)).splitlines()))
        if command.undone:
            story = [f"↩️ **Undone:** {escape(command.label)}", *(f"> {line}" for line in story)]
        lines += [*story, ""] if story else []
    return lines


def pages_of(lines: list[str]) -> list[str]:
    pages = ("\n".join(page).strip() for page in paginate(lines, _PAGE))
    return list(filter(None, pages)) or ["Nothing more happened."]


def log_page(stretch: Stretch, pages: list[str], page: int, control: Control) -> Message:
    """Show one page of the log. It is private, because it may hold a GM's secrets."""
    shown, view = min(page or len(pages), len(pages)), stretch.view
    if stretch.is_whole:
        footer = f"page {shown} of {len(pages)}"
        rows = [control.page_buttons(shown, len(pages), view.id)]
    else:
        reached = stretch.first + (stretch.last - stretch.first) * shown / len(pages)
        footer = f"a long log · about {reached / view.version:.0%} of the way through"
        whole = control.button("The whole log as a file", view.id, FILE)
        rows = [_steps(stretch, shown, len(pages), control), [whole]]
    panel = Panel("The log", pages[shown - 1], footer)
    # A mention inside a panel may show as a raw id, unless the same message pings that member.
    named = mentioned(panel.description)
    text = f"-# This page names {mentions(named)}." if named else ""
    return Message(text, panel, [row for row in rows if row], private=True, pings=named)


def _steps(stretch: Stretch, page: int, pages: int, control: Control) -> list[Button]:
    """Make the buttons for a long log. They have no numbers, which would need all of it read."""
    first, last, view = stretch.first, stretch.last, stretch.view
    steps: dict[str, tuple[int, ...]] = {}
    if page > 1 or first > 1:
        steps["Start"] = (1,)
        steps["Earlier"] = (page - 1, stretch.edge) if page > 1 else (LAST, 1 - first)
    if page < pages or last < view.version:
        steps["Later"] = (page + 1, stretch.edge) if page < pages else (1, last + 1)
        steps["End"] = (LAST, 0)
    return [control.button(label, view.id, *to) for label, to in steps.items()]


def markdown(lines: list[str]) -> bytes:
    return "".join(f"{line}  \n" if line else "\n" for line in lines).encode()


def log_file(title: str, body: bytes) -> File:
    if len(body) > LARGEST_FILE:
        body = f"*{_CUT}*\n\n".encode() + body[-LARGEST_FILE:].partition(b"\n")[2]
    return File("fight-log.md", f"# {escape(title or 'A fight')}\n\n".encode() + body)
