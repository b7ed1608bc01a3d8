"""A fight's history, command by command, read a stretch at a time."""

import asyncio
import re
from collections.abc import AsyncIterator

from msgspec import Struct

from bot.rules import events as e
from bot.rules.sheets.names import fold, split_number
from bot.services.formats.documents import Entry, decode
from bot.services.session.sessions import Session, View
from bot.storage.database import Connection, Database
from bot.storage.queries import fights, log

STRETCH = 300
"""Entries. A log of no more is read whole, unless they are very large."""
_CHARACTERS = 500_000
_OPENINGS = 500
_OPENING = re.compile(r'"kind": ?"(\w+)".*?, ?"command": ?(\d+)[,}]')


class Logged(Struct):
    """One command, with all that its answers led to."""

    label: str
    events: list[e.Event]
    undone: bool
    known: list[str]


class Stretch(Struct):
    """The commands that began from entry `first` to entry `last`, as one member may see them."""

    view: View
    for_gm: bool
    first: int
    last: int
    commands: list[Logged]
    edge: int = 0
    """Gives `read` the same stretch again."""

    @property
    def is_whole(self) -> bool:
        return self.first == 1 and self.last == self.view.version


async def read(session: Session, edge: int | None = None) -> Stretch:
    """From entry `edge` on; if that is negative, up to entry `-edge`; by default, the newest."""
    connection, view = session.connection, session.view
    edge = edge or -view.version
    while True:
        first, last = await _span(connection, view, edge)
        reading = _Reading(session)
        await reading.skip_to(connection, last)
        stretch = await reading.take(connection, first, last)
        stretch.edge, edge = edge, last + 1 if edge > 0 else 1 - first
        if stretch.commands or not 0 < abs(edge) <= view.version:
            return stretch


async def backwards(database: Database, session: Session) -> AsyncIterator[Stretch]:
    """All of it, the newest stretch first. Entries are only added, so no transaction is kept."""
    reading, last = _Reading(session), session.row.version
    while last:
        async with database.read() as connection:
            stretch = await reading.take(connection, *await _span(connection, session.view, -last))
        yield stretch
        last = stretch.first - 1


async def _span(connection: Connection, view: View, edge: int) -> tuple[int, int]:
    near = min(abs(edge), view.version)
    far = min(near + STRETCH - 1, view.version) if edge > 0 else max(near - STRETCH + 1, 1)
    sizes = await log.sizes(connection, view.id, min(near, far), max(near, far))
    used = 0
    for number, size in sizes if edge > 0 else reversed(sizes):
        used += size
        if used > _CHARACTERS and number != near:
            far = number - 1 if edge > 0 else number + 1
            break
    return min(near, far), max(near, far)


class _Reading:
    """Goes from new to old, since a command's answers and its undoing come after it."""

    def __init__(self, session: Session) -> None:
        fight = session.record.fight
        self._view, self._for_gm = session.view, session.access.is_gm
        self._undone: dict[int, bool] = {}
        self._answers: dict[int, list[e.Event]] = {}
        self._surely_known = {it.name for it in fight.fighters.values() if fight.players(it)}

    async def skip_to(self, connection: Connection, last: int) -> None:
        """Take from the entries after `last` only what concerns the commands before them."""
        if last == self._view.version:
            return
        self._surely_known = set()
        kinds, after = ["undo", "redo", "answer"], last
        while rows := await log.openings(connection, self._view.id, kinds, after, _OPENINGS):
            for number, opening in rows:
                if found := _OPENING.search(opening):
                    kind, command = found[1], int(found[2])
                else:
                    entry = await self._entry(connection, number)
                    kind, command = entry.kind, entry.command
                if command > last:
                    # Once a later command has asked, no earlier one can still be answered.
                    kinds = ["undo", "redo"] if kind == "answer" else kinds
                elif kind == "answer":
                    entry = await self._entry(connection, number)
                    self._answers.setdefault(command, []).extend(entry.events)
                else:
                    self._undone[command] = kind == "undo"
            if len(rows) < _OPENINGS:
                return
            after = rows[-1][0]

    async def take(self, connection: Connection, first: int, last: int) -> Stretch:
        bodies = await fights.entry_bodies(connection, self._view.id, first, last)
        commands = await asyncio.to_thread(self._commands, list(bodies.values()))
        return Stretch(self._view, self._for_gm, first, last, commands)

    async def _entry(self, connection: Connection, number: int) -> Entry:
        bodies = await fights.entry_bodies(connection, self._view.id, number, number)
        return await asyncio.to_thread(decode, bodies[number], Entry)

    def _commands(self, bodies: list[str]) -> list[Logged]:
        commands = []
        for entry in (decode(body, Entry) for body in reversed(bodies)):
            if entry.kind in ("undo", "redo"):
                self._undone.setdefault(entry.command, entry.kind == "undo")
            elif entry.kind == "answer":
                self._answers[entry.command] = entry.events + self._answers.get(entry.command, [])
            elif entry.kind != "wait":
                events = entry.events + self._answers.pop(entry.command, [])
                undone, known = self._undone.pop(entry.command, False), entry.known
                if known is None:
                    known = [] if undone else list(self._surely_known)
                if not undone:
                    self._go_back(events)
                if events and (self._for_gm or not entry.backstage):
                    commands.append(Logged(entry.label, events, undone, known))
        return commands[::-1]

    def _go_back(self, events: list[e.Event]) -> None:
        """Format 1 did not record whom players ran. Before these events, a name may have been
        someone else's, so it is in doubt from there back, and veiled."""
        for event in events:
            if isinstance(event, e.Joined | e.Removed | e.Revealed):
                self._surely_known -= set(event.names)
            elif isinstance(event, e.Edited) and event.changes.keys() & {"name", "owner", "master"}:
                # A group takes its name with numbers, and its minions change hands with it.
                new = _stem(str(event.changes.get("name", "")))
                renamed = event.changes.keys().isdisjoint({"owner", "master"})
                self._surely_known = {
                    name
                    for name in self._surely_known
                    if renamed and name not in event.names and _stem(name) != new
                }


def _stem(name: str) -> str:
    return fold(split_number(name)[0])
