"""Makes the commands that a message names clickable."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from bot.ui.kit.message import Message
from bot.ui.kit.text import CONTENT, DESCRIPTION, length

_FIELD, _WHOLE_PANEL = 1024, 6000

# Escapes and code are matched first, so that they stay as they are. `escape` puts a backslash in
# front of any slash that a user typed at the start of a word.
_COMMAND = re.compile(
    r"\\.|```.*?```|`[^`]*`|(?<![^\s(])/(?P<first>[a-z]+)(?P<second> [a-z]+)?(?![\w/])", re.S
)


def with_mentions(message: Message, ids: Mapping[str, int]) -> Message:
    """Return a copy of the message in which each command in `ids` is a mention.

    The keys of `ids` are full names, such as `fight add`. Titles, footers and buttons cannot show
    a mention. A command also stays as text if its mention would break one of Discord's limits.
    """
    message = replace(message, content=_linked(message.content, ids, CONTENT))
    if not (panel := message.panel):
        return message
    names = [name for name, _ in panel.fields]
    texts = [panel.description, *(value for _, value in panel.fields)]
    for index, text in enumerate(texts):
        spare = _WHOLE_PANEL - sum(map(length, [panel.title, panel.footer, *names, *texts]))
        limit = min(_FIELD if index else DESCRIPTION, length(text) + spare)
        texts[index] = _linked(text, ids, limit)
    fields = list(zip(names, texts[1:], strict=True))
    return replace(message, panel=replace(panel, description=texts[0], fields=fields))


def _linked(text: str, ids: Mapping[str, int], limit: int) -> str:
    spare = limit - length(text)

    def link(match: re.Match[str]) -> str:
        nonlocal spare
        written = match[0].removeprefix("/")
        name = written if written in ids else match["first"]
        if name not in ids:
            return match[0]
        linked = f"</{name}:{ids[name]}>{written.removeprefix(name)}"
        if (added := len(linked) - len(match[0])) > spare:
            return match[0]
        spare -= added
        return linked

    return _COMMAND.sub(link, text)
