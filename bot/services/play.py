"""Starting a fight, acting in it, answering its questions, and ending it."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.dice import DiceSource, parse_faces
from bot.refusal import Refusal
from bot.rules import actions, engine, patch
from bot.rules.events import Began, Dropped, Ended, Event
from bot.rules.fight import Answer, Fight
from bot.rules.house_rules import HouseRules
from bot.rules.questions import read_choice
from bot.rules.sheets.names import LONGEST_COMMENT, checked, listed
from bot.services.caller import Caller
from bot.services.documents import FORMAT, Entry, Order, Record, decode
from bot.services.seat import Seat
from bot.services.sitting import Report, Sitting, sit
from bot.storage import fights
from bot.storage.database import Database

MOST_WAITING = 20

Intent = Callable[[Seat], actions.Action]

_COMMANDS = {
    actions.Edit: "fight edit",
    actions.Remove: "fight remove",
    actions.SetRules: "fight rules",
    actions.SetGm: "fight gm",
    actions.SetPolicy: "policy",
    actions.SetCondition: "condition",
}


async def start(database: Database, caller: Caller, system: str, title: str | None) -> Report:
    title = checked(title, "A title", LONGEST_COMMENT) if title else ""
    async with database.write(caller.channel_id) as connection:
        last = await fights.latest(connection, caller.channel_id)
        if last and last.ended_at is None:
            raise Refusal(
                "This channel already has a fight. See it with /fight show, end it with "
                "/fight end, or start yours in a thread."
            )
        rules = decode(await fights.house_rules(connection, caller.channel_id) or "{}", HouseRules)
        row = await fights.create(connection, caller.guild_id, caller.channel_id)
        record = Record(FORMAT, Fight(system, title, [caller.user_id], rules))
        sitting = Sitting(connection, caller, row, record)
        began: list[Event] = [Began(system, title)]
        await sitting.write(Entry("command", caller.user_id, "/fight start", 1, began))
        return await sitting.save()


async def act(
    database: Database, dice: DiceSource, caller: Caller, intent: Intent, rolls: str | None = None
) -> Report:
    async with sit(database, caller) as sitting:
        return await submit(sitting, dice, intent(foreseen_seat(sitting)), rolls)


def foreseen_seat(sitting: Sitting) -> Seat:
    """A command may name a fighter whose own /join is still waiting in line."""
    waiting = [order.action for order in sitting.record.waiting]
    return Seat(engine.foresee(sitting.record.fight, waiting), sitting.caller)


async def submit(
    sitting: Sitting, dice: DiceSource, action: actions.Action, rolls: str | None = None
) -> Report:
    """Run an action now, or put it in line behind the open question."""
    record = sitting.record
    order = Order(sitting.caller.user_id, _label(action), action, parse_faces(rolls or ""))
    record.redo = 0
    if pending := record.fight.pending:
        if sitting.caller.fight_id and (order in record.waiting or action == pending.action):
            raise Refusal("That click is already being dealt with, so nothing changed.")
        if len(record.waiting) >= MOST_WAITING:
            raise Refusal(
                f"{MOST_WAITING} commands are already waiting, which is the limit. The question "
                f"about {pending.question.fighter} must be answered first; a GM can /answer it."
            )
        record.waiting.append(order)
        await sitting.write(Entry("wait", order.user, order.label, sitting.next_number))
    else:
        await _run(sitting, dice, order)
    return await sitting.save()


async def _run(sitting: Sitting, dice: DiceSource, order: Order) -> None:
    before, number = sitting.record.fight, sitting.next_number
    fight, events = engine.act(before, order.action, dice, order.faces, serial=number)
    await sitting.become(fight)
    await _push(sitting, order.user, order.label, events, before)


async def _push(
    sitting: Sitting, user: int, label: str, events: list[Event], before: Fight
) -> None:
    record = sitting.record
    back = patch.between(record.fight, before)
    entry = Entry("command", user, label, sitting.next_number, events, back, record.undo)
    record.undo = await sitting.write(entry)


async def answer(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    choice: str | int,
    *,
    note: str | None = None,
    rolls: str | None = None,
    always: bool = False,
    serial: int | None = None,
) -> Report:
    """A button gives the `serial` of its question, and its choice by its place in the list."""
    note = checked(note, "A note", LONGEST_COMMENT) if note else ""
    async with sit(database, caller) as sitting:
        record, fight = sitting.record, sitting.record.fight
        if serial is not None and (not fight.pending or fight.pending.serial != serial):
            raise Refusal("That question has been answered or taken back, so nothing changed.")
        if not (question := fight.question):
            raise Refusal("No question is open, so there is nothing to answer.")
        if question.kind == "cost":
            sitting.seat.require_gm("choose a cost")
        sitting.seat.require_runs(fight.named(question.fighter))
        typed = question.choices[choice] if isinstance(choice, int) else choice
        reply = Answer(read_choice(fight, question, typed), note, always)
        faces = parse_faces(rolls or "")
        after, events = engine.answer(fight, reply, dice, faces, serial=sitting.next_number)
        await sitting.become(after)
        # The answer takes its command's place on the undo stack, so that both go back as one.
        back = patch.between(after, engine.before_question(fight))
        asked = await sitting.entry(record.undo)
        record.undo = await sitting.write(replace(asked, kind="answer", events=events, back=back))
        record.redo = 0
        await _run_the_line(sitting, dice)
        return await sitting.save()


async def _run_the_line(sitting: Sitting, dice: DiceSource) -> None:
    record = sitting.record
    while record.waiting and not record.fight.pending:
        order = record.waiting.pop(0)
        try:
            await _run(sitting, dice, order)
        except Refusal as refusal:
            note: list[Event] = [Dropped(order.label, str(refusal))]
            await sitting.write(
                Entry("dropped", order.user, order.label, sitting.next_number, note)
            )


async def end(database: Database, caller: Caller, *, only_if_decided: bool = False) -> Report:
    async with sit(database, caller) as sitting:
        sitting.seat.require_gm("end the fight")
        before = sitting.record.fight
        if only_if_decided and len(before.sides_up) > 1:
            raise Refusal("More than one side is up again, so nothing changed. /fight end ends it.")
        await sitting.become(replace(before, ended=True))
        await _push(sitting, caller.user_id, "/fight end", [Ended()], before)
        sitting.record.redo = 0
        return await sitting.save()


def _label(action: actions.Action) -> str:
    """The command and whom it concerns. No numbers, which might be secret."""
    if isinstance(action, actions.Enlist):
        return f"/{'fight add' if action.owner is None else 'join'} ({action.character.name})"
    parties = [getattr(action, name, None) for name in ("by", "fighters", "target", "targets")]
    names = " → ".join(p if isinstance(p, str) else listed(p, most=3) for p in parties if p)
    command = _COMMANDS.get(type(action), type(action).__name__.lower())
    return f"/{command} ({names})" if names else f"/{command}"
