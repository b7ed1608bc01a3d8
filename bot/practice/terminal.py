"""The practice table at a keyboard: completion, history and a guide."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from rich.console import Console

from bot.practice import lines
from bot.practice.drawing import draw, markdown
from bot.practice.guide import next_step
from bot.practice.posts import controls
from bot.practice.table import Table
from bot.refusal import Refusal

_WELCOME = """\
**Swordbreaker's practice table.** This is the real bot, on a make-believe Discord.
Press **Enter** to play the suggested line, or type your own; **Tab** completes.
`help` lists what you can type, and `quit` leaves.
"""
_WORDS = (*lines.WORDS, "quit")


async def converse(table: Table) -> None:
    console = Console(width=min(Console().width, 100))
    console.print(markdown(_WELCOME))
    session: PromptSession[str] = PromptSession(completer=Suggestions(table))
    while True:
        suggested, reason = next_step(await table.fight())
        try:
            typed = await session.prompt_async(
                f"#{table.channel.name} {table.member.name}> ",
                placeholder=FormattedText([("italic #888888", suggested)]),
                bottom_toolbar=f" Enter: {reason}",
                reserve_space_for_menu=5,
            )
        except (EOFError, KeyboardInterrupt):
            return
        if typed.strip().lower() in ("quit", "exit"):
            return
        if not typed.strip():
            session.history.append_string(typed := suggested)
        draw(console, await table.send(typed))


class Suggestions(Completer):
    def __init__(self, table: Table) -> None:
        self._table = table

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        """All but what only the bot's own autocomplete knows."""
        server = self._table.server
        _, text = lines.split_speaker(document.text_before_cursor)
        commands = server.commands()
        offers = {f"/{name}": spec["description"] for name, spec in commands.items()}
        offers |= dict.fromkeys(_WORDS, "") | {f"{name}:": "a member" for name in server.members}
        for message in server.messages(self._table.channel)[-8:]:
            for control in controls(message):
                verb = "choose" if "options" in control else "click"
                offers |= {f"{verb} {it['label']}": "" for it in control.get("options", [control])}
        yield from _starting_with(text, offers)
        with suppress(Refusal):
            name, rest = lines.split_command(text, commands)
            options = {option["name"]: option for option in commands[name].get("options", ())}
            word = text.rpartition(" ")[2]
            unused = {
                f"{n}:": it["description"] for n, it in options.items() if f"{n}:" not in rest
            }
            if not word.startswith("/") and (rest or not word):
                yield from _starting_with(word, unused)
            if option := options.get(word.partition(":")[0]):
                values = [choice["value"] for choice in option.get("choices") or ()]
                values += ["true", "false"] * (option["type"] == 5)
                yield from _starting_with(word, {f"{option['name']}:{v}": "" for v in values})

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        line = document.text_before_cursor
        with suppress(Refusal):
            typed, choices = await self._table.suggest(line)
            for choice in choices if not (typed and line.endswith(" ")) else ():
                yield Completion(choice["value"], -len(typed), choice["name"])
        for completion in self.get_completions(document, complete_event):
            yield completion


def _starting_with(typed: str, offers: dict[str, str]) -> Iterable[Completion]:
    for offer, about in offers.items():
        if offer.lower().startswith(typed.lower()) and offer != typed:
            yield Completion(offer, -len(typed), display_meta=about)
