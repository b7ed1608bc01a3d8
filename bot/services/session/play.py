"""Starting a fight, acting in it, answering its questions, and ending it."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from msgspec.structs import replace

from bot.dice import DiceSource, parse_faces
from bot.refusal import Refusal
from bot.rules import actions, engine, patch
from bot.rules.events import Backstage, Began, Dropped, Ended, Event, Remarked
from bot.rules.field import hiding
from bot.rules.fight import Answer, Fight
from bot.rules.house_rules import HouseRules
from bot.rules.questions import KINDS, read_choice
from bot.rules.sheets.names import LONGEST_COMMENT, checked
from bot.rules.tactics import auto
from bot.services.caller import Caller
from bot.services.fight import lasting_harm
from bot.services.formats.documents import Entry, Order, Record, decode
from bot.services.library import saved_sheets
from bot.services.session.access import Access
from bot.services.session.labels import label
from bot.services.session.sessions import (
    NoParty,
    Report,
    Session,
    find_party,
    open_session,
    require_insider,
)
from bot.storage.database import Connection, Database
from bot.storage.queries import fights, sheets

MOST_WAITING = 20

_NPCS_TURN = Order(0, "The NPCs' turn", actions.Auto(unbidden=True))

Intent = Callable[[Access], actions.Action]
Cast = Callable[[Session], Awaitable[list[Event]]]


async def start(
    database: Database,
    caller: Caller,
    system: str,
    title: str | None,
    house_rules: Mapping[str, str] | None = None,
) -> Report:
    async with database.write(caller.channel_id) as connection:
        session = await begin(connection, caller, system, title, house_rules or {})
        return await session.save()


async def begin(
    connection: Connection,
    caller: Caller,
    system: str,
    title: str | None,
    house_rules: Mapping[str, str],
    cast: Cast | None = None,
) -> Session:
    """`house_rules` change those that the channel had last. `cast` brings the first fighters."""
    title = checked(title, "A title", LONGEST_COMMENT) if title else ""
    last = await fights.latest(connection, caller.channel_id)
    if last and last.ended_at is None:
        raise Refusal(
            "This channel already has a fight. See it with /fight show, end it with "
            "/fight end, or start yours in a thread."
        )
    rules = decode(await fights.house_rules(connection, caller.channel_id) or "{}", HouseRules)
    row = await fights.create(connection, caller.guild_id, caller.channel_id)
    record = Record(Fight(system, title, [caller.user_id], rules.but(house_rules)))
    session = Session(connection, caller, row, record)
    events = [Began(system, title), *(await cast(session) if cast else ())]
    entry = Entry("command", caller.user_id, "/fight start", 1, events)
    entry.known = _known(record.fight, record.fight) if cast else None
    await session.write(entry)
    return session


async def act(
    database: Database, dice: DiceSource, caller: Caller, intent: Intent, rolls: str | None = None
) -> Report:
    async with open_session(database, caller) as session:
        access = foreseen_access(session)
        if sum(it.owner == caller.user_id for it in access.fight.fighters.values()) > 1:
            active = await sheets.called(session.connection, saved_sheets.characters(caller), None)
            access.active = active.id if active else None
        report = await submit(session, dice, intent(access), rolls)
        return replace(report, notes=access.notes)


def foreseen_access(session: Session) -> Access:
    """A command may name a fighter whose own /join is still waiting in line."""
    waiting = [order.action for order in session.record.waiting]
    return Access(engine.foresee(session.record.fight, waiting), session.caller)


async def submit(
    session: Session,
    dice: DiceSource,
    action: actions.Action,
    rolls: str | None = None,
    called: str | None = None,
) -> Report:
    """Run an action now, or put it in line behind the open question."""
    record, access, faces = session.record, foreseen_access(session), parse_faces(rolls or "")
    if isinstance(action, actions.Auto):
        action = replace(action, seed=_seed(session) * (action.tactics == "random"))
    order = Order(session.caller.user_id, called or label(access.fight, action), action, faces)
    order.own_dice = bool(faces) and access.secrets_apply
    order.backstage = hiding.is_backstage(access.fight, action) or bool(
        hiding.named_in(access.fight, action)
    )
    record.redo = 0
    if pending := record.fight.pending:
        if session.caller.fight_id and (order in record.waiting or action == pending.action):
            raise Refusal("That click is already being dealt with, so nothing changed.")
        if len(record.waiting) >= MOST_WAITING:
            raise Refusal(
                f"{MOST_WAITING} commands are already waiting, which is the limit. The question "
                f"about {pending.question.fighter} must be answered first; a GM can /answer it."
            )
        record.waiting.append(order)
        unseen: list[Event] = [Backstage()] if order.backstage else []
        await session.write(Entry("wait", order.user, order.label, session.next_number, unseen))
    else:
        await run(session, dice, _NPCS_TURN if _resumes(record.fight, order) else order)
    return await session.save()


def _resumes(fight: Fight, order: Order) -> bool:
    """A /next in a turn that should have played itself, but was stopped or undone, plays it."""
    bare = order.action in (actions.Next(), actions.Next(fight.moment)) and not order.faces
    return bare and auto.plays_itself(fight) and bool(fight.waited_for)


def _seed(session: Session) -> int:
    return session.row.id * 1_000_003 + session.row.version


async def run(session: Session, dice: DiceSource, order: Order) -> None:
    """With no question open."""
    action, told = await session.admit(order.action)
    before, roller = session.record.fight, order.user if order.own_dice else None
    fight, events = engine.act(before, action, dice, order.faces, session.next_number, roller)
    events += [*told, *await session.become(fight)]
    await _push(session, order.user, order.label, events, before)
    await _let_npcs_play(session, dice, before, order.action)


async def _let_npcs_play(
    session: Session, dice: DiceSource, before: Fight, action: actions.Action
) -> None:
    """If that began the turn of a side that plays itself. It is nobody's command, so a GM's."""
    fight = session.record.fight
    stopped = isinstance(action, actions.Auto) and action.unbidden
    if (
        fight.moment != before.moment
        and not fight.pending
        and not stopped
        and auto.plays_itself(fight)
    ):
        await _run_or_drop(session, dice, _NPCS_TURN)


async def _push(
    session: Session, user: int, label: str, events: list[Event], before: Fight
) -> None:
    record = session.record
    back = patch.between(record.fight, before)
    entry = Entry("command", user, label, session.next_number, events, back, record.undo)
    entry.known, entry.touched = _known(before, record.fight), session.touched(before)
    record.undo = await session.write(entry)


def _known(before: Fight, after: Fight) -> list[str]:
    """Both names of one who was renamed; but never a name that was a secret NPC's before."""
    theirs = {it.id for it in after.fighters.values() if after.players(it)}
    theirs |= {
        it.id
        for it in before.fighters.values()
        if it.id not in after.fighters and before.players(it)
    }
    both = [*before.fighters.values(), *after.fighters.values()]
    return sorted({it.name for it in both} - {it.name for it in both if it.id not in theirs})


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
    async with open_session(database, caller) as session:
        if serial is None and not (session.members or session.record.fight.pending):
            session = await _party_that_asks(session) or session
        fight, access = session.record.fight, session.access
        if serial is not None and (not fight.pending or fight.pending.serial != serial):
            raise Refusal("That question has been answered or taken back, so nothing changed.")
        if not fight.pending or not (question := fight.question):
            raise Refusal("No question is open, so there is nothing to answer.")
        if KINDS[question.kind].gm_only:
            access.require_gm("choose a cost" if question.kind == "cost" else "answer that")
        access.require_runs(fight.named(question.fighter))
        typed = question.choices[choice] if isinstance(choice, int) else choice
        reply = Answer(read_choice(fight, question, typed), note, always)
        self_play = isinstance(asking := fight.pending.action, actions.Auto) and (
            asking.unbidden or not access.is_gm
        )
        roller = caller.user_id if access.secrets_apply or self_play else None
        await give_answer(session, dice, reply, parse_faces(rolls or ""), roller)
        return await session.save()


async def _party_that_asks(fight: Session) -> Session | None:
    """Its question stays open when a fight begins in the channel."""
    with suppress(NoParty):
        party = await find_party(fight.connection, fight.caller, lock=True)
        if party.record.fight.question:
            return require_insider(party)
    return None


async def give_answer(
    session: Session,
    dice: DiceSource,
    reply: Answer,
    faces: tuple[int, ...] = (),
    roller: int | None = None,
) -> None:
    """Go on with the command that asked, and then with those that waited."""
    record, fight = session.record, session.record.fight
    assert fight.pending
    before, asked = engine.before_question(fight), await session.entry(record.undo)
    record.redo = 0
    if not session.members:
        await lasting_harm.lock_for(session.connection, record)
    try:
        after, events = engine.answer(fight, reply, dice, faces, session.next_number, roller)
    except engine.OutOfStep:
        await session.become(before, undoing=True)
        note: list[Event] = [Remarked("out-of-step", asked.label)]
        await session.write(Entry("undo", session.caller.user_id, asked.label, asked.command, note))
        record.undo = asked.below
    else:
        events += await session.become(after)
        # The answer takes its command's place on the undo stack, so that both go back as one.
        back, known = patch.between(after, before), _known(before, after)
        entry = replace(asked, kind="answer", events=events, back=back, known=known)
        entry.touched = session.touched(before)
        record.undo = await session.write(entry)
        await _let_npcs_play(session, dice, before, fight.pending.action)
    while record.waiting and not record.fight.pending:
        await _run_or_drop(session, dice, record.waiting.pop(0))


async def _run_or_drop(session: Session, dice: DiceSource, order: Order) -> None:
    try:
        await run(session, dice, order)
    except Refusal as refusal:
        note: list[Event] = [*[Backstage()] * order.backstage, Dropped(order.label, str(refusal))]
        await session.write(Entry("dropped", order.user, order.label, session.next_number, note))


async def end(database: Database, caller: Caller, *, only_if_decided: bool = False) -> Report:
    async with open_session(database, caller) as session:
        session.access.require_gm("end the fight")
        if only_if_decided and len(session.record.fight.sides_up) > 1:
            raise Refusal("More than one side is up again, so nothing changed. /fight end ends it.")
        return await close(session, "/fight end")


async def close(session: Session, called: str) -> Report:
    before = session.record.fight
    await session.become(replace(before.copy(), ended=True))
    await _push(session, session.caller.user_id, called, [Ended()], before)
    session.record.redo = 0
    return await session.save()
