"""`/party`: making one, who is in it, its rests, and taking it into a fight."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.bestiary import read_sheet
from bot.dice import DiceSource
from bot.refusal import Refusal
from bot.rules import actions, lasting
from bot.rules.events import Event, PartyNews
from bot.rules.field import naming
from bot.rules.fight import FIRST_AREA, Fight, Origin
from bot.rules.house_rules import HouseRules
from bot.rules.sheets.names import checked, find, listed, same_as
from bot.services import enlisting, intents, play, shelves
from bot.services.caller import Caller
from bot.services.documents import FORMAT, Damaged, Entry, Record, decode
from bot.services.muster import AWAY, SIDE, free_the_masterless
from bot.services.seat import Seat
from bot.services.sitting import (
    Report,
    Sitting,
    View,
    at_party,
    find_party,
    party_record,
    require_insider,
)
from bot.storage import claims, fights, parties, sheets
from bot.storage.database import Connection, Database

MOST_RUN = 25
"""Parties of one GM on one server."""
LONGEST_NAME = 80


class Standing(Struct):
    """A party with each member as they stand."""

    view: View
    fighting_in: dict[int, int]
    """The channel of each member who is in a fight."""


@asynccontextmanager
async def _sit(database: Database, caller: Caller) -> AsyncIterator[Sitting]:
    async with database.write(caller.channel_id) as connection:
        yield require_insider(await find_party(connection, caller, lock=True))


async def create(database: Database, caller: Caller, name: str, system: str) -> Report:
    name = checked(name, "A party's name", LONGEST_NAME)
    async with database.write(caller.home) as connection:
        replaced = await _make_room(connection, caller)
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
        sitting = Sitting(connection, caller, row, Record(FORMAT, party))
        formed = PartyNews("formed", title=name, other=system)
        await sitting.write(Entry("command", caller.user_id, "/party create", 1, [formed]))
        return replace(await sitting.save(), notes=replaced)


async def use(database: Database, caller: Caller, name: str) -> Report:
    async with database.write(caller.home) as connection:
        run = await _run_by(connection, caller)
        if not run:
            raise Refusal("You run no party on this server. /party create makes one.")
        # Two GMs may have chosen one name. The caller's own wins, and then the newest.
        order = sorted(run, key=lambda key: (caller.user_id in run[key].gms, key))
        by_name = {run[key].title: key for key in order}
        party_id = by_name[find(name, list(by_name), "party that you run")]
        if caller.home in await parties.channels(connection, party_id):
            raise Refusal(f"{run[party_id].title} is already this channel's party.")
        replaced = await _make_room(connection, caller)
        row = await parties.by_id(connection, party_id, lock=True)
        if row is None or row.ended_at is not None:
            raise Refusal("That party has just disbanded, so nothing changed.")
        await parties.assign(connection, row, caller.home)
        sitting = await at_party(connection, caller, row, lock=True)
        adopted = PartyNews("adopted", other=str(caller.home))
        entry = Entry("command", caller.user_id, "/party use", sitting.next_number, [adopted])
        await sitting.write(entry)
        return replace(await sitting.save(), notes=replaced)


async def _make_room(connection: Connection, caller: Caller) -> list[str]:
    """Refuses unless the caller may replace the channel's party. Returns a note if there is one."""
    row = await parties.of_channel(connection, caller.home)
    if row is None or row.ended_at is not None:
        return []
    try:
        party = party_record(row).fight
        title, gms = party.title, set(party.gms)
    except Damaged:
        title, gms = "", {await claims.starter(connection, row.id) or 0}
    if any(gms) and caller.user_id not in gms and not caller.manages_server:
        raise Refusal(
            "This channel has a party. Only its GM, or anyone with Manage Server, can replace it."
        )
    return [f"It takes the place of {title} here. /party use brings that back"] * bool(title)


async def _run_by(connection: Connection, caller: Caller) -> dict[int, Fight]:
    named, found = None if caller.manages_server else caller.user_id, {}
    for row in await parties.naming(connection, caller.guild_id, named):
        with suppress(Damaged):
            if Seat(party := party_record(row).fight, caller).is_gm:
                found[row.id] = party
    return found


async def run_by(database: Database, caller: Caller) -> list[Fight]:
    async with database.read() as connection:
        return list((await _run_by(connection, caller)).values())


async def join(database: Database, dice: DiceSource, caller: Caller, name: str | None) -> Report:
    async with database.write(caller.channel_id) as connection:
        row = await shelves.pick(connection, shelves.characters(caller), name)
        sitting = await find_party(connection, caller, lock=True, also=[row.id])
        character = shelves.character_of(row)
        action = actions.Enlist(character, side=SIDE, owner=caller.user_id, saved_as=row.id)
        action.player = naming.digest(caller.name)
        return await play.submit(sitting, dice, action, called=f"/party join ({character.name})")


async def leave(database: Database, dice: DiceSource, caller: Caller, name: str | None) -> Report:
    async with _sit(database, caller) as sitting:
        fighters = play.foreseen_seat(sitting).fight.fighters.values()
        mine = [it for it in fighters if it.owner == caller.user_id]
        if not mine:
            raise Refusal("You have no character in the party. /party remove dismisses someone.")
        if name:
            mine = [naming.one(name, mine)]
        elif len(mine) > 1:
            active = await sheets.called(sitting.connection, shelves.characters(caller), None)
            mine = [it for it in mine if active and it.origin and it.origin.id == active.id] or mine
        if len(mine) > 1:
            raise Refusal(f"Who leaves? Add name: with {listed([it.name for it in mine], 'or')}.")
        action = actions.Remove([mine[0].name])
        return await play.submit(sitting, dice, action, called=f"/party leave ({mine[0].name})")


async def hire(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    name: str,
    count: str,
    master: str | None,
    stats: str | None,
) -> tuple[Report, list[str]]:
    """Also returns the bestiary entries that the name may have been meant for."""
    async with _sit(database, caller) as sitting:
        seat = play.foreseen_seat(sitting)
        _require_gm(seat, "hire anyone")
        (least, count_dice), reading = enlisting.read_count(count), read_sheet({"stats": stats})
        character, meant = await enlisting.npc(sitting.connection, caller, name, reading.options)
        action = actions.Enlist(character, least, SIDE, FIRST_AREA, count_dice=count_dice)
        action.master, action.fixed_hp = master and seat.one(master).name, "hp" in reading.options
        report = await play.submit(sitting, dice, action, called=f"/party hire ({character.name})")
        return replace(report, notes=reading.notes), meant


async def remove(database: Database, dice: DiceSource, caller: Caller, name: str) -> Report:
    async with _sit(database, caller) as sitting:
        action = intents.remove(play.foreseen_seat(sitting), name)
        called = f"/party remove ({listed(action.fighters, most=3)})"
        return await play.submit(sitting, dice, action, called=called)


async def rest(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    kind: Literal["night", "town"],
    rolls: str | None,
) -> Report:
    async with _sit(database, caller) as sitting:
        seat = play.foreseen_seat(sitting)
        _require_gm(seat, "call a rest")
        _require_members(seat.fight)
        action = actions.Rest(seat.fight.names, kind)
        return await play.submit(sitting, dice, action, rolls, f"/party rest ({kind})")


async def gm(
    database: Database, dice: DiceSource, caller: Caller, member: int, remove: bool
) -> Report:
    async with database.write(caller.channel_id) as connection:
        sitting = await find_party(connection, caller, lock=True)
        seat = play.foreseen_seat(sitting)
        gms = [it for it in seat.fight.gms if it]
        if gms:
            _require_gm(seat, "add or remove GMs")
        if (member in gms) != remove:
            raise Refusal(f"They are {'not' if remove else 'already'} a GM of this party.")
        if remove and len(gms) == 1:
            raise Refusal("A party needs a GM. Add the next with /party gm, then remove this one.")
        action = intents.gm(seat, member, remove)
        return await play.submit(sitting, dice, action, called="/party gm")


async def disband(database: Database, caller: Caller) -> Report:
    async with _sit(database, caller) as sitting:
        _require_gm(sitting.seat, "disband the party")
        return await play.close(sitting, "/party disband")


async def visit(connection: Connection, caller: Caller) -> Sitting:
    """For looking only."""
    party = require_insider(await find_party(connection, caller))
    if caller.fight_id not in (None, party.row.id):
        raise Refusal("That button belongs to a party that is no longer this channel's.")
    return party


async def show(database: Database, caller: Caller) -> Standing:
    async with database.read() as connection:
        sitting = await visit(connection, caller)
        assert sitting.muster
        party, where = await sitting.muster.as_they_stand(sitting.record.fight)
        return Standing(replace(sitting.view, fight=party), where)


async def as_fight(database: Database, caller: Caller) -> Fight:
    """The channel's party as a fight that has yet to begin, of those who are free."""
    async with database.read() as connection:
        sitting = await visit(connection, caller)
        party = sitting.record.fight
        rules = decode(await fights.house_rules(connection, caller.channel_id) or "{}", HouseRules)
        return _with_party(Fight(party.system, party.title, party.gms, rules), sitting)


async def start_fight(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    system: str | None,
    title: str | None,
    house_rules: Mapping[str, str],
) -> Report:
    """By default in the party's system."""
    async with database.write(caller.channel_id) as connection:
        sitting = await find_party(connection, caller, lock=True)
        party = sitting.record.fight
        # Whoever starts a fight runs everyone in it.
        _require_gm(sitting.seat, "bring the party into a fight")
        if party.question:
            raise Refusal(
                f"The party's question about {party.question.fighter} is still open. /answer it, "
                "or take its command back with /undo, and then start the fight."
            )

        async def cast(new: Sitting) -> list[Event]:
            fight = _with_party(new.record.fight, sitting)
            fight.gms = [it for it in dict.fromkeys([*fight.gms, *party.gms]) if it]
            await new.become(fight)
            away = [it.name for it in party.fighters.values() if it.area == AWAY]
            news = PartyNews("fighting", fight.names), PartyNews("passed-over", away)
            return [it for it in news if it.names]

        new = await play.begin(connection, caller, system or party.system, title, house_rules, cast)
        return await new.save()


def _with_party(empty: Fight, sitting: Sitting) -> Fight:
    assert sitting.muster
    party = sitting.muster.called(sitting.record.fight)
    _require_members(party)
    free = {key: it for key, it in party.fighters.items() if it.area != AWAY}
    if not free:
        raise Refusal("All of the party are in a fight already. /party show says where.")
    fight = replace(empty, fighters=free, last_id=max(free), areas=[FIRST_AREA])
    free_the_masterless(fight)
    for member in free.values():
        assert member.origin
        held = sitting.muster.held(member)
        lasting.assume(fight, member, held)
        member.origin = Origin(member.origin.id, held.harm)
    return fight


def _require_members(party: Fight) -> None:
    if not party.fighters:
        raise Refusal("Nobody is in the party yet. Players bring a character with /party join.")


def _require_gm(seat: Seat, doing: str) -> None:
    if not seat.is_gm:
        raise Refusal(f"Only the party's GM, or anyone with Manage Server, can {doing}.")
