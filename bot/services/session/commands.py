"""Runs commands and answers in an open session, and records them in its history."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.dice import DiceSource, parse_faces
from bot.refusal import Refusal
from bot.rules import actions, engine, patch
from bot.rules.bookkeeping import Note
from bot.rules.changes import Change, opposite
from bot.rules.events import Backstage, Dropped, Ended, Event, Remarked
from bot.rules.field import hiding
from bot.rules.fight import Answer, Fight
from bot.rules.secrets import is_known
from bot.rules.tactics import auto
from bot.services.formats.documents import Entry, Order
from bot.services.session.base import Report, Session
from bot.services.session.labels import label_of

MOST_WAITING = 20

_NPCS_TURN = Order(0, "The NPCs' turn", actions.Auto(unbidden=True))


async def submit(
    session: Session,
    dice: DiceSource,
    action: actions.Action,
    rolls: str | None = None,
    label: str | None = None,
    changes: Sequence[Change] = (),
) -> Report:
    """Run an action, or make it wait if a question is open. Then save the session.

    `rolls` holds the faces of real dice, as typed. `label` replaces its usual name in the history.
    `changes` are made to saved sheets when the action runs, and are undone with it.
    """
    record, access, faces = session.record, session.foreseen_access(), parse_faces(rolls or "")
    if isinstance(action, actions.Auto):
        seed = session.row.id * 1_000_003 + session.row.version
        action = replace(action, seed=seed if action.tactics == "random" else 0)
    order = Order(session.caller.user_id, label or label_of(access.fight, action), action, faces)
    order.changes = list(changes)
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
        events = secrecy_mark(order)
        await session.write(Entry("wait", order.user, order.label, session.next_number, events))
    else:
        await run(session, dice, _NPCS_TURN if _resumes_npcs(record.fight, order) else order)
    return await session.save()


def secrecy_mark(order: Order) -> list[Event]:
    """Return the event that hides an entry from players, if the order names a hidden fighter."""
    return [Backstage()] if order.backstage else []


def _resumes_npcs(fight: Fight, order: Order) -> bool:
    """Return True for a plain /next during an automatic turn that was stopped or undone."""
    plain = order.action in (actions.Next(), actions.Next(fight.moment)) and not order.faces
    return plain and auto.plays_itself(fight) and bool(fight.waited_for)


async def run(session: Session, dice: DiceSource, order: Order) -> None:
    """Run one command. No question may be open."""
    action, warnings = await session.prepare(order.action)
    before, roller = session.record.fight, order.user if order.own_dice else None
    if isinstance(action, Note) and not action.edits:
        # Coins, gear and XP change no fighter, so the rules need no copy of the fight.
        events = [*action.events, *await session.change_sheets(order.changes)]
    else:
        fight, events = engine.act(before, action, dice, order.faces, session.next_number, roller)
        changed = await session.change_sheets(order.changes)
        events += [*warnings, *changed, *await session.set_state(fight)]
    await _record_command(session, order.user, order.label, events, before)
    await _let_npcs_play(session, dice, before, order.action)


async def give_answer(
    session: Session,
    dice: DiceSource,
    reply: Answer,
    faces: tuple[int, ...] = (),
    roller: int | None = None,
) -> None:
    """Finish the command that asked the open question, and then run the waiting commands."""
    record, fight = session.record, session.record.fight
    assert fight.pending
    before, asked = engine.before_question(fight), await session.entry(record.undo)
    record.redo = 0
    await session.lock_for_waiting()
    try:
        after, events = engine.answer(fight, reply, dice, faces, session.next_number, roller)
    except engine.OutOfStep:
        await session.change_sheets(opposite(asked.changes))
        await session.set_state(before, undoing=True)
        note: list[Event] = [Remarked("out-of-step", asked.label)]
        await session.write(Entry("undo", session.caller.user_id, asked.label, asked.command, note))
        record.undo = asked.below
    else:
        events += await session.set_state(after)
        # The answer replaces its command on the undo stack, so that one undo takes back both.
        await _push_undo(session, replace(asked, kind="answer", events=events), before)
        await _let_npcs_play(session, dice, before, fight.pending.action)
    while record.waiting and not record.fight.pending:
        await _run_or_drop(session, dice, record.waiting.pop(0))


async def close(session: Session, label: str) -> Report:
    """End the fight or disband the party, and save the session."""
    before = session.record.fight
    events = [Ended(), *await session.set_state(replace(before.copy(), ended=True))]
    await _record_command(session, session.caller.user_id, label, events, before)
    session.record.redo = 0
    return await session.save()


async def _let_npcs_play(
    session: Session, dice: DiceSource, before: Fight, action: actions.Action
) -> None:
    """Play the NPCs' turn, if `action` began that turn and the house rules make it automatic."""
    fight = session.record.fight
    just_played = isinstance(action, actions.Auto) and action.unbidden
    new_turn = fight.moment != before.moment
    if new_turn and not fight.pending and not just_played and auto.plays_itself(fight):
        await _run_or_drop(session, dice, _NPCS_TURN)


async def _run_or_drop(session: Session, dice: DiceSource, order: Order) -> None:
    try:
        await run(session, dice, order)
    except Refusal as refusal:
        events = [*secrecy_mark(order), Dropped(order.label, str(refusal))]
        await session.write(Entry("dropped", order.user, order.label, session.next_number, events))


async def _record_command(
    session: Session, user: int, label: str, events: list[Event], before: Fight
) -> None:
    entry = Entry("command", user, label, session.next_number, events, below=session.record.undo)
    await _push_undo(session, entry, before)


async def _push_undo(session: Session, entry: Entry, before: Fight) -> None:
    """Write the entry with a patch back to `before`, and put it on top of the undo stack."""
    after = session.record.fight
    entry.back, entry.known = patch.between(after, before), names_run_by_players(before, after)
    entry.touched = session.touched(before)
    session.record.undo = await session.write(entry)


def names_run_by_players(before: Fight, after: Fight) -> list[str]:
    """Return the names of the fighters whom players knew during a command.

    A renamed fighter is listed under both names, unless an NPC also had one of them.
    """
    latest = before.fighters | after.fighters
    run_ids = {
        key
        for key, fighter in latest.items()
        if is_known(after if key in after.fighters else before, fighter)
    }
    everyone = [*before.fighters.values(), *after.fighters.values()]
    npc_names = {fighter.name for fighter in everyone if fighter.id not in run_ids}
    return sorted({fighter.name for fighter in everyone} - npc_names)
