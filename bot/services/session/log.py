"""Reads a fight's history as a list of commands. A long history is read in stretches."""

import asyncio
from collections.abc import AsyncIterator

from msgspec import Struct

from bot.rules import events as e
from bot.rules.secrets import is_known
from bot.rules.sheets.names import fold, split_number
from bot.services.formats.documents import Entry, decode
from bot.services.session.sessions import Session, View
from bot.storage.database import Connection, Database
from bot.storage.queries import fights, log

STRETCH = 300
"""The most entries in one stretch."""
_CHARACTERS = 500_000
"""A stretch of very large entries ends early, at this much stored text."""


class Logged(Struct):
    """One command in the log. Its events include those that came after answers to its questions."""

    label: str
    events: list[e.Event]
    undone: bool
    known: list[str]
    """The names of the fighters that players ran at the time. Their numbers are no secret."""


class Stretch(Struct):
    """The commands that began from entry `first` to entry `last`, as one member may see them."""

    view: View
    for_gm: bool
    first: int
    last: int
    commands: list[Logged]
    edge: int = 0
    """Pass this to `read` to get the same stretch again."""

    @property
    def is_whole(self) -> bool:
        return self.first == 1 and self.last == self.view.version


async def read(session: Session, edge: int | None = None) -> Stretch:
    """Read the stretch that begins at entry `edge`, or by default the newest stretch.

    If `edge` is negative, the stretch ends at entry `-edge`. Stretches that hold nothing for this
    reader are skipped.
    """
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
    """Yield the whole log, with the newest stretch first.

    Entries are only ever added, so each stretch can be read in a short transaction of its own.
    """
    reading, last = _Reading(session), session.row.version
    while last:
        async with database.read() as connection:
            stretch = await reading.take(connection, *await _span(connection, session.view, -last))
        yield stretch
        last = stretch.first - 1


async def _span(connection: Connection, view: View, edge: int) -> tuple[int, int]:
    """Return the first and the last entry of the stretch at `edge`, as `read` explains it."""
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
    """Reads from new to old, because the entries that answer or undo a command come after it."""

    def __init__(self, session: Session) -> None:
        fight = session.record.fight
        self._view, self._for_gm = session.view, session.access.is_gm
        self._undone: dict[int, bool] = {}
        self._answers: dict[int, list[e.Event]] = {}
        self._surely_known = {
            fighter.name for fighter in fight.fighters.values() if is_known(fight, fighter)
        }

    async def skip_to(self, connection: Connection, last: int) -> None:
        """Skip the entries after `last`, but note those that answer or undo an earlier command."""
        if last == self._view.version:
            return
        self._surely_known = set()
        for number, kind, command in await log.follow_ups(connection, self._view.id, last):
            if kind == "answer":
                bodies = await fights.entry_bodies(connection, self._view.id, number, number)
                self._answers.setdefault(command, []).extend(decode(bodies[number], Entry).events)
            else:
                self._undone[command] = kind == "undo"

    async def take(self, connection: Connection, first: int, last: int) -> Stretch:
        bodies = await fights.entry_bodies(connection, self._view.id, first, last)
        commands = await asyncio.to_thread(self._commands, list(bodies.values()))
        return Stretch(self._view, self._for_gm, first, last, commands)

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
                    self._doubt_names(events)
                if events and (self._for_gm or not entry.backstage):
                    commands.append(Logged(entry.label, events, undone, known))
        return commands[::-1]

    def _doubt_names(self, events: list[e.Event]) -> None:
        """Stop trusting the names that these events brought in, changed or gave a new owner.

        Format 1 did not record which fighters the players ran. Before these events, such a name
        may have belonged to a secret NPC, so older entries must keep its numbers secret.
        """
        for event in events:
            if isinstance(event, e.Joined | e.Removed | e.Revealed):
                self._surely_known -= set(event.names)
            elif isinstance(event, e.Edited) and event.changes.keys() & {"name", "owner", "master"}:
                # A renamed group gets numbered names, and minions follow their master's owner.
                new = _stem(str(event.changes.get("name", "")))
                renamed = event.changes.keys().isdisjoint({"owner", "master"})
                self._surely_known = {
                    name
                    for name in self._surely_known
                    if renamed and name not in event.names and _stem(name) != new
                }


def _stem(name: str) -> str:
    """Return the name without its number, in the form in which names are compared."""
    return fold(split_number(name)[0])
