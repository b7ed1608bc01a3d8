"""Creates a party, changes its members, rests it, and takes it into a fight."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import DiceSource
from bot.importers import read_sheet
from bot.refusal import Refusal
from bot.rules import actions, lasting
from bot.rules.events import PartyNews
from bot.rules.field import naming
from bot.rules.field.arrivals import BringParty
from bot.rules.fight import FIRST_AREA, Fight, Origin
from bot.rules.house_rules import HouseRules
from bot.rules.sheets.names import checked, find, listed, same_as
from bot.rules.sheets.sheet import Character
from bot.services.caller import Caller
from bot.services.fight import enlisting, intents
from bot.services.fight.lasting_harm import by_sheet
from bot.services.fight.session import FightSession, new_fight
from bot.services.formats.documents import DamagedDocument, Entry, Record, decode
from bot.services.library import saved_sheets
from bot.services.party import holds
from bot.services.party.members import SIDE, drop_missing_masters, is_away, is_present
from bot.services.party.session import NoParty, PartySession, find_party, load_party, party_record
from bot.services.session import commands
from bot.services.session.access import Access
from bot.services.session.base import Report, View
from bot.services.session.sessions import open_session
from bot.storage.database import Connection, Database
from bot.storage.queries import claims, fights, parties, sheets

MOST_RUN = 25
"""The most parties that one GM may run on one server."""
LONGEST_NAME = 80


class Standing(Struct):
    """A party to display, including the harm that its members have taken in current fights."""

    view: View
    fighting_in: dict[int, int]
    """Maps the id of each member who is in a fight to that fight's channel."""


@asynccontextmanager
async def _open_session(database: Database, caller: Caller) -> AsyncIterator[PartySession]:
    async with database.write(caller.channel_id) as connection:
        yield (await find_party(connection, caller, lock=True)).require_insider()


async def create(database: Database, caller: Caller, name: str, system: str) -> Report:
    name = checked(name, "A party's name", LONGEST_NAME)
    async with database.write(caller.home) as connection:
        replaced = await _check_replacing(connection, caller)
        run = await _run_by(connection, replace(caller, manages_server=False))
        if same_as(name, (it.title for it in run.values())):
            raise Refusal(
                f"You already run a party called {name}. /party use makes it this channel's, or "
                "choose another name."
            )
        if len(run) >= MOST_RUN:
            raise Refusal(
                f"You run {MOST_RUN} parties on this server, which is the limit. /party disband "
                "ends one."
            )
        row = await parties.create(connection, caller.guild_id)
        await parties.assign(connection, row, caller.home)
        party = Fight(system, name, [caller.user_id], between=True)
        session = PartySession(connection, caller, row, Record(party))
        formed = PartyNews("formed", title=name, other=system)
        await session.write(Entry("command", caller.user_id, "/party create", 1, [formed]))
        return replace(await session.save(), notes=replaced)


async def use(database: Database, caller: Caller, name: str) -> Report:
    async with database.write(caller.home) as connection:
        run = await _run_by(connection, caller)
        if not run:
            raise Refusal("You run no party on this server. /party create makes one.")
        # Two parties may have the same name. Prefer the caller's own, and then the newest.
        order = sorted(run, key=lambda key: (caller.user_id in run[key].gms, key))
        by_name = {run[key].title: key for key in order}
        party_id = by_name[find(name, list(by_name), "party that you run")]
        if caller.home in await parties.channels(connection, party_id):
            raise Refusal(f"{run[party_id].title} is already this channel's party.")
        replaced = await _check_replacing(connection, caller)
        row = await parties.by_id(connection, party_id, lock=True)
        if row is None or row.ended_at is not None:
            raise Refusal("That party has just disbanded, so nothing changed.")
        await parties.assign(connection, row, caller.home)
        session = await load_party(connection, caller, row, lock=True)
        adopted = PartyNews("adopted", other=str(caller.home))
        entry = Entry("command", caller.user_id, "/party use", session.next_number, [adopted])
        await session.write(entry)
        return replace(await session.save(), notes=replaced)


async def _check_replacing(connection: Connection, caller: Caller) -> list[str]:
    """Refuse unless the caller may replace the channel's party. Return a note on the old party."""
    row = await parties.of_channel(connection, caller.home)
    if row is None or row.ended_at is not None:
        return []
    try:
        party = party_record(row).fight
        title, gms = party.title, set(party.gms)
    except DamagedDocument:
        title, gms = "", {await claims.starter(connection, row.id) or 0}
    if any(gms) and caller.user_id not in gms and not caller.manages_server:
        raise Refusal(
            "This channel has a party. Only its GM, or anyone with Manage Server, can replace it."
        )
    return [f"It takes the place of {title} here. /party use brings that back"] if title else []


async def _run_by(connection: Connection, caller: Caller) -> dict[int, Fight]:
    named, found = None if caller.manages_server else caller.user_id, {}
    for row in await parties.naming(connection, caller.guild_id, named):
        with suppress(DamagedDocument):
            if Access(party := party_record(row).fight, caller).is_gm:
                found[row.id] = party
    return found


async def run_by(database: Database, caller: Caller) -> list[Fight]:
    async with database.read() as connection:
        return list((await _run_by(connection, caller)).values())


async def join(database: Database, dice: DiceSource, caller: Caller, name: str | None) -> Report:
    async with database.write(caller.channel_id) as connection:
        row = await saved_sheets.pick(connection, saved_sheets.characters(caller), name)
        session = await find_party(connection, caller, lock=True, also=[row.id])
        character = saved_sheets.character_of(row)
        action = actions.Enlist(character, side=SIDE, owner=caller.user_id, saved_as=row.id)
        action.player = naming.name_hash(caller.name)
        return await commands.submit(session, dice, action, label=f"/party join ({character.name})")


async def leave(database: Database, dice: DiceSource, caller: Caller, name: str | None) -> Report:
    async with _open_session(database, caller) as session:
        fighters = session.foreseen_access().fight.fighters.values()
        mine = [it for it in fighters if it.owner == caller.user_id]
        if not mine:
            raise Refusal("You have no character in the party. /party remove dismisses someone.")
        if name:
            mine = [naming.one(name, mine)]
        elif len(mine) > 1:
            active = await sheets.called(session.connection, saved_sheets.characters(caller), None)
            mine = [it for it in mine if active and it.origin and it.origin.id == active.id] or mine
        if len(mine) > 1:
            raise Refusal(f"Who leaves? Add name: with {listed([it.name for it in mine], 'or')}.")
        action = actions.Remove([mine[0].name])
        return await commands.submit(session, dice, action, label=f"/party leave ({mine[0].name})")


async def hire(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    name: str,
    count: str,
    master: str | None,
    stats: str | None,
) -> tuple[Report, list[str]]:
    """Add hirelings. If the name is not in the bestiary, also return the similar names that are."""
    async with _open_session(database, caller) as session:
        access = session.foreseen_access()
        _require_gm(access, "hire anyone")
        least, count_dice = enlisting.read_count(count)
        reading = read_sheet({"stats": stats})
        character, meant = await enlisting.npc(
            session.connection, caller, name, reading.options, access.fight.system
        )
        action = actions.Enlist(character, least, SIDE, FIRST_AREA, count_dice=count_dice)
        action.master = master and access.one(master).name
        action.hit_points = reading.each_hp
        action.fixed_hp = "hp" in reading.options
        report = await commands.submit(
            session, dice, action, label=f"/party hire ({character.name})"
        )
        return replace(report, notes=reading.notes), meant


async def remove(database: Database, dice: DiceSource, caller: Caller, name: str) -> Report:
    async with _open_session(database, caller) as session:
        action = intents.remove(session.foreseen_access(), name)
        label = f"/party remove ({listed(action.fighters, most=3)})"
        return await commands.submit(session, dice, action, label=label)


async def rest(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    kind: Literal["night", "town"],
    rolls: str | None,
) -> Report:
    async with _open_session(database, caller) as session:
        access = session.foreseen_access()
        _require_gm(access, "call a rest")
        _require_members(access.fight)
        action = actions.Rest(access.fight.names, kind)
        return await commands.submit(session, dice, action, rolls, f"/party rest ({kind})")


async def gm(
    database: Database, dice: DiceSource, caller: Caller, member: int, remove: bool
) -> Report:
    async with database.write(caller.channel_id) as connection:
        session = await find_party(connection, caller, lock=True)
        access = session.foreseen_access()
        gms = [it for it in access.fight.gms if it]
        if gms:
            _require_gm(access, "add or remove GMs")
        if (member in gms) != remove:
            raise Refusal(f"They are {'not' if remove else 'already'} a GM of this party.")
        if remove and len(gms) == 1:
            raise Refusal("A party needs a GM. Add the next with /party gm, then remove this one.")
        action = intents.gm(access, member, remove)
        return await commands.submit(session, dice, action, label="/party gm")


async def disband(database: Database, caller: Caller) -> Report:
    async with _open_session(database, caller) as session:
        _require_gm(session.access, "disband the party")
        return await commands.close(session, "/party disband")


async def read_session(connection: Connection, caller: Caller) -> PartySession:
    """Load the party without a lock, for a caller who is allowed to see it."""
    party = (await find_party(connection, caller)).require_insider()
    if caller.fight_id not in (None, party.row.id):
        raise Refusal("That button belongs to a party that is no longer this channel's.")
    return party


async def show(database: Database, caller: Caller) -> Standing:
    async with database.read() as connection:
        session = await read_session(connection, caller)
        party, where = await session.members.for_display(session.record.fight)
        return Standing(replace(session.view, fight=party), where)


async def as_fight(database: Database, caller: Caller) -> Fight:
    """Return a fight that has not begun, holding the party's members who are not away."""
    async with database.read() as connection:
        session = await read_session(connection, caller)
        party = session.record.fight
        rules = decode(await fights.house_rules(connection, caller.channel_id) or "{}", HouseRules)
        return _with_party(Fight(party.system, party.title, party.gms, rules), session)


async def start_fight(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    system: str | None,
    title: str | None,
    house_rules: Mapping[str, str],
) -> Report:
    """Start a fight with the party's members in it. `system` defaults to the party's."""
    async with database.write(caller.channel_id) as connection:
        return await (await fight_with_party(connection, caller, system, title, house_rules)).save()


async def fight_with_party(
    connection: Connection,
    caller: Caller,
    system: str | None,
    title: str | None,
    house_rules: Mapping[str, str],
) -> FightSession:
    """Create a fight with the party's members in it. The caller must save it."""
    session = await find_party(connection, caller, lock=True)
    party = session.record.fight
    # Whoever starts the fight becomes its GM, and so controls everyone in it.
    _require_gm(session.access, "bring the party into a fight")
    if party.question:
        raise Refusal(
            f"The party's question about {party.question.fighter} is still open. /answer it, "
            "or take its command back with /undo, and then start the fight."
        )
    new = await new_fight(connection, caller, system or party.system, title, house_rules)
    await holds.require_not_held(connection, _present_ids(party))
    fight = _with_party(new.record.fight, session)
    fight.gms = [gm for gm in dict.fromkeys([*fight.gms, *party.gms]) if gm]
    await new.set_state(fight)
    entry = new.first_entry()
    entry.known = commands.names_run_by_players(fight, fight)
    entry.events.append(PartyNews("fighting", fight.names))
    if away := [member.name for member in party.fighters.values() if is_away(member)]:
        entry.events.append(PartyNews("passed-over", away))
    await new.write(entry)
    return new


async def bring(database: Database, dice: DiceSource, caller: Caller) -> Report:
    """Add the party's free members to the channel's fight, as one step."""
    async with open_session(database, caller) as fight:
        session = await find_party(fight.connection, caller, lock=True)
        party, arrivals = session.record.fight, []
        _require_gm(session.access, "bring the party into a fight")
        fight.access.require_gm("bring the party into this fight")
        _require_members(party)
        present = [member for member in party.fighters.values() if is_present(member)]
        if not present:
            raise _nobody_free(party)
        here = by_sheet(fight.record.fight)
        for member in sorted(present, key=lambda member: member.master is not None):
            assert member.origin
            arrival = actions.Enlist(Character(member.name, member.sheet), side=SIDE)
            arrival.owner, arrival.player = member.owner, member.player
            arrival.saved_as = member.origin.id
            if (master := party.master_of(member)) and master.origin:
                master = master if master in present else here.get(master.origin.id)
                arrival.master, arrival.side = (master.name, None) if master else (None, SIDE)
            arrivals.append(arrival)
        action = BringParty(arrivals, party.gms)
        return await commands.submit(fight, dice, action, label="Bring the party")


async def at_home(database: Database, caller: Caller) -> Fight | None:
    """Return the channel's party for anyone to start a fight beside, or None if there is none."""
    async with database.read() as connection:
        with suppress(NoParty, DamagedDocument):
            return (await find_party(connection, caller)).record.fight
    return None


def _present_ids(party: Fight) -> list[int]:
    return [sheet_id for sheet_id, member in by_sheet(party).items() if is_present(member)]


def _nobody_free(party: Fight) -> Refusal:
    if any(map(is_away, party.fighters.values())):
        return Refusal("All of the party are in a fight already. /party show says where.")
    return Refusal("All of the party are dead. /character generate rolls a new character.")


def _with_party(empty: Fight, session: PartySession) -> Fight:
    party = session.members.refreshed(session.record.fight)
    _require_members(party)
    free = {key: it for key, it in party.fighters.items() if is_present(it)}
    if not free:
        raise _nobody_free(party)
    fight = replace(empty, fighters=free, last_id=max(free), areas=[FIRST_AREA])
    drop_missing_masters(fight)
    for member in free.values():
        assert member.origin
        saved = session.members.saved_state(member)
        lasting.assume(fight, member, saved)
        member.origin = Origin(member.origin.id, saved.harm)
    return fight


def _require_members(party: Fight) -> None:
    if not party.fighters:
        raise Refusal("Nobody is in the party yet. Players bring a character with /party join.")


def _require_gm(access: Access, doing: str) -> None:
    if not access.is_gm:
        raise Refusal(f"Only the party's GM, or anyone with Manage Server, can {doing}.")
