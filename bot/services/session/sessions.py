"""Finds the session that a caller means: the channel's fight, or its party."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.fight import lasting_harm
from bot.services.fight.session import FightSession
from bot.services.formats.documents import Record, decode
from bot.services.party.session import NoParty, load_party
from bot.services.session.access import Access
from bot.services.session.base import AlreadyDone, Report, Session, View
from bot.storage.database import Connection, Database
from bot.storage.queries import fights, parties

__all__ = ["AlreadyDone", "NoParty", "Report", "Session", "View"]


class NoFight(Refusal):
    def __init__(self) -> None:
        super().__init__("There is no fight in this channel. Start one with /fight start.")


async def load_session(
    connection: Connection, caller: Caller, *, even_ended: bool = False, lock: bool = False
) -> Session:
    """Load the fight or party that a button was made for, or that a command works on.

    A command works on the channel's fight. If no fight is going on and the command also works on
    a party, it works on the party. `even_ended` also accepts a fight or party that has ended.
    """
    fight = await fights.latest(connection, caller.channel_id)
    going_on = fight is not None and fight.ended_at is None
    if not (fight and (going_on or even_ended) and caller.fight_id in (None, fight.id)):
        fight = None
    try_party = fight is None if caller.fight_id else caller.reaches_party and not going_on
    if try_party:
        row = await parties.of_channel(connection, caller.home, lock=lock)
        if row and caller.fight_id in (None, row.id) and (even_ended or row.ended_at is None):
            return (await load_party(connection, caller, row, lock=lock)).require_insider()
    if fight:
        return FightSession(connection, caller, fight, decode(fight.state, Record))
    if caller.fight_id:
        raise Refusal("That button belongs to a fight that is over, so nothing changed.")
    raise NoFight


@asynccontextmanager
async def open_session(
    database: Database, caller: Caller, *, even_ended: bool = False
) -> AsyncIterator[Session]:
    """Lock the channel and load its session. The transaction commits when the block ends."""
    async with database.write(caller.channel_id) as connection:
        yield await load_session(connection, caller, even_ended=even_ended, lock=True)


async def look(database: Database, caller: Caller, *, with_wealth: bool = False) -> View:
    """`with_wealth` reads coins, gear and XP from the saved sheets, since a fight's are stale."""
    async with database.read() as connection:
        view = (await load_session(connection, caller)).view
        if with_wealth:
            await lasting_harm.read_wealth(connection, view.fight)
        return view


async def access_of(database: Database, caller: Caller) -> Access:
    """Return the caller's access without a lock. To change anything, use `open_session`."""
    return Access((await look(database, caller)).fight, caller)


async def remember_tracker(database: Database, channel_id: int, view: View, message: int) -> None:
    async with database.write(channel_id) as connection:
        await fights.set_tracker(connection, view.id, message, view.version)
