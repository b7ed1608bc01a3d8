"""Finds the character whom `/me` shows."""

from collections.abc import AsyncIterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.sheet import Character
from bot.services.caller import Caller
from bot.services.fight.lasting_harm import as_they_stand
from bot.services.formats.documents import DamagedDocument, Record, decode, decode_sheet
from bot.services.library.saved_sheets import Card, card_by_id, characters
from bot.storage.database import Connection, Database
from bot.storage.queries import fights, lasting_sheets, parties, sheets

# Even during a fight, the saved sheet and not the fighter has the true value of these fields.
_ALWAYS_SAVED = ("xp", "gp", "sp", "cp", "gear", "dead")


class Own(Struct):
    """A member's character, and where they are."""

    card: Card
    sheet_id: int | None
    """This is None for a fighter who joined without a saved character."""
    system: str | None
    fight_id: int | None = None
    """The channel's fight, if they are in it."""
    companions: list[str] = []
    """Between fights, the other members of the channel's party, if they are in it."""
    can_join_party: bool = False

    @property
    def character(self) -> Character:
        return self.card.character


async def places(connection: Connection, caller: Caller) -> AsyncIterator[tuple[int, Fight]]:
    """Yield the channel's fight and then its party, each with its id, as they were last stored."""
    for query, channel_id in (
        (fights.latest, caller.channel_id),
        (parties.of_channel, caller.home),
    ):
        row = await query(connection, channel_id)
        if row and row.ended_at is None:
            with suppress(DamagedDocument):
                yield row.id, decode(row.state, Record).fight


async def last_system(connection: Connection, caller: Caller) -> str | None:
    """Return the system of the channel's last fight, even if it has ended."""
    if row := await fights.latest(connection, caller.channel_id):
        with suppress(DamagedDocument):
            return decode(row.state, Record).fight.system
    return None


async def find(database: Database, caller: Caller) -> Own | None:
    """Return the caller's living PC in the fight, else in the party, else their active one."""
    async with database.read() as connection:
        active = await sheets.called(connection, characters(caller), None)
        system, can_join = None, False
        async for place_id, place in places(connection, caller):
            system = system or place.system
            mine = [pc for pc in place.fighters.values() if pc.owner == caller.user_id]
            chosen = [pc for pc in mine if active and pc.origin and pc.origin.id == active.id]
            can_join = place.between and not chosen
            for pc in (*chosen, *mine):
                own = await _own(connection, pc, place_id, place)
                if own and not own.character.sheet.dead:
                    return own
        if active is None:
            return None
        character, channel_id = await as_they_stand(connection, active)
        system = system or await last_system(connection, caller)
    card = Card(character, fighting_in=channel_id)
    return Own(card, active.id, system, can_join_party=can_join and not character.sheet.dead)


async def _own(connection: Connection, pc: Fighter, place_id: int, place: Fight) -> Own | None:
    sheet_id = pc.origin.id if pc.origin else None
    if not place.between:
        for row in (
            await lasting_sheets.by_ids(connection, [sheet_id] if sheet_id else [])
        ).values():
            saved = decode_sheet(row.body).sheet
            pc.sheet = replace(pc.sheet, **{name: getattr(saved, name) for name in _ALWAYS_SAVED})
            return Own(Card(pc), row.id, place.system_of(pc), place_id)
        return Own(Card(pc), None, place.system_of(pc), place_id)
    if not (card := await card_by_id(connection, sheet_id or 0)):
        return None
    others = (member.name for member in place.fighters.values() if member is not pc)
    system = card.character.sheet.system or place.system
    return Own(card, sheet_id, system, companions=[*others])
