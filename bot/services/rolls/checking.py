"""Finds who makes a check, and rolls the checks that no fight or party records."""

from msgspec import Struct

from bot.dice import DiceSource, parse_faces
from bot.refusal import Refusal
from bot.rules.checks import Check, roll_checks
from bot.rules.events import Event, SpareFaces
from bot.rules.fight import Fight, Fighter
from bot.rules.live import LiveReferee
from bot.rules.secrets import PLAYERS_SIDE
from bot.rules.sheets.names import UnknownName, checked, fold
from bot.services.caller import Caller
from bot.services.library import saved_sheets
from bot.services.rolls import rolling
from bot.services.session.access import Access
from bot.storage.database import Database
from bot.storage.queries import sheets


class Checkers(Struct):
    """The fighters who make a check, and the fight or party in which they were found."""

    access: Access
    by: str
    is_recorded: bool
    """Whether that is the fight or party that commands in this channel work on."""

    @property
    def fighters(self) -> list[Fighter]:
        return self.access.own_many(self.by).fighters


async def checkers(database: Database, caller: Caller, by: str | None) -> Checkers:
    """Look for `by` in the channel's fight, then in its party, then among saved characters."""
    async with database.read() as connection:
        places = await rolling.places(connection, caller)
        library, unknown = saved_sheets.characters(caller), None
        if by:
            saved = await sheets.called(connection, library, fold(by))
            for place in places:
                access = Access(place, caller)
                try:
                    named = access.many(by).names
                except UnknownName as refusal:
                    unknown = unknown or refusal
                    continue
                # A saved character's whole name wins over the start of a fighter's name.
                if not saved or fold(by) in [fold(name) for name in named]:
                    return Checkers(access, by, place is places[0])
            try:
                row = await saved_sheets.pick(connection, library, by)
            except Refusal as refusal:
                raise unknown or refusal from None
            character = await library.load(connection, row)
        else:
            found, home = await rolling.own_character(connection, caller, places)
            if found is None:
                raise Refusal(
                    "You have no character here. Make one with /character generate, or say who "
                    "makes the check with by:."
                )
            if home:
                return Checkers(Access(home, caller), found.name, home is places[0])
            character = found
    alone = Fight(places[0].system if places else character.sheet.system or "hp", between=True)
    alone.fighters[1] = Fighter(
        character.name,
        character.sheet,
        character.harm,
        id=1,
        side=PLAYERS_SIDE,
        owner=caller.user_id,
    )
    return Checkers(Access(alone, caller), character.name, False)


def check(access: Access, by: str, what: str, vs: int | None, bonus: int) -> Check:
    named = access.own_many(by)
    return Check(named.names, checked(what, "A stat or skill"), vs, bonus, named.grouped)


def roll_unrecorded(
    access: Access, action: Check, dice: DiceSource, rolls: str | None
) -> list[Event]:
    """Roll a check at once, even while a question is open. Nothing is stored."""
    fight = access.fight.copy()
    fight.fighters |= fight.hidden
    ref = LiveReferee(fight, dice, parse_faces(rolls or ""), None)
    roll_checks(ref, action)
    return [*ref.events, SpareFaces(tuple(ref.faces))] if ref.faces else ref.events
