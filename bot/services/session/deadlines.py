"""Reminders and timeouts. Each is claimed and carried out in one transaction, so it fires once."""

from typing import Literal

from msgspec import Struct

from bot import clock
from bot.dice import DiceSource
from bot.rules import actions, questions
from bot.rules.fight import Answer
from bot.services.caller import Caller
from bot.services.formats.documents import Order
from bot.services.session import deadline_times, play
from bot.services.session.sessions import Report, Session, open_session
from bot.storage.database import Database
from bot.storage.queries import deadlines

_AT_ONCE = 100


class Fired(Struct):
    what: Literal["reminder", "timeout", "pause"]
    """`pause` is the last timeout, after which the fight waits for a member."""
    report: Report


async def due(database: Database, now: int) -> list[Caller]:
    """The bot itself, as member 0, at each of those fights."""
    async with database.read() as connection:
        found = await deadlines.due(connection, now, _AT_ONCE)
    return [Caller(0, guild, channel, fight_id=fight) for fight, guild, channel in found]


async def fire(database: Database, dice: DiceSource, caller: Caller) -> Fired | None:
    """None if a member, or another process, got there first."""
    async with open_session(database, caller, even_ended=True) as session:
        kept, due_at, now = session.record.watch, session.row.due_at, clock.now()
        if due_at is None or due_at > now:
            return None
        assert kept
        hours = session.record.fight.rules.timeout
        if not hours or now < kept.since + hours * deadline_times.HOUR:
            kept.reminded = True
            return Fired("reminder", await session.save())
        kept.timeouts += 1
        await _move_on(session, dice)
        report = await session.save()
        return Fired("pause" if deadline_times.paused(session.record) else "timeout", report)


async def _move_on(session: Session, dice: DiceSource) -> None:
    fight = session.record.fight
    if question := fight.question:
        choice = questions.sensible(fight, fight.named(question.fighter), question)
        await play.give_answer(session, dice, Answer(choice, "Time ran out."))
    else:
        session.record.redo = 0
        await play.run(session, dice, Order(0, "/next (time ran out)", actions.Next()))


async def give_up(database: Database, caller: Caller) -> None:
    """For a deadline that cannot be carried out. The next member's command sets it again."""
    assert caller.fight_id
    async with database.write(caller.channel_id) as connection:
        await deadlines.clear(connection, caller.fight_id)
