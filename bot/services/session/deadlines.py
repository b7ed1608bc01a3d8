"""Reminders and timeouts. Each is claimed and carried out in one transaction, so it fires once."""

from typing import Literal

from msgspec import Struct

from bot import clock
from bot.dice import DiceSource
from bot.rules import actions, questions
from bot.rules.fight import Answer
from bot.services.caller import Caller
from bot.services.formats.documents import Order
from bot.services.session import commands, deadline_times
from bot.services.session.base import Report, Session
from bot.services.session.sessions import load_session, open_session
from bot.storage.database import Database
from bot.storage.queries import deadlines

_AT_ONCE = 100


class Fired(Struct):
    what: Literal["reminder", "timeout", "pause"]
    """A "pause" is the last allowed timeout. After it, the fight waits for a member."""
    report: Report


async def due(database: Database, now: int) -> list[Caller]:
    """Return a caller for each fight whose deadline has passed. Its user is 0, the bot itself."""
    async with database.read() as connection:
        found = await deadlines.due(connection, now, _AT_ONCE)
    return [Caller(0, guild, channel, fight_id=fight) for fight, guild, channel in found]


async def hours_run_out(database: Database, caller: Caller) -> int:
    """Return the length of the timeout that has run out, or 0 if none has."""
    async with database.read() as connection:
        return _hours_run_out(await load_session(connection, caller, even_ended=True))


def _hours_run_out(session: Session) -> int:
    watch, hours = session.record.watch, session.record.fight.rules.timeout
    if watch and session.row.due_at and clock.now() >= watch.since + hours * deadline_times.HOUR:
        return hours
    return 0


async def fire(database: Database, dice: DiceSource, caller: Caller) -> Fired | None:
    """Carry out a deadline. Return None if a member or another process has already acted."""
    async with open_session(database, caller, even_ended=True) as session:
        watch, due_at = session.record.watch, session.row.due_at
        if due_at is None or due_at > clock.now():
            return None
        assert watch
        if not _hours_run_out(session):
            watch.reminded = True
            return Fired("reminder", await session.save())
        watch.timeouts += 1
        await _move_on(session, dice)
        report = await session.save()
        return Fired("pause" if deadline_times.paused(session.record) else "timeout", report)


async def _move_on(session: Session, dice: DiceSource) -> None:
    fight = session.record.fight
    if question := fight.question:
        choice = questions.sensible(fight, fight.named(question.fighter), question)
        await commands.give_answer(session, dice, Answer(choice, "Time ran out."))
    else:
        session.record.redo = 0
        await commands.run(session, dice, Order(0, "/next (time ran out)", actions.Next()))


async def give_up(database: Database, caller: Caller) -> None:
    """Clear a deadline that cannot be carried out. The next command from a member sets it again."""
    assert caller.fight_id
    async with database.write(caller.channel_id) as connection:
        await deadlines.clear(connection, caller.fight_id)
