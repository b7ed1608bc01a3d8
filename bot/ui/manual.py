"""`/rules`, read from the manual's own page, and `/help`."""

import re
from functools import cache

from bot.rules.sheets.names import find, fold
from bot.rules.systems import SYSTEMS
from bot.shipped import shipped
from bot.ui.message import Message, Panel, Select, address
from bot.ui.text import paginate

_HELP = """\
**A first fight, in four commands**
1. GM: `/fight start system:stagger`
2. Each player: `/join`
3. GM: `/fight add name:Bandit count:2`
4. Anyone: `/attack target:Bandit 1`

The bot rolls, applies every rule, and asks when there is a choice. The tracker's buttons do the \
same without typing: **Next** starts round 1 and passes the turn.

**Three systems**
{systems}

**When you need it**
`/undo` takes back any slip. `/fight edit` corrects a fighter. `/fight end` ends it.
`/move`, `/hold`, `/equip`, `/heal`, `/repair` and `/condition` do what they say.
`/policy` answers a question once and for all. `/odds` tells you the chances.
`/character create` and `/bestiary save` keep sheets between fights.
`/roll 4d6kh3` rolls anything. `/rules` explains every rule."""


def help_page() -> Message:
    systems = "\n".join(f"`{name}`: {system.summary}" for name, system in SYSTEMS.items())
    return Message(panel=Panel("Swordbreaker", _HELP.format(systems=systems)), private=True)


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
