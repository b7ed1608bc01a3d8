"""The pages of `/rules`, which are read from docs/rules.md."""

import re
from functools import cache

from bot.rules.sheets.names import find, fold
from bot.shipped import shipped
from bot.ui.kit.message import Control, Message, Panel, Select
from bot.ui.kit.text import paginate

TOPIC = Control("rules")


@cache
def topics() -> dict[str, str]:
    """Map the title of each section to its text."""
    page = shipped("docs/rules.md").read_text(encoding="utf-8")
    opening, *sections = re.split(r"^## ", page, flags=re.M)
    found = {"Credit and rulings": opening.partition("\n")[2]}
    found |= {title: body for title, _, body in (s.partition("\n") for s in sections)}
    return {title: _unwrapped(body) for title, body in found.items()}


def _unwrapped(body: str) -> str:
    """Join the lines of each paragraph, because Discord shows every line break."""
    return re.sub(r"(?<=\S)\n *(?![ \n]|- |\d\. )", " ", body.strip())


def topic_called(typed: str) -> str:
    """Find a topic by its title, by part of its title, by a term in bold, or by any of its text."""
    titles, wanted = list(topics()), fold(typed)
    for holds in (
        lambda title: wanted == fold(title),
        lambda title: wanted in fold(title),
        lambda title: f"**{wanted}" in fold(topics()[title]),
        lambda title: wanted in fold(topics()[title]),
    ):
        if found := next(filter(holds, titles), None):
            return found
    return find(typed, titles, "topic")


def rules_page(title: str | None) -> Message:
    opening, *_ = titles = list(topics())
    title = title or opening
    (text,) = paginate(topics()[title].splitlines(), 4096)
    footer = "From posts by Rise Up Comus and Daylands. (ruling) marks what is ours."
    choose = Select("Choose a topic", TOPIC.address(), [(name, name, None) for name in titles])
    return Message(panel=Panel(title, "\n".join(text), footer), rows=[choose], private=True)
