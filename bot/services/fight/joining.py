"""`/join` adds a PC from a saved character, or from the options alone."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.dice import DiceSource
from bot.importers.stat_lines.command_options import read_character
from bot.refusal import Refusal
from bot.rules.actions import Edit, Enlist
from bot.rules.field import naming
from bot.rules.field.roster import require_room
from bot.rules.sheets.names import LONGEST_NAME, fighters_name, fold, listed, near_misses, tidy
from bot.rules.sheets.options import amend, new_character
from bot.services.caller import Caller
from bot.services.fight.enlisting import placed
from bot.services.fight.hints import never_read_hints
from bot.services.fight.lasting_harm import by_sheet, require_free, waiting_to_join
from bot.services.formats.documents import DamagedDocument
from bot.services.library.saved_sheets import character_of, characters
from bot.services.party.members import is_away
from bot.services.party.session import party_record
from bot.services.session import commands
from bot.services.session.access import Access
from bot.services.session.base import Report
from bot.services.session.sessions import open_session
from bot.storage.database import Connection, Database
from bot.storage.queries import parties, sheets


async def join(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    name: str | None = None,
    side: str | None = None,
    area: str | None = None,
    typed: Mapping[str, object] | None = None,
) -> Report:
    reading = read_character(typed or {})
    async with open_session(database, caller) as session:
        wanted = fold(fighters_name(name)) if name else None
        row = await sheets.called(session.connection, characters(caller), wanted)
        if row:
            character = character_of(row)
            if row.fight_id == session.row.id or row.id in waiting_to_join(session.record):
                raise Refusal(
                    f"{character.name} has already joined. To bring a second fighter, use "
                    "/join name: with another name."
                )
            require_free(row.fight_id, character.name)
            remarks = await _hirelings_left(session.connection, row.id)
            reading = read_character(typed or {}, character.sheet)
            # The options apply only to this fight, and they do not heal or repair anything.
            amend(character, reading.options)
        else:
            remarks = await _hint_at_similar_names(session.connection, caller, name) if name else []
            name = fighters_name(name or tidy(caller.name)[:LONGEST_NAME])
            character = new_character(name, reading.options, pc=True)
        fight = session.foreseen_access().fight
        require_room(fight, 1)
        action = Enlist(character, owner=caller.user_id, saved_as=row.id if row else None)
        action.player = naming.name_hash(caller.name)
        report = await commands.submit(session, dice, placed(action, side, area))
        hints = never_read_hints(fight, fight.system_of(character), typed or {})
        return replace(report, notes=reading.notes + hints + remarks)


def to_descending(access: Access, ac: int) -> Edit:
    """Read the armor class with which the caller last joined as a descending one."""
    for fighter in reversed(access.fight.fighters.values()):
        if fighter.owner == access.caller.user_id and fighter.sheet.ac == ac:
            return Edit([fighter.name], {"ac": 19 - ac})
    raise Refusal(f"No fighter of yours has armor class {ac} now. /fight edit ac: changes one.")


async def _hint_at_similar_names(connection: Connection, caller: Caller, typed: str) -> list[str]:
    rows = {row.folded_name: row for row in await sheets.in_library(connection, characters(caller))}
    wanted = fold(typed)
    alike = [it for it in rows if it.startswith(wanted) or wanted in it.split()]
    alike = alike or near_misses(typed, list(rows), cutoff=80)
    meant = [character_of(rows[it]).name for it in alike]
    if not meant:
        return []
    return [
        f"This is a new fighter, not your saved {listed(meant, 'or')}. If you meant them, /undo "
        f"and /join name:{meant[0]}"
    ]


async def _hirelings_left(connection: Connection, sheet_id: int) -> list[str]:
    """Return a note for each party that keeps some of this character's hirelings."""
    notes = []
    for row in await parties.of_sheet(connection, sheet_id):
        try:
            party = party_record(row).fight
        except DamagedDocument:
            continue
        if not (member := by_sheet(party).get(sheet_id)):
            continue
        if staying := [it.name for it in party.minions(member) if not is_away(it)]:
            notes.append(
                f"Left with the party: {listed(staying)}. /fight start party:true brings hirelings"
            )
    return notes
