"""`/fight log`, and the **All the dice** button of a summarised reply."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property, partial

from bot.cogs.framework.feature import Feature, click, slash
from bot.cogs.framework.responder import Responder
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.session import log, retelling
from bot.services.session.access import Access
from bot.services.session.sessions import Session, load_session
from bot.storage.database import Connection, Database
from bot.ui.fight import log as ui
from bot.ui.fight import replies
from bot.ui.kit.message import Control, Message

Find = Callable[[Connection, Caller], Awaitable[Session]]

_FILES_IN_LINE = 10


class Logbook:
    """Shows the log of the fight or party that `find` loads.

    The handler of `control` must call `turn`. The text is made on a thread, because one command can
    have thousands of sentences.
    """

    def __init__(self, database: Database, find: Find, control: Control) -> None:
        self._database, self._find, self._control = database, find, control
        self._writing = asyncio.Lock()
        self._in_line: set[int] = set()

    async def open(self, responder: Responder) -> None:
        """Show the last page. A short log also comes as a file."""
        stretch, lines, pages = await self._read(responder.caller, None)
        message = ui.log_page(stretch, pages, ui.LAST, self._control)
        if stretch.is_whole:
            message.files = [ui.log_file(stretch.view.fight.title, ui.markdown(lines))]
        await responder.send(message)

    async def turn(
        self, responder: Responder, fight_id: int | str, page: str, edge: str | None = None
    ) -> None:
        """Show another page, or send the file. `edge` says which stretch of a long log to read."""
        caller = responder.at_fight(int(fight_id))
        if page == ui.FILE:
            await responder.send(await self._file(caller))
            return
        number = int(page)
        stretch, _, pages = await self._read(caller, int(edge or 1))
        # With no edge, the page is counted from the start of the log, across stretches.
        while not edge and number > len(pages) and stretch.last < stretch.view.version:
            number -= len(pages)
            stretch, _, pages = await self._read(caller, stretch.last + 1)
        await responder.replace(ui.log_page(stretch, pages, number, self._control))

    async def _read(
        self, caller: Caller, edge: int | None
    ) -> tuple[log.Stretch, list[str], list[str]]:
        async with self._database.read() as connection:
            stretch = await log.read(await self._find(connection, caller), edge)
        lines = await asyncio.to_thread(ui.told, stretch)
        return stretch, lines, await asyncio.to_thread(ui.pages_of, lines)

    async def _file(self, caller: Caller) -> Message:
        """Write the whole log as a file. Only one is written at a time, and few may wait."""
        if caller.user_id in self._in_line:
            raise Refusal("Your last file is still being written. It will arrive shortly.")
        if len(self._in_line) >= _FILES_IN_LINE:
            raise Refusal("Many long logs are being written just now. Try again in a minute.")
        self._in_line.add(caller.user_id)
        try:
            async with self._writing:
                async with self._database.read() as connection:
                    session = await self._find(connection, caller)
                parts: list[bytes] = []
                async for stretch in log.backwards(self._database, session):
                    parts.append(ui.markdown(await asyncio.to_thread(ui.told, stretch)))
                    if sum(map(len, parts)) > ui.LARGEST_FILE:
                        break
        finally:
            self._in_line.discard(caller.user_id)
        file = ui.log_file(session.record.fight.title, b"".join(reversed(parts)))
        return Message("The log, as Markdown.", files=[file], private=True)


class Log(Feature):
    @cached_property
    def _logbook(self) -> Logbook:
        return Logbook(self.database, partial(load_session, even_ended=True), ui.FIGHT_LOG)

    @slash("The blow-by-blow, in pages and as a Markdown file", private=True)
    async def log(self, responder: Responder) -> None:
        await self._logbook.open(responder)

    @click(ui.FIGHT_LOG, private=True)
    async def turn_log_page(self, responder: Responder, fight_id: int, *place: str) -> None:
        await self._logbook.turn(responder, fight_id, *place)

    @click(replies.ALL_DICE, private=True)
    async def show_all_dice(
        self, responder: Responder, fight_id: int, first: int, last: int, page: int
    ) -> None:
        """Show in full the history entries from `first` to `last`, which a reply summarised."""
        report = await retelling.recall(self.database, responder.caller, first, last)
        for_gm = Access(report.view.fight, responder.caller).is_gm
        await responder.replace(replies.dice_page(report, first, page, for_gm=for_gm))
