"""Run the practice table in a terminal, with completion, history and a guide."""

from collections.abc import AsyncGenerator, Iterable

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from rich.console import Console

from bot.practice.completion import offers
from bot.practice.drawing import draw, markdown
from bot.practice.guide import next_step
from bot.practice.table import Table

_WELCOME = """\
**Swordbreaker's practice table.** This is the real bot, on a make-believe Discord.
Press **Enter** to play the suggested line, or type your own; **Tab** completes.
`help` lists what you can type, and `quit` leaves.
"""


async def converse(table: Table) -> None:
    console = Console(width=min(Console().width, 100))
    console.print(markdown(_WELCOME))
    session: PromptSession[str] = PromptSession(completer=Suggestions(table))
    while True:
        suggested, reason = await next_step(table)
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
        """Return nothing. The base class requires this, but only the async method is called."""
        return ()

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        for offer in await offers(self._table, document.text_before_cursor):
            yield Completion(offer.text, -offer.replaces, offer.label, offer.about)
