"""Makes the commands that a message names clickable."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from bot.ui.kit.message import Message
from bot.ui.kit.text import CONTENT, DESCRIPTION, length

IdOf = Callable[[str], int | None]
"""Gives the id for a command's full name, such as `fight add`, or None for any other words."""

_FIELD, _WHOLE_PANEL = 1024, 6000

# Escapes and code are matched first, so that they stay as they are. `escape` puts a backslash in
# front of any slash that a user typed at the start of a word.
_COMMAND = re.compile(
    r"\\.|```.*?```|`[^`]*`|(?<![^\s(])/(?P<words>(?P<first>[a-z]+)(?: [a-z]+)?)(?![\w/])", re.S
)


def with_mentions(message: Message, id_of: IdOf) -> Message:
    """Return a copy of the message in which each known command is a mention.

    Titles, footers and buttons cannot show a mention. A command also stays as text if its mention
    would break one of Discord's limits.
    """
    message = replace(message, content=_linked(message.content, id_of, CONTENT))
    if not (panel := message.panel):
        return message
    names = [name for name, _ in panel.fields]
    texts = [panel.description, *(value for _, value in panel.fields)]
    for index, text in enumerate(texts):
        spare = _WHOLE_PANEL - sum(map(length, [panel.title, panel.footer, *names, *texts]))
        limit = min(_FIELD if index else DESCRIPTION, length(text) + spare)
        texts[index] = _linked(text, id_of, limit)
    fields = list(zip(names, texts[1:], strict=True))
    return replace(message, panel=replace(panel, description=texts[0], fields=fields))


def _linked(text: str, id_of: IdOf, limit: int) -> str:
    spare = limit - length(text)

    def link(match: re.Match[str]) -> str:
        nonlocal spare
        for name in filter(None, (match["words"], match["first"])):
            if (number := id_of(name)) and (added := len(f"<:{number}>")) <= spare:
                spare -= added
                return f"</{name}:{number}>{match['words'].removeprefix(name)}"
        return match[0]

    return _COMMAND.sub(link, text)
