"""What `/roll` needs from the database: the caller's stats, skills and recent rolls."""

import time
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import Command, DiceError, parse
from bot.dice.tree import Roll
from bot.refusal import Refusal
from bot.rules.checks import is_move
from bot.rules.fight import Fight
from bot.rules.sheets.names import listed, near_misses, same_as
from bot.rules.sheets.sheet import Character
from bot.rules.sheets.skills import roll_stats
from bot.services.caller import Caller
from bot.services.fight.lasting_harm import as_they_stand
from bot.services.formats.documents import DamagedDocument, decode, encode
from bot.services.library import saved_sheets
from bot.services.party.session import NoParty, find_party
from bot.services.session.sessions import NoFight, load_session
from bot.storage.database import Connection, Database, StorageFailure
from bot.storage.queries import rolls, sheets

_REMEMBERED = 25


class Roller(Struct):
    name: str | None = None
    stats: dict[str, int] | None = None
    skills: dict[str, str] = {}
    on_armor: bool = False
    """Whether the channel's fight, or else its party, is on `armor`."""
    party_on_armor: bool = False

    def names_band(self, roll: Roll) -> bool:
        """On `armor`, 2d6 with a stat names its band. In a party on `armor`, plain 2d6 does too."""
        with_stat = roll.uses_stats and [dice.spelling for dice in roll.dice] == ["2d6"]
        return self.on_armor and (with_stat or (self.party_on_armor and is_move(roll)))


class Request(Struct):
    """What a member typed as a roll, once it is understood."""

    command: Command
    roller: Roller
    skill: str = ""
    """The name of the skill, if they typed one instead of dice."""

    @property
    def text(self) -> str:
        return self.skill or self.command.text


async def places(connection: Connection, caller: Caller) -> list[Fight]:
    """Return the channel's fight and then its party, or those of them that exist."""
    found = []
    with suppress(NoFight):
        session = await load_session(connection, replace(caller, reaches_party=False))
        found.append(session.record.fight)
    with suppress(NoParty, DamagedDocument):
        found.append((await find_party(connection, caller)).record.fight)
    return found


async def own_character(
    connection: Connection, caller: Caller, here: list[Fight]
) -> tuple[Character | None, Fight | None]:
    """Return the character whom the caller means, and the fight or party that they are in.

    That is their living PC in the first of `here` that has one, or else their active character.
    Among several PCs, only the active one counts.
    """
    row = await sheets.called(connection, saved_sheets.characters(caller), None)
    for place in here:
        pcs = [
            fighter
            for fighter in place.fighters.values()
            if fighter.owner == caller.user_id and not fighter.sheet.dead
        ]
        if len(pcs) > 1:
            pcs = [pc for pc in pcs if row and pc.origin and pc.origin.id == row.id]
        if pcs:
            return pcs[0], place
    return (await as_they_stand(connection, row))[0] if row else None, None


async def roller(database: Database, caller: Caller) -> Roller:
    """Find whose stats and skills a roll uses."""
    async with database.read() as connection:
        here = await places(connection, caller)
        character, _ = await own_character(connection, caller, here)
    found = Roller()
    if character:
        found = Roller(character.name, roll_stats(character), character.sheet.skills)
    found.on_armor = bool(here) and here[0].system == "armor"
    found.party_on_armor = any(place.between and place.system == "armor" for place in here)
    return found


async def understand(database: Database, caller: Caller, typed: str) -> Request:
    """Read dice or the name of a skill. Dice that need no character need no database either."""
    with suppress(DiceError):
        if not (command := parse(typed)).uses_stats:
            if any(map(is_move, command.rolls)):
                # The band is only a remark, so the roll goes ahead without it.
                with suppress(Refusal, StorageFailure):
                    return Request(command, await roller(database, caller))
            return Request(command, Roller())
    found = await roller(database, caller)
    if skill := same_as(typed, found.skills):
        return Request(parse(found.skills[skill]), found, skill)
    try:
        return Request(parse(typed), found)
    except DiceError as error:
        if error.position or not (near := near_misses(typed[:100], list(found.skills))):
            raise
        raise Refusal(
            f"That is neither dice nor a skill of {found.name}'s. Did you mean "
            f"{listed(near, 'or')}?"
        ) from None


async def recent(database: Database, user_id: int) -> list[str]:
    async with database.read() as connection:
        return decode(await rolls.recent(connection, user_id) or "[]", list[str])


async def remember(database: Database, user_id: int, text: str) -> None:
    async with database.write(user_id) as connection:
        old = decode(await rolls.recent(connection, user_id) or "[]", list[str])
        newest_first = list(dict.fromkeys([text, *old]))[:_REMEMBERED]
        await rolls.keep(connection, user_id, encode(newest_first), int(time.time()))
