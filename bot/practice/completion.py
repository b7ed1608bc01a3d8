"""Suggest how a line that is being typed could go on."""

from collections.abc import Iterator
from contextlib import suppress

from discord import AppCommandOptionType as Kind
from msgspec import Struct

from bot.practice import lines
from bot.practice.posts import controls
from bot.practice.table import Table
from bot.refusal import Refusal

_RECENT = 8


class Offer(Struct):
    text: str
    replaces: int
    """The text replaces this many characters at the end of the line."""
    label: str
    about: str = ""


async def offers(table: Table, line: str) -> list[Offer]:
    """List the completions for a line. Those from the bot's own autocomplete come first."""
    found = []
    with suppress(Refusal):
        typed, choices = await table.suggest(line)
        if not (typed and line.endswith(" ")):
            found += [Offer(str(it["value"]), len(typed), it["name"]) for it in choices]
    speaker, text = lines.split_speaker(line)
    found += _openings(table, speaker, text)
    with suppress(Refusal):
        found += _options(table, text)
    return found


def _openings(table: Table, speaker: str | None, text: str) -> Iterator[Offer]:
    server = table.server
    commands = {f"/{name}": spec["description"] for name, spec in server.commands().items()}
    openings = commands | dict.fromkeys(lines.WORDS, "")
    openings |= {f"right-click {name}": "" for name in server.message_commands()}
    if not speaker:
        openings |= {f"{member.name}:": "a member" for member in server.members.values()}
    member = server.members.get((speaker or "").casefold(), table.member)
    for message in server.messages(table.channel)[-_RECENT:]:
        for control in controls(message) if message.visible_to(member.id) else ():
            verb = "choose" if "options" in control else "click"
            labelled = (it for it in control.get("options", [control]) if "label" in it)
            openings |= {f"{verb} {it['label']}": "" for it in labelled}
    yield from _starting_with(text, openings)
    if text.startswith("/") and text[1:]:
        for name, about in commands.items():
            if f" {text[1:].lower()}" in name:
                yield Offer(name, len(text), name, about)


def _options(table: Table, text: str) -> Iterator[Offer]:
    commands = table.server.commands()
    name, rest = lines.split_command(text, commands)
    options = {option["name"]: option for option in commands[name].get("options", ())}
    word = text.rpartition(" ")[2]
    if rest or not word:
        unused = {f"{n}:": it["description"] for n, it in options.items() if f"{n}:" not in rest}
        yield from _starting_with(word, unused)
    key, colon, typed = word.partition(":")
    if colon and (option := options.get(key)):
        values = {str(it["value"]): it["name"] for it in option.get("choices") or ()}
        if option["type"] == Kind.boolean.value:
            values = {"true": "", "false": ""}
        if option["type"] == Kind.user.value or typed.startswith("@"):
            values = {f"@{member.name}": "" for member in table.server.members.values()}
        yield from _starting_with(
            typed, {v: "" if about == v else about for v, about in values.items()}
        )


def _starting_with(typed: str, known: dict[str, str]) -> Iterator[Offer]:
    for text, about in known.items():
        if text.lower().startswith(typed.lower()) and text != typed:
            yield Offer(text, len(typed), text, about)
