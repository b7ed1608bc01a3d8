"""The foes that a table's result names, and how its buttons find them again.

Nothing is stored for a button. Its address holds a ticket, which is each group's count and a short
hash of its name and stat line. A click finds the name in the bestiaries, and the stat line in the
message that was clicked.
"""

import hashlib
from base64 import urlsafe_b64encode
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import DiceSource
from bot.importers import foe_lists
from bot.importers.foe_lists import Foes
from bot.refusal import Refusal
from bot.rules.actions import Enlist
from bot.rules.field.encounters import Encounter
from bot.rules.fight import Fight
from bot.services.caller import Caller
from bot.services.fight import encounters
from bot.services.fight.foe_names import FoeNames, plain_name
from bot.services.party import parties
from bot.services.party.session import NoParty, find_party
from bot.services.session import commands
from bot.services.session.base import Report, Session
from bot.services.session.sessions import NoFight, load_session
from bot.storage.database import Connection, Database
from bot.storage.queries import parties as party_rows

_HASH = 5


class Offer(Struct):
    ticket: str
    has_party: bool


def short_hash(text: object) -> str:
    return urlsafe_b64encode(hashlib.sha256(str(text).encode()).digest()).decode()[:_HASH]


def _hash_of(foes: Foes) -> str:
    return short_hash(foes.name + "".join(filter(str.isalnum, foes.stats)))


async def offer(database: Database, caller: Caller, result: str) -> Offer | None:
    """Return the ticket for the foes that a result names, or None if it names none."""
    async with database.read() as connection:
        names = await FoeNames.load(connection, caller)
        counts: dict[str, list[str]] = {}
        for foes in foe_lists.in_prose(result.replace("*", ""), names.is_known):
            if not foes.stats:
                foes.name = plain_name(names.entry(foes.name) or "")
            if foes.count != "0":
                counts.setdefault(_hash_of(foes), []).append(foes.count.replace(" ", ""))
        if not counts:
            return None
        party = await party_rows.of_channel(connection, caller.home)
    groups = (key + count for key, each in counts.items() for count in _summed(each))
    return Offer(",".join(groups), bool(party and party.ended_at is None))


def _summed(counts: list[str]) -> list[str]:
    """Add up the plain numbers, so that the ticket for many rolls stays short."""
    numbers = [int(count[:9]) for count in counts if count.isdecimal()]
    others = [count for count in counts if not count.isdecimal()]
    return [str(sum(numbers)), *others] if numbers else others


def _redeem(names: FoeNames, ticket: str, shown: str) -> list[Foes]:
    with_lines = foe_lists.with_stat_lines(shown.replace("*", ""), names.is_known)
    known = {_hash_of(foes): foes for foes in (*map(Foes, names.all()), *with_lines)}
    found = []
    for group in ticket.split(","):
        if not (foes := known.get(group[:_HASH])):
            raise Refusal(
                "One of those foes is not in your bestiary, so nothing changed. /encounter takes "
                "another name, or a stat line."
            )
        found.append(Foes(foes.name, group[_HASH:], foes.stats))
    return found


async def require_gm(connection: Connection, caller: Caller, roller: str) -> Session | None:
    """Refuse anyone but a GM of the fight, or else of the party, and return that session.

    If the channel has neither, the member who rolled on the table counts as its GM.
    """
    session: Session | None = None
    try:
        session = await load_session(connection, caller)
    except NoFight:
        with suppress(NoParty):
            session = await find_party(connection, caller)
    if session:
        session.access.require_gm("press that")
    elif roller != short_hash(caller.user_id) and not caller.manages_server:
        raise Refusal("Only a GM can press that. Here that is whoever rolled on the table.")
    return session


async def fight(
    database: Database, dice: DiceSource, caller: Caller, roller: str, ticket: str, shown: str
) -> Report:
    """Add the ticket's foes. `shown` is the plain text of the message that has the result."""
    async with database.write(caller.channel_id) as connection:
        await require_gm(connection, caller, roller)
        session = await encounters.fight_for_foes(connection, caller)
        names = await FoeNames.load(connection, caller)
        found = _redeem(names, ticket, shown)
        groups, notes = await encounters.enlistments(names, found, session.record.fight.system)
        for foes, group in zip(found, groups, strict=True):
            if foes.stats:
                # The rest of a stat line may be a secret, and players may export a sheet's notes.
                group.character.sheet.notes = ""
        return replace(await commands.submit(session, dice, Encounter(groups)), notes=notes)


async def match_up(
    database: Database, caller: Caller, roller: str, ticket: str, shown: str
) -> tuple[Fight, list[Enlist]]:
    """Return the party as it stands, in its fight if it is in one, and the ticket's foes."""
    async with database.read() as connection:
        session = await require_gm(connection, caller, roller)
        names = await FoeNames.load(connection, caller)
        if not session:
            raise NoParty
        now = session.record.fight
        groups, _ = await encounters.enlistments(names, _redeem(names, ticket, shown), now.system)
    return await parties.as_fight(database, caller) if now.between else now, groups
