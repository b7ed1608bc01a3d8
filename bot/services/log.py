"""A fight's history, command by command."""

from msgspec import Struct

from bot.rules.events import Event
from bot.services.caller import Caller
from bot.services.sitting import View, take_seat
from bot.storage.database import Database


class Logged(Struct):
    """One command, with all that its answers led to."""

    label: str
    events: list[Event]
    undone: bool = False
    known: list[str] | None = None


async def read(database: Database, caller: Caller) -> tuple[View, list[Logged]]:
    async with database.read() as connection:
        sitting = await take_seat(connection, caller, even_ended=True)
        entries = await sitting.entries(1, sitting.row.version)
    commands: dict[int, Logged] = {}
    for entry in entries.values():
        if entry.kind in ("undo", "redo"):
            if entry.command in commands:
                commands[entry.command].undone = entry.kind == "undo"
        elif entry.events and entry.kind != "wait" and (sitting.seat.is_gm or not entry.backstage):
            logged = commands.setdefault(entry.command, Logged(entry.label, [], known=entry.known))
            logged.events += entry.events
    return sitting.view, list(commands.values())
