"""`/fight log`"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property, partial

from bot.cogs.framework.feature import Feature, click, slash
from bot.cogs.framework.responder import Responder
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.session import log
from bot.services.session.sessions import Session, load_session
from bot.storage.database import Connection, Database
from bot.ui.fight.log import FILE, LARGEST_FILE, LAST, log_file, log_page, markdown, pages_of, told
from bot.ui.kit.message import Control, Message

Find = Callable[[Connection, Caller], Awaitable[Session]]

_FILES_IN_LINE = 10


class Logbook:
    """Shows the log of whatever `find` finds. Its buttons are `VERB:FIGHT:…`, for `turn`.

    The wording is done on a thread, since one command may have thousands of sentences.
    """

    def __init__(self, database: Database, find: Find, verb: Control | str) -> None:
        self._database, self._find, self._verb = database, find, getattr(verb, "verb", str(verb))
        self._writing = asyncio.Lock()
        self._in_line: set[int] = set()

    async def open(self, responder: Responder) -> None:
        """At its end, and with the file unless it is long."""
        stretch, lines, pages = await self._read(responder.caller, None)
        message = log_page(stretch, pages, LAST, self._verb)
        if stretch.is_whole:
            message.files = [log_file(stretch.view.fight.title, markdown(lines))]
        await responder.send(message)

    async def turn(
        self, responder: Responder, fight: str, page: str, edge: str | None = None
    ) -> None:
        caller = responder.at_fight(fight)
        if page == FILE:
            await responder.send(await self._file(caller))
            return
        number = int(page)
        stretch, _, pages = await self._read(caller, int(edge or 1))
        # Without an edge, pages count from the start of the log.
        while not edge and number > len(pages) and stretch.last < stretch.view.version:
            number -= len(pages)
            stretch, _, pages = await self._read(caller, stretch.last + 1)
        await responder.replace(log_page(stretch, pages, number, self._verb))

    async def _read(
        self, caller: Caller, edge: int | None
    ) -> tuple[log.Stretch, list[str], list[str]]:
        async with self._database.read() as connection:
            stretch = await log.read(await self._find(connection, caller), edge)
        lines = await asyncio.to_thread(told, stretch)
        return stretch, lines, await asyncio.to_thread(pages_of, lines)

    async def _file(self, caller: Caller) -> Message:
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
                    parts.append(markdown(await asyncio.to_thread(told, stretch)))
                    if sum(map(len, parts)) > LARGEST_FILE:
                        break
        finally:
            self._in_line.discard(caller.user_id)
        file = log_file(session.record.fight.title, b"".join(reversed(parts)))
        return Message("The log, as Markdown.", files=[file], private=True)


class Log(Feature):
    @cached_property
    def _logbook(self) -> Logbook:
        return Logbook(self.database, partial(load_session, even_ended=True), "log")

    @slash("The blow-by-blow, in pages and as a Markdown file", private=True)
    async def log(self, responder: Responder) -> None:
        await self._logbook.open(responder)

    @click("log", private=True)
    async def turn_log_page(self, responder: Responder, fight: str, *place: str) -> None:
        await self._logbook.turn(responder, fight, *place)
