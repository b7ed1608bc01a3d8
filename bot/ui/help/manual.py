"""`/rules`, read from the manual's own page."""

import re
from functools import cache

from bot.rules.sheets.names import find, fold
from bot.shipped import shipped
from bot.ui.kit.message import Message, Panel, Select, address
from bot.ui.kit.text import paginate


@cache
def topics() -> dict[str, str]:
    page = shipped("docs/rules.md").read_text(encoding="utf-8")
    opening, *sections = re.split(r"^## ", page, flags=re.M)
    found = {"Credit and rulings": opening.partition("\n")[2]}
    found |= {title: body for title, _, body in (s.partition("\n") for s in sections)}
    return {title: _unwrapped(body) for title, body in found.items()}


def _unwrapped(body: str) -> str:
    """Discord keeps every line break, where Markdown joins the lines of a paragraph."""
    return re.sub(r"(?<=\S)\n *(?![ \n]|- |\d\. )", " ", body.strip())


def topic_called(typed: str) -> str:
    """By its title, else by a word of its title, else by a term that it defines."""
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
    choose = Select("Choose a topic", address("rules"), [(it, it, None) for it in titles])
    return Message(panel=Panel(title, "\n".join(text), footer), rows=[choose], private=True)
