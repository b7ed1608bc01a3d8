"""`/encounter` adds a list of foes to the channel's fight, and first starts one if need be."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.dice import DiceSource
from bot.importers import foe_lists, read_sheet
from bot.importers.foe_lists import Foes
from bot.importers.plurals import singular
from bot.refusal import Refusal
from bot.rules.actions import Enlist
from bot.rules.field.encounters import Encounter
from bot.rules.field.roster import MOST_FIGHTERS
from bot.rules.sheets.names import fighters_name, fold, tidy
from bot.rules.sheets.options import new_character, revise
from bot.services.caller import Caller
from bot.services.fight.enlisting import read_count
from bot.services.fight.foe_names import FoeNames
from bot.services.fight.session import new_fight
from bot.services.party import parties
from bot.services.party.session import NoParty, find_party
from bot.services.session import commands
from bot.services.session.base import Report, Session
from bot.services.session.sessions import NoFight, load_session
from bot.storage.database import Connection, Database

MOST_GROUPS = 20
LONGEST_LIST = 2000


async def begin(
    database: Database, dice: DiceSource, caller: Caller, typed: str, hidden: bool
) -> Report:
    if len(typed) > LONGEST_LIST:
        raise Refusal(f"foes has at most {LONGEST_LIST:,} characters. Shorten it.")
    async with database.write(caller.channel_id) as connection:
        session = await fight_for_foes(connection, caller)
        names = await FoeNames.load(connection, caller)
        found, unread = foe_lists.in_list(tidy(typed).replace("*", ""), names.is_known)
        if unread or not found:
            raise Refusal(
                f"I cannot read “{(unread or [tidy(typed)])[0][:40]}” as foes, so nothing changed. "
                "Write them as in 2d4 Goblins and an Ogre."
            )
        groups, notes = await enlistments(names, found, session.record.fight.system)
        return replace(await commands.submit(session, dice, Encounter(groups, hidden)), notes=notes)


async def fight_for_foes(connection: Connection, caller: Caller) -> Session:
    """Return the channel's fight, or start one. A later refusal takes that start back."""
    try:
        session = await load_session(connection, caller, lock=True)
    except NoFight:
        return await _start(connection, caller)
    session.foreseen_access().require_gm("add NPCs")
    return session


async def _start(connection: Connection, caller: Caller) -> Session:
    try:
        party = await find_party(connection, caller, lock=True)
    except NoParty:
        system = "hp"
    else:
        if party.record.fight.fighters:
            return await parties.fight_with_party(connection, caller, None, None, {})
        party.access.require_gm("start an encounter")
        system = party.record.fight.system
    session = await new_fight(connection, caller, system, None, {})
    await session.write(session.first_entry())
    return session


async def enlistments(
    names: FoeNames, found: Sequence[Foes], system: str
) -> tuple[list[Enlist], list[str]]:
    """Return an action for each group of foes, and notes on what had to be guessed."""
    if len(found) > MOST_GROUPS:
        raise Refusal(f"An encounter has at most {MOST_GROUPS} groups of foes. Split it in two.")
    groups, notes = [], []
    for foes in found:
        count, count_dice = read_count(foes.count or "1", MOST_FIGHTERS)
        character = await names.character(foes.name, system)
        if not character and not foes.stats:
            raise names.unknown(foes.name)
        reading = read_sheet({"stats": foes.stats})
        if character:
            revise(character, reading.options)
        else:
            name = foes.name if foes.count == "1" else singular(foes.name)
            name = fighters_name(name.title() if name.islower() else name)
            character = new_character(name, reading.options, pc=False)
        said = [*reading.notes, *([f"“{foes.left_out[:60]}” is left out"] if foes.left_out else [])]
        if not foes.count and reading.each_hp:
            count = len(reading.each_hp)
        elif not foes.count and fold(singular(foes.name)) != fold(foes.name):
            said.append("no number is given, so there is one")
        if not 1 <= count <= MOST_FIGHTERS:
            raise Refusal(f"A group has 1 to {MOST_FIGHTERS} foes, and that one has {count:,}.")
        if said:
            notes.append(f"{character.name}: {'; '.join(said)}")
        group = Enlist(character, count, count_dice=count_dice, hit_points=reading.each_hp)
        groups.append(replace(group, fixed_hp=bool(reading.each_hp)))
    return groups, notes
