"""Keeps characters out of fights while a party's unfinished command may still touch them.

Otherwise a player could escape a trap by joining a fight while someone else is being asked.
"""

from collections.abc import Collection
from contextlib import suppress

from bot.refusal import Refusal
from bot.rules import actions
from bot.rules.fight import Fighter
from bot.services.formats.documents import DamagedDocument, Record, decode
from bot.storage.database import Connection
from bot.storage.queries import parties


def _within_reach(record: Record) -> list[Fighter]:
    party = record.fight
    if not party.pending:
        return []
    members, names = list(party.fighters.values()), {party.pending.question.fighter}
    for action in (party.pending.action, *(order.action for order in record.waiting)):
        names |= {*actions.actors(action), *actions.targets(action)}
    # A master and their minions can take each other's blows.
    masters = {member.master or member.id for member in members if member.name in names}
    reached = [member for member in members if (member.master or member.id) in masters]
    # An ability can affect allies who are not named in any command.
    abilities = (ability for member in reached for ability in member.sheet.abilities)
    return (
        members if any(each.who not in (None, "self", "other") for each in abilities) else reached
    )


async def held_back(connection: Connection, sheet_ids: Collection[int]) -> dict[int, Refusal]:
    """Return the reason why each of these characters cannot enter a fight, if there is one."""
    reasons = {}
    for row in await parties.of_sheets(connection, sheet_ids):
        with suppress(DamagedDocument):
            record = decode(row.state, Record)
            for member in _within_reach(record):
                if member.origin and member.origin.id in sheet_ids:
                    reasons[member.origin.id] = Refusal(
                        f"{member.name} must wait, because their party, {record.fight.title}, has "
                        "a question open about a command that may still touch them. Answer it "
                        "first, with its buttons or with /answer."
                    )
    return reasons


async def require_not_held(connection: Connection, sheet_ids: Collection[int]) -> None:
    """Call this with the sheets locked, so that no party can ask a question meanwhile."""
    for reason in (await held_back(connection, sheet_ids)).values():
        raise reason
