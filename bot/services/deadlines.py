"""Reminders and timeouts. Each is claimed and carried out in one transaction, so it fires once."""

from typing import Literal

from msgspec import Struct

from bot import clock
from bot.dice import DiceSource
from bot.rules import actions, questions
from bot.rules.fight import Answer
from bot.services import play, watch
from bot.services.caller import Caller
from bot.services.documents import Order
from bot.services.sitting import Report, Sitting, sit
from bot.storage import deadlines
from bot.storage.database import Database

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
    async with sit(database, caller, even_ended=True) as sitting:
        kept, due_at, now = sitting.record.watch, sitting.row.due_at, clock.now()
        if due_at is None or due_at > now:
            return None
        assert kept
        hours = sitting.record.fight.rules.timeout
        if not hours or now < kept.since + hours * watch.HOUR:
            kept.reminded = True
            return Fired("reminder", await sitting.save())
        kept.timeouts += 1
        await _move_on(sitting, dice)
        report = await sitting.save()
        return Fired("pause" if watch.paused(sitting.record) else "timeout", report)


async def _move_on(sitting: Sitting, dice: DiceSource) -> None:
    fight = sitting.record.fight
    if question := fight.question:
        choice = questions.sensible(fight, fight.named(question.fighter), question)
        await play.give_answer(sitting, dice, Answer(choice, "Time ran out."))
    else:
        sitting.record.redo = 0
        await play.run(sitting, dice, Order(0, "/next (time ran out)", actions.Next()))


async def give_up(database: Database, caller: Caller) -> None:
    """For a deadline that cannot be carried out. The next member's command sets it again."""
    assert caller.fight_id
    async with database.write(caller.channel_id) as connection:
        await deadlines.clear(connection, caller.fight_id)
