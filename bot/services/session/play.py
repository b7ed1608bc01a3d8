"""Starts a fight, acts in it, answers its questions, and ends it. Each takes one transaction."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from msgspec.structs import replace

from bot.dice import DiceSource, parse_faces
from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.fight import Answer
from bot.rules.questions import KINDS, read_choice
from bot.rules.sheets.names import LONGEST_COMMENT, checked
from bot.services.caller import Caller
from bot.services.fight.session import new_fight
from bot.services.library import saved_sheets
from bot.services.party.session import NoParty, find_party
from bot.services.session import commands
from bot.services.session.access import Access
from bot.services.session.base import Report
from bot.services.session.commands import submit as submit
from bot.services.session.sessions import open_session
from bot.storage.database import Database
from bot.storage.queries import sheets

Intent = Callable[[Access], actions.Action]
"""Turns typed options into an action. It is called once the fight is locked and loaded."""


async def start(
    database: Database,
    caller: Caller,
    system: str,
    title: str | None,
    house_rules: Mapping[str, str] | None = None,
) -> Report:
    async with database.write(caller.channel_id) as connection:
        session = await new_fight(connection, caller, system, title, house_rules or {})
        await session.write(session.first_entry())
        return await session.save()


async def act(
    database: Database, dice: DiceSource, caller: Caller, intent: Intent, rolls: str | None = None
) -> Report:
    """Run the action that `intent` gives. `rolls` holds the faces of real dice, as typed."""
    async with open_session(database, caller) as session:
        access = session.foreseen_access()
        if sum(fighter.owner == caller.user_id for fighter in access.fight.fighters.values()) > 1:
            active = await sheets.called(session.connection, saved_sheets.characters(caller), None)
            access.active = active.id if active else None
        report = await commands.submit(session, dice, intent(access), rolls)
        return replace(report, notes=access.notes)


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
    """Answer the open question. A button passes its question's `serial`, and `choice` as index."""
    note = checked(note, "A note", LONGEST_COMMENT) if note else ""
    async with open_session(database, caller) as session:
        if serial is None and not session.record.fight.pending:
            # The party's question stays open when a fight starts in its channel.
            with suppress(NoParty):
                party = await find_party(session.connection, caller, lock=True)
                if party.record.fight.question:
                    session = party.require_insider()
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
        # Real dice count only for the caller's own fighters, if NPCs are secret or automatic.
        asking = fight.pending.action
        automatic = isinstance(asking, actions.Auto) and (asking.unbidden or not access.is_gm)
        roller = caller.user_id if access.secrets_apply or automatic else None
        await commands.give_answer(session, dice, reply, parse_faces(rolls or ""), roller)
        return await session.save()


async def end(database: Database, caller: Caller, *, only_if_decided: bool = False) -> Report:
    async with open_session(database, caller) as session:
        session.access.require_gm("end the fight")
        if only_if_decided and len(session.record.fight.sides_up) > 1:
            raise Refusal("More than one side is up again, so nothing changed. /fight end ends it.")
        return await commands.close(session, "/fight end")
