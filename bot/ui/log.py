"""The log, in pages and as a file."""

from bot.services.log import Logged
from bot.services.sitting import View
from bot.ui.message import File, Message, Panel, page_buttons
from bot.ui.narration import Voice, narrate
from bot.ui.text import escape, paginate

_PAGE = 3000
# Discord takes 10 MiB, which is some 50,000 commands. Past that, the newest are kept.
_LARGEST_FILE = 10_000_000


def log_page(view: View, commands: list[Logged], page: int | None, *, for_gm: bool) -> Message:
    """Private, since it may hold a GM's secrets. Without a page: the last one, and the file."""
    voice = Voice(view.fight, for_gm=for_gm)
    stories = []
    for command in reversed(commands):
        story = list(filter(None, narrate(command.events, voice.at(command.known)).splitlines()))
        if command.undone:
            story = [f"↩️ **Undone:** {escape(command.label)}", *(f"> {line}" for line in story)]
        else:
            voice.go_back(command.events)
        stories.append(story)
    lines = [line for story in reversed(stories) for line in (*story, "")]
    pages = paginate(lines, _PAGE)
    shown = min(page or len(pages), len(pages))
    panel = Panel("The log", "\n".join(pages[shown - 1]).strip(), f"page {shown} of {len(pages)}")
    message = Message(panel=panel, private=True)
    if buttons := page_buttons(shown, len(pages), "log", view.id):
        message.rows = [buttons]
    if page is None:
        body = "\n".join(f"{line}  " if line else "" for line in lines)
        heading = f"# {escape(view.fight.title or 'A fight')}\n\n"
        message.files = [File("fight-log.md", (heading + body).encode()[-_LARGEST_FILE:])]
    return message
