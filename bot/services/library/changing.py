"""Changes to a saved character that the table sees and can undo: a GM's edits, and new levels."""

from collections.abc import Sequence
from copy import deepcopy

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import DiceSource, GivenDice, parse_faces
from bot.refusal import Refusal
from bot.rules import changes
from bot.rules.advancement import LeveledUp, SheetChanged
from bot.rules.events import Event, SpareFaces
from bot.rules.sheets import levels
from bot.rules.sheets.names import fold, matching, same_as, tidy
from bot.rules.sheets.sheet import Character
from bot.rules.systems import unused_on
from bot.services.caller import Caller
from bot.services.library.differences import differences
from bot.services.library.edits import Edit
from bot.services.library.saved_sheets import Card, SheetLibrary, card_by_id, characters
from bot.services.party.ledger import IN_PARTY, Ledger, Outcome, Person, load_ledger, open_ledger
from bot.services.session.base import Report
from bot.storage.database import Database
from bot.storage.queries import sheets

_LEVEL_UP = "/character levelup"


class Changed(Struct):
    sheet_id: int
    character: Character
    outcome: Outcome


async def member_meant(
    database: Database, caller: Caller, typed: str | None, own: Sequence[SheetLibrary] = ()
) -> Person | None:
    """Return the party's member whom a GM means, or None if `typed` may be a sheet of their own.

    The caller's characters win a shared name, and so do the sheets in the libraries `own`.
    """
    if not typed:
        return None
    async with database.read() as connection:
        names = []
        for library in (characters(caller), *own):
            rows = await sheets.named_like(connection, library, fold(tidy(typed)), library.most)
            names += [row.folded_name for row in rows]
        if same_as(typed, names):
            return None
        ledger = await load_ledger(connection, caller, lock=False)
        member = ledger.member(typed)
    if member and fold(typed).endswith(IN_PARTY):
        return _require_player_or_gm(ledger, member)
    if member and ledger.is_gm and (same_as(typed, [member.name]) or not matching(typed, names)):
        return member
    return None


async def members_of_gm(database: Database, caller: Caller) -> list[str]:
    """Return the names of the party's members, if the caller is its GM."""
    async with database.read() as connection:
        ledger = await load_ledger(connection, caller, lock=False)
    return [member.name for member in ledger.members] if ledger.is_gm else []


async def show(database: Database, member: Person) -> Card:
    async with database.read() as connection:
        return await card_by_id(connection, member.sheet_id) or Card(member.character)


async def change(
    database: Database, caller: Caller, sheet_id: int, command: str, edit: Edit
) -> Changed:
    """Change a saved character as one step of the channel's log, which `command` names."""
    async with open_ledger(database, caller) as ledger:
        person = _require_player_or_gm(ledger, await ledger.by_id(sheet_id))
        after = deepcopy(person.character)
        # The reply may be public, and a sheet's notes are private.
        notes = [note for note in edit(after) if not note.startswith("kept as notes")]
        if after == person.character:
            raise Refusal(f"{person.name}'s sheet says that already, so nothing changed.")
        phrases = " · ".join(differences(person.character, after, _unused(ledger, after)).values())
        event = SheetChanged(person.name, phrases or "the same numbers, in a new version")
        outcome = await _commit(ledger, command, person, after, [event])
    if isinstance(outcome, Report):
        outcome = replace(outcome, notes=[*outcome.notes, *notes])
    else:
        event.differences = " · ".join([event.differences, *notes])
    return Changed(sheet_id, after, outcome)


async def level_up(
    database: Database, dice: DiceSource, caller: Caller, name: str | None, rolls: str | None
) -> Changed:
    async with open_ledger(database, caller) as ledger:
        own = name and await sheets.called(ledger.connection, characters(caller), fold(tidy(name)))
        person = await (ledger.by_id(own.id) if own else ledger.find(name))
        return await _level_up(ledger, person, dice, rolls)


async def level_up_from(
    database: Database, dice: DiceSource, caller: Caller, sheet_id: int, level: int, xp: int
) -> Changed:
    """Add the level that a button offered, if the character still has that level and XP."""
    async with open_ledger(database, caller) as ledger:
        person = await ledger.by_id(sheet_id)
        sheet = person.character.sheet
        if (sheet.level or 0) != level or sheet.xp < xp:
            raise Refusal(
                f"{person.name}'s level or XP has changed since that button was made, so nothing "
                "changed. /me shows how they stand."
            )
        return await _level_up(ledger, person, dice, None)


async def _level_up(ledger: Ledger, person: Person, dice: DiceSource, rolls: str | None) -> Changed:
    _require_player_or_gm(ledger, person)
    # A second level in the line would be worked out from the sheet as it was before the first.
    session, label = ledger.fight or ledger.party, f"{_LEVEL_UP} ({person.name})"
    if session and any(order.label == label for order in session.record.waiting):
        raise Refusal(f"A new level for {person.name} is already waiting in line.")
    after, faces = deepcopy(person.character), parse_faces(rolls or "")
    source = GivenDice(faces, dice)
    gained, sheet = levels.level_up(after, source), after.sheet
    phrases = differences(person.character, after, _unused(ledger, after))
    del phrases["level"]
    summary = " · ".join(phrase.removeprefix("skill ") for phrase in phrases.values())
    event = LeveledUp(person.name, sheet.level or 1, gained.hp, summary)
    event.die, event.face, event.con = sheet.hd, gained.face, sheet.stats.get("con", 0)
    event.given, event.xp_lacking = bool(faces), gained.xp_lacking
    events = [event, SpareFaces(tuple(source.spare))] if source.spare else [event]
    outcome = await _commit(ledger, _LEVEL_UP, person, after, events)
    return Changed(person.sheet_id, after, outcome)


def _unused(ledger: Ledger, character: Character) -> set[str]:
    session = ledger.fight or ledger.party
    return unused_on(character.sheet, session.record.fight.system if session else None)


async def _commit(
    ledger: Ledger, command: str, person: Person, after: Character, events: Sequence[Event]
) -> Outcome:
    edited = changes.edited(person.sheet_id, person.character, after, person.owner)
    return await ledger.commit(f"{command} ({person.name})", [edited], events)


def _require_player_or_gm(ledger: Ledger, person: Person) -> Person:
    """Refuse anyone but the character's own player, and the GM of a party that they are in."""
    if person.owner != ledger.caller.user_id and not (person.in_party and ledger.is_gm):
        who = "their player and the party's GM" if person.owner else "the party's GM"
        raise Refusal(f"{person.name}'s sheet is only for {who}.")
    return person
